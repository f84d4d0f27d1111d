#include "engine/indent_tree.h"

#include "table/indent.h"

namespace rowsort::engine {

std::uint32_t end_of_threads(const table::Dialect& dialect, const table::Window& window,
                             table::ScanRange range, table::RowBatch& scratch) {
  const std::uint32_t stop = std::exchange(range.stop, UINT32_MAX);
  std::uint32_t last_root = range.begin;
  std::uint32_t root_indent = UINT32_MAX;
  for (; range.begin < range.text.size(); range.begin = scratch.end()) {
    window.scan(dialect, range, scratch);
    if (scratch.size() == 0) return last_root;
    for (std::size_t row = 0; row < scratch.size(); ++row) {
      const std::uint32_t indent = table::indent_of(scratch.row(row));
      if (indent > root_indent) continue;
      root_indent = indent;
      last_root = scratch.begin(row);
      if (last_root >= stop) return last_root;
    }
  }
  return window.reaches_end() ? range.begin : last_root;
}

void ThreadSorter::find_subtrees(const KeyedRows& rows) {
  const auto count = static_cast<std::uint32_t>(rows.size);
  subtree_ends_.resize(count);
  ancestors_.clear();
  for (std::uint32_t row = 0; row <= count; ++row) {
    const std::uint32_t indent =
        row < count ? table::indent_of({rows.text + rows.row_begins[row], rows.row_size(row)}) : 0;
    while (!ancestors_.empty() && ancestors_.back().indent >= indent) {
      subtree_ends_[ancestors_.back().row] = row;
      ancestors_.resize(ancestors_.size() - 1);
    }
    ancestors_.push_back({row, indent});
  }
}

void ThreadSorter::note_inversion(const KeyedRows& rows) {
  for (std::size_t i = 1; i < children_.size(); ++i) {
    const std::uint64_t place = rows.place(children_[i]);
    if (inversion_ && inversion_->place < place) return;
    if (child_keys_[i].key_view() < child_keys_[i - 1].key_view()) {
      inversion_ = {rows.place(children_[i - 1]), place};
    }
  }
}

// In reverse order, so that the first is popped first.
void ThreadSorter::push_children(const KeyedRows& rows, std::uint32_t parent) {
  const std::uint32_t end = subtree_ends_[parent];
  if (parent + 1 == end) return;
  if (subtree_ends_[parent + 1] == end) return pending_.push_back(parent + 1);
  children_.clear();
  child_keys_.clear();
  for (std::uint32_t child = parent + 1; child < end; child = subtree_ends_[child]) {
    const std::string_view key = rows.key(child);
    children_.push_back(child);
    child_keys_.push_back({key.data(), static_cast<std::uint32_t>(key.size()), 0});
  }
  note_inversion(rows);
  order_.sort(child_keys_);
  for (std::size_t rank = children_.size(); rank-- > 0;) {
    pending_.push_back(children_[order_[rank]]);
  }
}

KeyedRows ThreadSorter::sort(const KeyedRows& rows) {
  inversion_.reset();
  if (rows.size == 0) return rows;
  find_subtrees(rows);
  text_.clear();
  text_.reserve(rows.row_ends[rows.size - 1]);
  bounds_.assign(1, rows.row_begins[0]);
  key_begins_.clear();
  key_ends_.clear();
  char* to = text_.data() + rows.row_begins[0];
  for (std::uint32_t root = 0; root < rows.size; root = subtree_ends_[root]) {
    pending_.push_back(root);
    while (!pending_.empty()) {
      const std::uint32_t row = pending_.back();
      pending_.resize(pending_.size() - 1);
      copy_over<32>(to, rows.text + rows.row_begins[row], rows.row_size(row));
      to += rows.row_size(row);
      push_children(rows, row);
    }
    bounds_.push_back(static_cast<std::uint32_t>(to - text_.data()));
    key_begins_.push_back(rows.key_begins[root]);
    key_ends_.push_back(rows.key_ends[root]);
  }
  return {key_begins_.size(), rows.keys,       key_begins_.data(),
          key_ends_.data(),   text_.data(),    bounds_.data(),
          bounds_.data() + 1, rows.text_place, inversion_};
}

void ThreadSorter::shrink() { *this = ThreadSorter(); }

}  // namespace rowsort::engine

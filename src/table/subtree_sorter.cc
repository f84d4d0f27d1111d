#include "table/subtree_sorter.h"

namespace rowsort::table {

using sorting::KeyedBatch;

void SubtreeSorter::find_subtrees(std::span<const std::uint32_t> depths) {
  const auto count = static_cast<std::uint32_t>(depths.size());
  subtree_ends_.resize(count);
  for (std::uint32_t row = 0; row <= count; ++row) {
    const std::uint32_t depth = row < count ? depths[row] : 0;
    while (!pending_.empty() && depths[pending_.back()] >= depth) {
      subtree_ends_[pending_.back()] = row;
      pending_.resize(pending_.size() - 1);
    }
    pending_.push_back(row);
  }
  pending_.clear();
}

void SubtreeSorter::note_inversion(const KeyedBatch& rows) {
  for (std::size_t i = 1; i < children_.size(); ++i) {
    const std::uint64_t offset = rows.offset(children_[i]);
    if (inversion_ && inversion_->offset < offset) return;
    if (child_keys_[i].key_view() < child_keys_[i - 1].key_view()) {
      inversion_ = {rows.offset(children_[i - 1]), offset};
    }
  }
}

// In reverse order, so that the first is popped first.
void SubtreeSorter::push_children(const KeyedBatch& rows, std::uint32_t parent) {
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

KeyedBatch SubtreeSorter::sort(const KeyedBatch& rows, std::span<const std::uint32_t> depths,
                               bool counts) {
  inversion_.reset();
  find_subtrees(depths);
  text_.reserve(rows.payload_ends[rows.size - 1] + (counts ? depths.size_bytes() : 0));
  bounds_.assign(1, rows.payload_begins[0]);
  key_begins_.clear();
  key_ends_.clear();
  root_begins_.clear();

  char* to = text_.data() + rows.payload_begins[0];
  for (std::uint32_t root = 0; root < rows.size; root = subtree_ends_[root]) {
    pending_.push_back(root);
    while (!pending_.empty()) {
      const std::uint32_t row = pending_.back();
      pending_.resize(pending_.size() - 1);
      copy_over<32>(to, rows.payloads + rows.payload_begins[row], rows.payload_size(row));
      to += rows.payload_size(row);
      push_children(rows, row);
    }
    if (counts) store(std::exchange(to, to + sizeof root), subtree_ends_[root] - root);
    bounds_.push_back(static_cast<std::uint32_t>(to - text_.data()));
    key_begins_.push_back(rows.key_begins[root]);
    key_ends_.push_back(rows.key_ends[root]);
    if (rows.row_begins != nullptr) root_begins_.push_back(rows.row_begins[root]);
  }
  return {
      key_begins_.size(), rows.keys,         key_begins_.data(),
      key_ends_.data(),   text_.data(),      bounds_.data(),
      bounds_.data() + 1, rows.first_offset, root_begins_.empty() ? nullptr : root_begins_.data()};
}

}  // namespace rowsort::table

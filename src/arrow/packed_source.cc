#include "arrow/packed_source.h"

#include <algorithm>
#include <utility>

#include "arrow/column_reader.h"

namespace rowsort::arrow {

UnpackedKeys::UnpackedKeys(const PackedTable& table)
    : builder_(table.key_cells, table.plan.names.size(), table.dictionaries),
      columns_(table.plan.columns) {}

std::size_t UnpackedKeys::unpack(const char* rows, std::span<const std::uint32_t> begins) {
  builder_.clear();
  cursors_.resize(std::min(std::ssize(begins), builder_.rows_left()));
  for (std::size_t i = 0; i < cursors_.size(); ++i) cursors_[i] = first_cell(rows + begins[i]);
  builder_.add(cursors_);
  const ArrowArray& batch = builder_.finish();
  for (KeyColumn& key : columns_) {
    key.column.chunks.clear();
    if (!key.is_computed) key.column.add_chunk(batch);
  }
  return cursors_.size();
}

class PackedSource::Reader final : public ColumnReader {
 public:
  Reader(const pipeline::ReadPlan& plan, const PackedTable& table)
      : ColumnReader(plan, table.plan.order), keys_(table) {}

  void turn_to(const PackedSource& source) { source_ = &source; }

  void open(std::uint64_t begin, std::uint64_t stop) override {
    position_ = begin;
    stop_ = stop;
  }
  void open_guessing(std::uint64_t begin, std::uint64_t stop) override {
    open(source_->next_row_start(begin), stop);
  }

  void read(const MakeRoom& make_room) override {
    clear();
    if (done() || !load(make_room)) return;
    bounds_.assign(1, 0);
    for (std::string_view rest = window_.view(); position_ + bounds_.back() < stop_;) {
      const std::uint32_t size = whole_row_size(rest);
      if (size == 0) break;
      rest.remove_prefix(size);
      bounds_.push_back(bounds_.back() + size);
    }
    const std::uint64_t base = source_->first_offset + position_;
    const std::size_t rows = bounds_.size() - 1;
    while (stats_.rows < rows && !is_full(0)) {
      const std::uint32_t* const begins = &bounds_[stats_.rows];
      const std::size_t count = keys_.unpack(
          window_.data(),
          {begins, std::min<std::size_t>(rows - stats_.rows, plan_.tuning.batch_rows)});
      for (std::size_t next = 0; next < count && !is_full(0);) {
        next += read_keys({keys_.columns(), next, count, source_, base, begins + next});
      }
    }
    give_rows(window_.data(), bounds_.data(), base);
    position_ += bounds_[stats_.rows];
  }

  void shrink() override {
    window_.release();
    rows_ = {};
    has_grown_ = false;
  }

 private:
  // Returns whether the window holds a row.
  bool load(const MakeRoom& make_room) {
    const Tuning& tuning = plan_.tuning;
    const std::uint64_t usual =
        std::min(stop_ - position_, tuning.chunk_bytes) + tuning.overhang_bytes;
    source_->read_at(position_, usual + kLongRowHeader, window_);
    if (whole_row_size(window_.view()) > 0) return true;
    if (!make_room) return false;
    // The row as read, its keys as cells and as bytes, and both again in a bucket.
    constexpr std::uint64_t kCopies = 5;
    const std::uint32_t size = packed_size(window_.data());
    if (size > tuning.chunk_bytes + tuning.overhang_bytes) {
      make_room(kCopies * size);
      has_grown_ = true;
    }
    source_->read_at(position_, size, window_);
    return true;
  }

  const PackedSource* source_ = nullptr;
  UnpackedKeys keys_;
  Bytes window_;
  Buffer<std::uint32_t> bounds_;
};

PackedSource::PackedSource(const PackedTable& table, std::string name, PackedRows::Place first,
                           std::uint64_t end_offset)
    : table_(table), name_(std::move(name)), first_row_(first.row) {
  first_offset = first.offset;
  stop = end_offset - first.offset;
}

pipeline::RowTraits PackedSource::traits() const {
  return {.mean_bytes = table_.rows.mean_row_bytes(), .are_lines = false};
}

pipeline::RowReader& PackedSource::reader(pipeline::ReaderCache& cache) const {
  auto& reader = cache.get<Reader>(table_);
  reader.turn_to(*this);
  return reader;
}

void PackedSource::read_at(std::uint64_t position, std::uint64_t size, Bytes& into) const {
  into.clear();
  into.resize(std::min(size, left_after(stop, position)));
  if (sampled_) {
    std::copy_n(sampled_->data() + position, into.size(), into.data());
  } else if (!into.empty()) {
    table_.rows.bytes().read_at(first_offset + position, into);
  }
}

std::uint64_t PackedSource::next_row_start(std::uint64_t position) const {
  return table_.rows.find(first_offset + position).offset - first_offset;
}

std::unique_ptr<pipeline::RowSource> PackedSource::sample(std::span<const std::uint64_t> starts,
                                                          std::uint64_t length) const {
  const auto rows = std::make_shared<Bytes>();
  Bytes window;
  for (const std::uint64_t start : starts) {
    read_at(next_row_start(start), length, window);
    std::string_view rest = window.view();
    while (const std::uint32_t size = whole_row_size(rest)) rest.remove_prefix(size);
    rows->append({window.data(), window.size() - rest.size()});
  }
  auto sample = std::make_unique<PackedSource>(*this);
  sample->sampled_ = rows;
  sample->stop = rows->size();
  return sample;
}

void PackedSource::scanned_to(std::uint64_t position) const {
  if (table_.is_scanned_once) table_.rows.discard_before(first_offset + position);
}

std::uint64_t PackedSource::line_at(std::uint64_t position) const {
  return table_.rows.find(first_offset + position).row - first_row_;
}

}  // namespace rowsort::arrow

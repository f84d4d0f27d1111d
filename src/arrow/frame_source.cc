#include "arrow/frame_source.h"

#include <algorithm>
#include <numeric>

#include "arrow/column_reader.h"
#include "arrow/values.h"
#include "sort/records.h"

namespace rowsort::arrow {
namespace {

// What a row's record is likely to take, from a few rows all over the frame.
std::uint64_t mean_record_bytes(const FramePlan& frame) {
  constexpr std::uint64_t kRows = 64;
  constexpr std::uint64_t kKeyBytes = 8;
  std::uint64_t bytes = 0;
  for (const KeyColumn& key : frame.columns) {
    if (key.is_computed) bytes += kRows * kKeyBytes;
    for (std::uint64_t i = 0; i < kRows && !key.is_computed; ++i) {
      const std::uint64_t row = frame.rows * i / kRows;
      const ArrayChunk& chunk = key.column.chunk_at(row);
      Slot slot = kNullSlot;
      key.column.find_slots(chunk, row, {&slot, 1});
      const bool is_string = !key.is_typed && has_strings(key.column.type) && slot != kNullSlot;
      bytes +=
          is_string ? string_at(key.column.type, chunk.values(), slot).bytes.size() + 2 : kKeyBytes;
    }
  }
  return sorting::stored::kShortHeader + sizeof(RowNumber) + bytes / kRows;
}

// Makes `bounds` those of at least `count` pieces of one size.
void extend_bounds(Buffer<std::uint32_t>& bounds, std::size_t count, std::uint64_t size) {
  while (bounds.size() <= count) bounds.push_back(static_cast<std::uint32_t>(bounds.size() * size));
}

}  // namespace

class FrameSource::Reader final : public ColumnReader {
 public:
  Reader(const pipeline::ReadPlan& plan, Order order) : ColumnReader(plan, order) {}

  void turn_to(const FrameSource& source) { source_ = &source; }

  void open(std::uint64_t begin, std::uint64_t stop) override {
    const std::uint64_t stride = source_->stride_;
    position_ = (begin + stride - 1) / stride * stride;
    stop_ = stop;
  }
  void open_guessing(std::uint64_t begin, std::uint64_t stop) override { open(begin, stop); }

  void read(const MakeRoom& /*make_room*/) override {
    clear();
    numbers_.resize(0);
    const std::uint64_t first_position = position_;
    const std::uint64_t stride = source_->stride_;
    const std::uint64_t run_rows = source_->run_rows_;
    extend_bounds(row_begins_, plan_.tuning.batch_rows, stride);
    while (!done() && !is_full(sizeof(RowNumber))) {
      const std::uint64_t begin = source_->line_at(position_);
      const std::uint64_t rows = std::min((stop_ - position_ + stride - 1) / stride,
                                          run_rows - position_ / stride % run_rows);
      const std::size_t count = read_keys(
          {source_->frame_.columns, begin, begin + rows, source_, position_, row_begins_.data()});
      RowNumber* const numbers = numbers_.room(count);
      std::iota(numbers, numbers + count, static_cast<RowNumber>(begin));
      numbers_.end_at(numbers + count);
      position_ += count * stride;
    }
    extend_bounds(number_bounds_, numbers_.size(), sizeof(RowNumber));
    extend_bounds(row_begins_, numbers_.size(), stride);
    give_rows(reinterpret_cast<const char*>(numbers_.data()), number_bounds_.data(),
              first_position);
    rows_.row_begins = row_begins_.data();
  }

 private:
  const FrameSource* source_ = nullptr;
  Buffer<RowNumber> numbers_;
  Buffer<std::uint32_t> number_bounds_;
  Buffer<std::uint32_t> row_begins_;
};

FrameSource::FrameSource(const FramePlan& frame)
    : frame_(frame), stride_(mean_record_bytes(frame)), run_rows_(frame.rows) {
  stop = frame.rows * stride_;
}

pipeline::RowReader& FrameSource::reader(pipeline::ReaderCache& cache) const {
  auto& reader = cache.get<Reader>(frame_.order);
  reader.turn_to(*this);
  return reader;
}

std::unique_ptr<pipeline::RowSource> FrameSource::sample(std::span<const std::uint64_t> starts,
                                                         std::uint64_t length) const {
  auto sample = std::make_unique<FrameSource>(*this);
  const std::uint64_t rows = std::clamp<std::uint64_t>(length / stride_, 1, frame_.rows);
  sample->run_rows_ = rows;
  sample->run_begins_.clear();
  for (const std::uint64_t start : starts) {
    sample->run_begins_.push_back(std::min(start / stride_, frame_.rows - rows));
  }
  sample->stop = starts.size() * rows * stride_;
  return sample;
}

std::uint64_t FrameSource::line_at(std::uint64_t position) const {
  const std::uint64_t row = position / stride_;
  return run_begins_[row / run_rows_] + row % run_rows_;
}

}  // namespace rowsort::arrow

#include "arrow/packing/rows.h"

#include <algorithm>
#include <numeric>

namespace rowsort::arrow {
namespace {

// So many rows are packed at once that they stay in the cache from column to column.
constexpr std::int64_t kMaxStepRows = 256;
constexpr std::uint64_t kStepBytes = 256 * kKiB;

}  // namespace

RowPacker::RowPacker(std::span<const PackedColumn> columns, Dictionaries& dictionaries) {
  for (const PackedColumn& column : columns) {
    places_.push_back(column.place);
    codecs_.push_back(make_codec(*column.schema, {dictionaries}));
  }
}

void RowPacker::open(ArrowArray& batch) {
  auto next = std::make_unique<Owned<ArrowArray>>(batch);
  for (std::size_t i = 0; i < codecs_.size(); ++i) codecs_[i]->open(*(*next)->children[places_[i]]);
  batch_ = std::move(next);
  next_row_ = 0;
}

// Returns how many of the next rows to pack, and leaves the most that each may take in sizes_.
std::size_t RowPacker::measure(std::uint64_t row_limit) {
  const ArrowArray& batch = **batch_;
  sizes_.assign(std::min(step_, batch.length - next_row_), kLongRowHeader);
  for (const auto& codec : codecs_) codec->measure_cells(batch.offset + next_row_, sizes_);
  std::uint64_t bytes = 0;
  std::size_t count = 0;
  while (count < sizes_.size() && bytes < kStepBytes && sizes_[count] <= row_limit) {
    bytes += sizes_[count++];
  }
  const auto done = static_cast<std::int64_t>(count);
  step_ = bytes < kStepBytes ? std::min(2 * step_, kMaxStepRows) : done;
  return count;
}

// The rows are first written far enough apart for any cells, and are then closed up.
std::string_view RowPacker::pack_more(std::uint64_t row_limit) {
  const std::size_t count = measure(row_limit);
  const std::uint64_t most = std::reduce(sizes_.begin(), sizes_.begin() + count);
  if (packed_.capacity() > 8 * kStepBytes) {
    spaced_.release();
    packed_.release();
  }
  spaced_.clear();
  spaced_.resize(most + count * Codec::kCellSlack);
  cursors_.resize(count);
  char* start = spaced_.data();
  for (std::size_t i = 0; i < count; start += sizes_[i++] + Codec::kCellSlack) cursors_[i] = start;
  for (const auto& codec : codecs_) codec->pack_cells((*batch_)->offset + next_row_, cursors_);
  next_row_ += static_cast<std::int64_t>(count);

  packed_.clear();
  char* to = packed_.room(most);
  start = spaced_.data();
  for (std::size_t i = 0; i < count; start += sizes_[i++] + Codec::kCellSlack) {
    const auto cells = static_cast<std::uint32_t>(cursors_[i] - start);
    if (cells + 1 < kLongRow) {
      *to++ = static_cast<char>(cells + 1);
    } else {
      *to = static_cast<char>(kLongRow);
      store<std::uint32_t>(to + 1, cells + kLongRowHeader);
      to += kLongRowHeader;
    }
    copy_over<32>(to, start, cells);
    to += cells;
  }
  packed_.end_at(to);
  return packed_.view();
}

BatchBuilder::BatchBuilder(std::span<const PackedColumn> columns, std::size_t width,
                           Dictionaries& dictionaries)
    : children_(width) {
  for (const PackedColumn& column : columns) {
    places_.push_back(column.place);
    codecs_.push_back(make_codec(*column.schema, {dictionaries, column.drops_unused}));
  }
}

void BatchBuilder::add(std::span<const char*> cursors) {
  for (const auto& codec : codecs_) codec->unpack_cells(cursors);
  batch_.length += std::ssize(cursors);
}

ArrowArray& BatchBuilder::finish() {
  for (std::size_t i = 0; i < codecs_.size(); ++i) children_[places_[i]] = &codecs_[i]->finish();
  batch_.n_buffers = 1;
  batch_.buffers = &no_validity_;
  batch_.n_children = std::ssize(children_);
  batch_.children = children_.data();
  return batch_;
}

void BatchBuilder::clear() {
  for (const auto& codec : codecs_) codec->clear();
  batch_.length = 0;
}

std::uint64_t BatchBuilder::bytes() const {
  std::uint64_t bytes = 0;
  for (const auto& codec : codecs_) bytes += codec->built_bytes();
  return bytes;
}

std::int64_t BatchBuilder::rows_left() const {
  std::int64_t left = INT64_MAX;
  for (const auto& codec : codecs_) left = std::min(left, codec->rows_left());
  return std::max<std::int64_t>(left, rows() == 0 ? 1 : 0);
}

}  // namespace rowsort::arrow

#include "arrow/frame_reader.h"

#include <algorithm>
#include <numeric>

#include "arrow/typed_keys.h"
#include "arrow/values.h"
#include "base/fail.h"
#include "keys/encode/batch.h"
#include "sort/records.h"

namespace rowsort::arrow {
namespace {

// So that "-999" names -999.0 and -999.00 as missing too.
std::string_view without_idle_zeros(std::string_view number) {
  const std::size_t point = number.find('.');
  if (point == number.npos || !is_digits(number.substr(point + 1))) return number;
  const std::size_t last = number.find_last_not_of('0');
  return number.substr(0, last == point ? point : last + 1);
}

// What a row's record is likely to take, from a few rows all over the frame.
std::uint64_t mean_record_bytes(const FramePlan& frame) {
  constexpr std::uint64_t kRows = 64;
  constexpr std::uint64_t kKeyBytes = 8;
  std::uint64_t bytes = 0;
  for (const FramePlan::KeyColumn& key : frame.columns) {
    for (std::uint64_t i = 0; i < kRows; ++i) {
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

}  // namespace

FrameSource::FrameSource(const FramePlan& frame)
    : frame_(frame), stride_(mean_record_bytes(frame)), run_rows_(frame.rows) {
  stop = frame.rows * stride_;
}

pipeline::RowReader& FrameSource::reader(pipeline::ReaderCache& cache) const {
  auto& reader = cache.get<FrameReader>(frame_);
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

FrameReader::FrameReader(const pipeline::ReadPlan& plan, const FramePlan& frame)
    : RowReader(plan),
      frame_(frame),
      encoder_(plan.key),
      parts_(frame.columns.size()),
      counting_(plan.tuning.batch_rows) {
  for (const std::string& spelling : plan.key.rules.missing) {
    named_missing_.emplace_back(trim(spelling));
  }
  std::iota(counting_.begin(), counting_.end(), 0);
  number_bounds_.push_back(0);
}

void FrameReader::clear() {
  stats_.clear();
  if (keys_.capacity() > 4 * plan_.tuning.keyed_bytes) {
    keys_.release();
    encoder_.shrink();
  }
  keys_.clear();
  key_bounds_.assign(1, 0);
  numbers_.clear();
}

bool FrameReader::is_full() const {
  constexpr std::size_t kBytesPerRow = sizeof(RowNumber) + 10;  // its two bounds and its bucket
  return keys_.size() + numbers_.size() * kBytesPerRow >= plan_.tuning.keyed_bytes;
}

void FrameReader::open(std::uint64_t begin, std::uint64_t stop) {
  const std::uint64_t stride = source_->stride_;
  position_ = (begin + stride - 1) / stride * stride;
  stop_ = stop;
}

void FrameReader::read(const MakeRoom& /*make_room*/) {
  clear();
  const std::uint64_t stride = source_->stride_;
  const std::uint64_t run_rows = source_->run_rows_;
  while (!done() && (numbers_.empty() || !is_full())) {
    const std::uint64_t index = position_ / stride;
    const std::uint64_t begin = source_->run_begins_[index / run_rows] + index % run_rows;
    const std::uint64_t rows =
        std::min((stop_ - position_ + stride - 1) / stride, run_rows - index % run_rows);
    position_ += read_batch(begin, begin + rows) * stride;
  }
  while (number_bounds_.size() <= numbers_.size()) {
    number_bounds_.push_back(number_bounds_.back() + sizeof(RowNumber));
  }
  stats_.rows = numbers_.size();
  rows_ = {numbers_.size(),
           keys_.data(),
           key_bounds_.data(),
           key_bounds_.data() + 1,
           reinterpret_cast<const char*>(numbers_.data()),
           number_bounds_.data(),
           number_bounds_.data() + 1};
}

// Returns how many of those rows it read.
std::size_t FrameReader::read_batch(std::uint64_t begin, std::uint64_t end) {
  const std::size_t count = open_batch(begin, end);
  if (plan_.mode.keys) {
    encoder_.encode(*this, stats_.columns, keys_, key_bounds_);
  } else if (plan_.mode.skims) {
    encoder_.skim(*this, stats_.columns);
  } else {
    encoder_.profile(*this, plan_.mode.profiled, stats_.columns);
  }
  RowNumber* const numbers = numbers_.room(count);
  std::iota(numbers, numbers + count, static_cast<RowNumber>(begin));
  numbers_.end_at(numbers + count);
  return count;
}

// A batch lies in one chunk of each column, and has few rows if they are long. Returns how many.
std::size_t FrameReader::open_batch(std::uint64_t begin, std::uint64_t end) {
  first_row_ = begin;
  end = std::min(end, begin + plan_.tuning.batch_rows);
  for (const auto& source : frame_.columns) end = std::min(end, source.column.chunk_at(begin).end);
  for (std::size_t count = end - begin;; count = std::max<std::size_t>(count / 4, 1)) {
    std::uint64_t bytes = 0;
    for (std::size_t key = 0; key < parts_.size(); ++key) {
      const auto& [column, is_typed, ranks] = frame_.columns[key];
      const ArrayChunk& chunk = column.chunk_at(begin);
      Part& part = parts_[key];
      part.values = &chunk.values();
      part.slots.resize(count);
      column.find_slots(chunk, begin, part.slots);
      if (!named_missing_.empty() && (is_typed || !has_strings(column.type))) {
        drop_named_missing(key);
      }
      if (!is_typed) bytes += find_strings(key);
    }
    if (count == 1 && bytes > plan_.tuning.row_limit) {
      fail(kLimit,
           "{}: the keys' cells take {}, and the limit is {}: an eighth of memory=, up to {}",
           frame_.locate(begin), byte_size(bytes), byte_size(plan_.tuning.row_limit),
           byte_size(kMaxRowBytes));
    }
    if (count == 1 || bytes <= std::min(plan_.tuning.keyed_bytes / 2, plan_.tuning.row_limit))
      return count;
  }
}

void FrameReader::drop_named_missing(std::size_t key) {
  const ValueType& type = frame_.columns[key].column.type;
  Part& part = parts_[key];
  const auto plain = [&](std::string_view text) {
    return has_strings(type) ? trim(text) : without_idle_zeros(text);
  };
  for (Slot& slot : part.slots) {
    if (slot == kNullSlot) continue;
    part.copies.clear();
    spell_value(type, *part.values, slot, part.copies);
    const std::string_view value = plain(part.copies.view());
    for (const std::string& spelling : named_missing_) {
      if (plain(spelling) == value) slot = kNullSlot;
    }
  }
}

// Leaves a cell null if it has to be copied. Returns the size of them all.
std::uint64_t FrameReader::find_strings(std::size_t key) {
  const ValueType& type = frame_.columns[key].column.type;
  Part& part = parts_[key];
  part.cells.assign(part.slots.size(), {});
  if (!has_strings(type)) return 0;
  const ArrowArray values = *part.values;
  const bool trims = !keys::reads_untrimmed(plan_.key.keys[key]);
  std::string_view* cell = part.cells.data();
  std::uint64_t bytes = 0;
  for (const Slot slot : part.slots) {
    if (slot != kNullSlot) {
      const auto [text, buffer_end] = string_at(type, values, slot);
      bytes += text.size();
      if (buffer_end - text.data() >= std::ssize(text) + std::ptrdiff_t{kPadding}) {
        *cell = trims ? trim(text) : text;
      }
    }
    ++cell;
  }
  return bytes;
}

void FrameReader::copy_cells(std::size_t key) {
  Part& part = parts_[key];
  part.copies.resize(0);
  copied_.clear();  // each cell's index, and the end of its copy
  for (std::uint32_t i = 0; i < part.cells.size(); ++i) {
    if (part.cells[i].data() != nullptr) continue;
    if (part.slots[i] != kNullSlot) {
      spell_value(frame_.columns[key].column.type, *part.values, part.slots[i], part.copies);
    }
    copied_.push_back(i);
    copied_.push_back(static_cast<std::uint32_t>(part.copies.size()));
  }
  if (copied_.empty()) return;
  const bool trims = !keys::reads_untrimmed(plan_.key.keys[key]);
  for (std::size_t i = 0, begin = 0; i < copied_.size(); begin = copied_[i + 1], i += 2) {
    const std::string_view text(part.copies.data() + begin, copied_[i + 1] - begin);
    part.cells[copied_[i]] = trims ? trim(text) : text;
  }
}

keys::Cells FrameReader::extract(std::size_t key) {
  copy_cells(key);
  return {parts_[key].cells, first_row_, counting_.data()};
}

bool FrameReader::encode_typed(std::size_t key, keys::KeyBytes& out) {
  const auto& [column, is_typed, ranks] = frame_.columns[key];
  if (is_typed) {
    arrow::encode_typed(plan_.key.keys[key], column.type, *parts_[key].values, ranks,
                        parts_[key].slots, out);
    const char missing = keys::missing_byte(plan_.key.keys[key]);
    keys::ColumnStats& stats = stats_.columns[key];
    // One value shows that the key is not missing in every row.
    for (std::size_t row = 0; stats.values == 0 && row + 1 < out.bounds.size(); ++row) {
      ++(out.bytes[out.bounds[row]] == missing ? stats.missing : stats.values);
    }
  }
  return is_typed;
}

}  // namespace rowsort::arrow

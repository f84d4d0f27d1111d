#include "arrow/column_reader.h"

#include <algorithm>

#include "arrow/typed_keys.h"
#include "arrow/values.h"
#include "base/fail.h"
#include "keys/unicode.h"

namespace rowsort::arrow {
namespace {

// So that "-999" names -999.0 and -999.00 as missing too.
std::string_view without_idle_zeros(std::string_view number) {
  const std::size_t point = number.find('.');
  if (point == number.npos || !is_digits(number.substr(point + 1))) return number;
  const std::size_t last = number.find_last_not_of('0');
  return number.substr(0, last == point ? point : last + 1);
}

}  // namespace

ColumnReader::ColumnReader(const pipeline::ReadPlan& plan, Order order)
    : RowReader(plan),
      order_(order),
      evaluator_(keys::make_evaluator(plan.key)),
      encoder_(plan.key),
      parts_(plan.key.keys.size()) {
  for (const std::string& spelling : plan.key.rules.missing) {
    named_missing_.emplace_back(trim(spelling));
  }
}

void ColumnReader::clear() {
  stats_.clear();
  rows_ = {};
  if (keys_.capacity() > 4 * plan_.tuning.keyed_bytes) {
    keys_.release();
    encoder_.shrink();
    if (evaluator_) evaluator_->shrink();
  }
  keys_.resize(0);
  key_bounds_.assign(1, 0);
}

bool ColumnReader::is_full(std::size_t bytes_per_row) const {
  constexpr std::size_t kBoundBytes = 10;  // a row's two bounds and its bucket
  return stats_.rows > 0 &&
         keys_.size() + stats_.rows * (kBoundBytes + bytes_per_row) >= plan_.tuning.keyed_bytes;
}

void ColumnReader::give_rows(const char* payloads, const std::uint32_t* bounds,
                             std::uint64_t first_offset) {
  rows_ = {stats_.rows, keys_.data(), key_bounds_.data(), key_bounds_.data() + 1,
           payloads,    bounds,       bounds + 1,         first_offset};
}

std::size_t ColumnReader::read_keys(const Run& run) {
  run_ = run;
  const std::size_t count = places_.size = open_batch();
  stats_.rows += count;
  if (plan_.mode.skims) {
    encoder_.skim(start_batch({}), stats_.columns);
  } else if (!plan_.mode.keys) {
    encoder_.profile(start_batch({}), plan_.mode.profiled, stats_.columns);
  } else if (plan_.key.sort_keys == 0) {
    key_bounds_.end_at(std::fill_n(key_bounds_.room(count), count, 0));
  } else {
    encoder_.encode(start_batch(stats_.columns), stats_.columns, keys_, key_bounds_);
  }
  return count;
}

std::vector<keys::RowEncoder::Part> ColumnReader::explain_first_row() {
  std::vector<keys::ColumnStats> unused(stats_.columns.size());
  return encoder_.explain(start_batch(unused));
}

keys::Extractor& ColumnReader::start_batch(std::span<keys::ColumnStats> stats) {
  if (!evaluator_) return *this;
  places_.base = run_.base;
  places_.row_begins = run_.row_begins;
  evaluator_->start(*this, places_, stats);
  places_.rows_before += places_.size;
  return *evaluator_;
}

// A batch lies in one chunk of each column, and has few rows if they are long. Returns how many.
std::size_t ColumnReader::open_batch() {
  const Tuning& tuning = plan_.tuning;
  std::uint64_t end = std::min(run_.end, run_.begin + tuning.batch_rows);
  for (const KeyColumn& key : run_.columns) {
    if (!key.is_computed) end = std::min(end, key.column.chunk_at(run_.begin).end);
  }
  for (std::size_t count = end - run_.begin;; count = std::max<std::size_t>(count / 4, 1)) {
    std::uint64_t bytes = 0;
    for (std::size_t key = 0; key < parts_.size(); ++key) bytes += open_part(key, count);
    if (count == 1 && bytes > tuning.row_limit) {
      const pipeline::RowSource& source = *run_.source;
      fail(kLimit,
           "{}, row {}: the keys' cells take {}, and the limit is {}: an eighth of the memory, up "
           "to {}",
           source.name(), source.line_at(run_.base + *run_.row_begins - source.first_offset),
           byte_size(bytes), byte_size(tuning.row_limit), byte_size(kMaxRowBytes));
    }
    if (count == 1 || bytes <= std::min(tuning.keyed_bytes / 2, tuning.row_limit)) return count;
  }
}

// Returns the size of its strings.
std::uint64_t ColumnReader::open_part(std::size_t key, std::size_t count) {
  const KeyColumn& source = run_.columns[key];
  if (source.is_computed) return 0;
  const Column& column = source.column;
  const ArrayChunk& chunk = column.chunk_at(run_.begin);
  Part& part = parts_[key];
  part.values = &chunk.values();
  part.slots.resize(count);
  column.find_slots(chunk, run_.begin, part.slots);
  if (!named_missing_.empty() && (source.is_typed || !has_strings(column.type))) {
    drop_named_missing(key);
  }
  part.cells.clear();
  return has_strings(column.type) && !column.type.is_ordered ? find_strings(key) : 0;
}

void ColumnReader::drop_named_missing(std::size_t key) {
  const ValueType& type = run_.columns[key].column.type;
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
std::uint64_t ColumnReader::find_strings(std::size_t key) {
  const ValueType& type = run_.columns[key].column.type;
  Part& part = parts_[key];
  part.cells.assign(part.slots.size(), {});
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

void ColumnReader::copy_cells(std::size_t key) {
  Part& part = parts_[key];
  part.copies.resize(0);
  copied_.clear();  // each cell's index, and the end of its copy
  for (std::uint32_t i = 0; i < part.cells.size(); ++i) {
    if (part.cells[i].data() != nullptr) continue;
    if (part.slots[i] != kNullSlot) {
      spell_value(run_.columns[key].column.type, *part.values, part.slots[i], part.copies);
    }
    copied_.push_back(i);
    copied_.push_back(static_cast<std::uint32_t>(part.copies.size()));
  }
  if (copied_.empty()) return;
  // Numbers are spelt with a point, whatever mark the user has given for text.
  if (plan_.key.rules.decimal == ',' && !has_strings(run_.columns[key].column.type) &&
      plan_.key.keys[key].use == keys::ColumnKey::Use::kAmount) {
    std::ranges::replace(part.copies, '.', ',');
  }
  const bool trims = !keys::reads_untrimmed(plan_.key.keys[key]);
  for (std::size_t i = 0, begin = 0; i < copied_.size(); begin = copied_[i + 1], i += 2) {
    const std::string_view text(part.copies.data() + begin, copied_[i + 1] - begin);
    part.cells[copied_[i]] = trims ? trim(text) : text;
  }
}

keys::Cells ColumnReader::extract(std::size_t key) {
  Part& part = parts_[key];
  if (part.cells.empty()) part.cells.assign(part.slots.size(), {});
  copy_cells(key);
  return {part.cells, run_.base, run_.row_begins};
}

bool ColumnReader::encode_typed(std::size_t key, keys::KeyBytes& out) {
  const KeyColumn& source = run_.columns[key];
  if (source.is_typed) {
    arrow::encode_typed(
        {plan_.key.keys[key], source, order_, *parts_[key].values, parts_[key].slots}, out,
        stats_.columns[key]);
  }
  return source.is_typed;
}

void spell_row(std::span<const KeyColumn> columns, std::uint64_t row, bool ignores_case,
               std::string& content) {
  Bytes value;
  std::string folded;
  for (const KeyColumn& source : columns) {
    const Column& column = source.column;
    const ArrayChunk& chunk = column.chunk_at(row);
    Slot slot = kNullSlot;
    column.find_slots(chunk, row, {&slot, 1});
    if (slot == kNullSlot) {
      content += ',';
      continue;
    }
    value.resize(0);
    spell_value(column.type, chunk.values(), slot, value);
    std::string_view text = value.view();
    if (ignores_case && column.type.kind == Kind::kText) {
      keys::fold_case(text, folded);
      text = folded;
    }
    content.append(std::to_string(text.size())).append(1, ':').append(text);
  }
}

}  // namespace rowsort::arrow

#include "format/text/column_sums.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "base/text.h"
#include "base/worker_group.h"
#include "format/text/quoting.h"
#include "format/text/row_cursor.h"
#include "io/encoding.h"
#include "values/decimal.h"
#include "values/swar.h"

namespace rowsort::format {
namespace {

// Adds up cells without parsing them. Those that differ only in their digits are read alike, so
// each such shape has a sum for each place, and is parsed once.
template <std::size_t Vectors>
class ShapeSums {
 public:
  static constexpr std::size_t kSize = Vectors * sizeof(swar::Lanes);

  // `cell` is padded, as it stands in the text, and no longer than kSize. Returns false if there is
  // no room for its shape.
  [[gnu::always_inline]] bool add(std::string_view cell, ColumnSum& sum, const Dialect& dialect) {
    using swar::Lanes;
    Vector shape;
    Vector digits;
    Lanes any_digit{};
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < Vectors; ++i) {
      const std::size_t left = std::min(left_after(cell.size(), i * sizeof(Lanes)), sizeof(Lanes));
      const Lanes bytes = std::bit_cast<Lanes>(swar::first_lanes(left)) &
                          load<Lanes>(cell.data() + i * sizeof(Lanes));
      const Lanes is_digit = std::bit_cast<Lanes>(bytes - '0' < 10);
      // A zero that may lead stays, since it starts no thousands.
      const Lanes is_later = shifted(is_digit | shifted(is_digit));
      digits[i] = (bytes - '0') & is_digit;
      shape[i] =
          (bytes - digits[i]) | ((std::bit_cast<Lanes>(digits[i] != 0) | is_later) & is_digit & 1);
      any_digit |= digits[i];
      const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(shape[i]);
      hash = (std::rotl(hash, 21) + halves[0] + std::rotl(halves[1], 29)) * 0x9E3779B97F4A7C15ULL;
    }
    Slot* const slot = find(shape, cell.size(), hash);
    if (slot == nullptr) return false;
    for (std::size_t i = 0; i < Vectors; ++i) {
      const auto pairs = std::bit_cast<Sums>(digits[i]);
      slot->even[i] += pairs & 0xFF;
      slot->odd[i] += pairs >> 8;
    }
    slot->addends += swar::any_of(any_digit) ? 1 : 0;
    if (slot->addends == kMaxAddends) move_to(*slot, sum, dialect);
    return true;
  }

  // Empties it.
  void move_to(ColumnSum& sum, const Dialect& dialect) {
    for (Slot& slot : slots_) move_to(slot, sum, dialect);
    slots_.clear();
    places_ = {};
  }

 private:
  using Vector = std::array<swar::Lanes, Vectors>;
  using Sums = std::uint16_t __attribute__((vector_size(16)));

  static constexpr std::size_t kMaxShapes = 96 / Vectors;
  static constexpr std::uint32_t kMaxAddends = UINT16_MAX / 9;

  struct Slot {
    Vector shape;  // with a 1 for each digit
    std::array<Sums, Vectors> even{};
    std::array<Sums, Vectors> odd{};
    std::uint32_t size = 0;
    std::uint32_t addends = 0;
  };

  static swar::Lanes shifted(swar::Lanes lanes) {
    return __builtin_shufflevector(swar::Lanes{}, lanes, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25,
                                   26, 27, 28, 29, 30);
  }

  [[gnu::always_inline]] Slot* find(const Vector& shape, std::size_t size, std::uint64_t hash) {
    for (std::size_t at = hash >> 54;; at = (at + 1) % places_.size()) {
      if (places_[at] == 0) [[unlikely]] {
        if (slots_.size() == kMaxShapes) return nullptr;
        slots_.push_back({.shape = shape, .size = static_cast<std::uint32_t>(size)});
        places_[at] = static_cast<std::uint8_t>(slots_.size());
      }
      Slot& slot = slots_[places_[at] - 1];
      swar::Lanes differences{};
      for (std::size_t i = 0; i < Vectors; ++i) differences |= slot.shape[i] ^ shape[i];
      if (!swar::any_of(differences) && slot.size == size) return &slot;
    }
  }

  // The shape is itself a cell, and the sum is to its value as their digits are to each other.
  [[gnu::noinline]] static void move_to(Slot& slot, ColumnSum& sum, const Dialect& dialect) {
    if (slot.addends == 0) return;
    const auto shape = std::bit_cast<std::array<char, kSize>>(slot.shape);
    double own = 0;
    double summed = 0;
    for (std::size_t at = 0; at < slot.size; ++at) {
      if (!is_digit(shape[at])) continue;
      own = own * 10 + (shape[at] - '0');
      const unsigned in_place = (at % 2 == 0 ? slot.even : slot.odd)[at / 16][at % 16 / 2];
      summed = summed * 10 + in_place;
    }
    std::array<char, kSize + kPadding> scratch{};
    char* to = scratch.data();
    if (const auto model = readings_of(trim(unquote(dialect, {shape.data(), slot.size}, to)))) {
      const Readings all = {(*model)[0] / own * summed, (*model)[1] / own * summed};
      sum.add({all, {std::abs(all[0]), std::abs(all[1])}, slot.addends});
    }
    slot = {.shape = slot.shape, .size = slot.size};
  }

  std::vector<Slot> slots_;
  std::array<std::uint8_t, 1024> places_{};  // by hash, from 1
};

// What the chunks that have had their turn came to.
struct SumSoFar {
  ColumnSums sums{};
  std::uint64_t end = 0;
};

// Like the scan, it guesses where a chunk's first row starts, and is told in its turn.
class ChunkAdder : public Worker {
 public:
  ChunkAdder(const Extent& rows, const Summing& how, Sequencer& turns, SumSoFar& so_far)
      : rows_(rows), how_(how), turns_(turns), so_far_(so_far) {
    const Dialect& dialect = how.dialect;
    // A shape would hide which digits are special.
    has_shapes_ = !is_digit(dialect.quote) && !is_digit(dialect.escape);
    for (std::size_t i = 0; i < kMaxSummed; ++i) {
      if (how.columns[i]) columns_.push_back({i});
    }
  }

  bool claim(std::uint64_t chunk) override { return chunk * how_.chunk_bytes < rows_.size(); }

  void work(std::uint64_t chunk) override {
    // A longer row is read only in its chunk's turn, so that only one thread holds one.
    constexpr std::uint64_t kLongRow = 128 * kKiB;
    const std::uint64_t from = rows_.begin + chunk * how_.chunk_bytes;
    const std::uint64_t stop = std::min(from + how_.chunk_bytes, rows_.end);
    std::optional<std::uint64_t> begin;
    if (!turns_.has_reached(chunk)) {
      begin = guess_start(from);
      if (try_rows([&] { add_rows(*begin, stop, std::min(kLongRow, how_.row_limit)); }))
        begin.reset();
    }
    turns_.await(chunk);
    if (begin != so_far_.end) add_rows(so_far_.end, stop, how_.row_limit);
    for (const Column& column : columns_) so_far_.sums[column.index].add(column.sum);
    so_far_.end = end_;
    turns_.pass();
  }

 private:
  struct Column {
    std::size_t index;
    ColumnSum sum{};
    ShapeSums<1> short_cells{};
    ShapeSums<2> long_cells{};
  };

  std::uint64_t guess_start(std::uint64_t from) {
    const char last = terminator(how_.dialect.row_ends);
    window_.load(rows_.from(from - 1), 32 * kKiB, {&last, 1}, how_.dialect.row_ends);
    return window_.offset(guess_row_start(how_.dialect, window_.text(), how_.width, scratch_));
  }

  void empty_shapes() {
    for (Column& column : columns_) {
      column.short_cells.move_to(column.sum, how_.dialect);
      column.long_cells.move_to(column.sum, how_.dialect);
    }
  }

  void add_row(RowCursor& row) {
    const std::size_t width = row.width();
    for (Column& column : columns_) {
      if (column.index >= width) break;
      const std::string_view cell = row.raw_cell(column.index);
      const bool is_added =
          has_shapes_ && (cell.size() <= ShapeSums<1>::kSize
                              ? column.short_cells.add(cell, column.sum, how_.dialect)
                              : cell.size() <= ShapeSums<2>::kSize &&
                                    column.long_cells.add(cell, column.sum, how_.dialect));
      if (!is_added) column.sum.add(row.cell(column.index));
    }
  }

  // Sums anew the rows that start from `begin` up to `stop`.
  void add_rows(std::uint64_t begin, std::uint64_t stop, std::uint64_t row_limit) {
    empty_shapes();
    for (Column& column : columns_) column.sum = {};
    RowCursor row(how_.dialect, rows_.from(begin), row_limit);
    row.leave_faults_unplaced();
    for (end_ = begin; end_ < stop && row.next();) {
      end_ = row.end();
      if (end_ != rows_.end) add_row(row);
    }
    empty_shapes();
  }

  const Extent& rows_;
  const Summing& how_;
  Sequencer& turns_;
  SumSoFar& so_far_;  // only in a turn
  bool has_shapes_;
  std::vector<Column> columns_;
  std::uint64_t end_ = 0;  // of the last row that was read
  Window window_;
  RowBatch scratch_;
};

}  // namespace

std::string_view digits_of(std::string_view cell) {
  constexpr std::size_t kMaxAffix = 4;
  const std::size_t first = std::ranges::find_if(cell, is_digit) - cell.begin();
  if (first == cell.size() || first > kMaxAffix + 1) return {};
  const std::size_t end = cell.rend() - std::find_if(cell.rbegin(), cell.rend(), is_digit);
  const auto is_in_number = [](char c) {
    return is_digit(c) || c == '.' || c == ',' || c == ' ' || c == '\'' || !is_ascii(c);
  };
  const std::string_view digits = cell.substr(first, end - first);
  return cell.size() - end <= kMaxAffix && std::ranges::all_of(digits, is_in_number) ? digits : "";
}

std::optional<Readings> readings_of(std::string_view cell) {
  const std::string_view text = digits_of(cell);
  values::Digits digits;
  const auto take_all = [&](Cursor at) { return take_digits(at, digits) && at.done(); };
  std::string decoded;
  if (!take_all(Cursor(text))) {
    if (std::ranges::all_of(text, is_ascii)) return std::nullopt;
    decoded = io::CellDecoder().decode(text);
    if (!take_all(Cursor(decoded))) return std::nullopt;
  }
  const auto is_minus = [](char c) { return c == '-' || c == '('; };
  const double sign = text.size() < cell.size() && std::ranges::any_of(cell, is_minus) ? -1 : 1;
  const double value = sign * approximate(digits.either());
  return Readings{value, digits.doubtful() ? sign * approximate(digits.under_comma) : value};
}

void ColumnSum::add(std::string_view cell) {
  const std::optional<Readings> amount = readings_of(cell);
  if (!amount || (*amount)[0] == 0) return;
  add({*amount, {std::abs((*amount)[0]), std::abs((*amount)[1])}, 1});
}

void ColumnSum::add(const ColumnSum& other) {
  addends += other.addends;
  for (std::size_t mark = 0; mark < 2; ++mark) {
    sum[mark] += other.sum[mark];
    magnitude[mark] += other.magnitude[mark];
  }
}

bool ColumnSum::equals(const Readings& total) const {
  const auto is_near = [&](std::size_t mark) {
    return std::abs(sum[mark] - total[mark]) <= 1e-11 * magnitude[mark];
  };
  return addends >= 2 && total[0] != 0 && (is_near(0) || is_near(1));
}

bool ColumnSum::may_grow_to(const Readings& total) const {
  const auto is_below = [&](std::size_t mark) {
    return magnitude[mark] <= std::abs(total[mark]) * (1 + 1e-11);
  };
  // The wrong mark inflates a decimal, so the smaller reading is the likelier.
  return addends >= 2 && is_below(magnitude[0] <= magnitude[1] ? 0 : 1);
}

ColumnSums sum_above_last_row(const Extent& rows, const Summing& how) {
  SumSoFar so_far{.end = rows.begin};
  WorkerGroup workers;
  Sequencer turns(workers);
  const std::uint64_t threads =
      std::min<std::uint64_t>(how.threads, rows.size() / how.chunk_bytes + 1);
  workers.run(static_cast<unsigned>(threads),
              [&] { return std::make_unique<ChunkAdder>(rows, how, turns, so_far); });
  return so_far.sums;
}

}  // namespace rowsort::format

#include "keys/types/number_parser.h"

#include <algorithm>

#include "keys/encode/batch.h"
#include "keys/types/affix_cache.h"
#include "keys/types/quick_numbers.h"

namespace rowsort::keys {
namespace {

bool is_recent_year(std::uint64_t number) { return number >= 1900 && number < 2100; }

bool is_month_and_year(std::string_view cell) {
  Cursor at(cell);
  unsigned month = 0;
  unsigned year = 0;
  return at.take_number(1, 2, month) && at.take('.') && at.take_number(4, 4, year) && at.done() &&
         month >= 1 && month <= 12 && is_recent_year(year);
}

bool is_small_scale(const WrittenNumber& number) {
  return number.unit_is_attached && (number.unit == "m" || number.unit == "b");
}

bool has_one_place(std::string_view cell) { return cell.size() > 2 && cell.end()[-2] == '.'; }

// For a cell that may be no number at all.
void count_places(std::string_view cell, TypeRecorder& stats) {
  if (has_one_place(cell)) {
    stats.add(NumberClue::kShortMinor);
  } else if (const auto version = as_version(cell)) {
    const bool is_round = version->minor % 10 == 0 && version->minor < 50;  // 3.50 is a price
    stats.add(is_round ? NumberClue::kRoundMinor : NumberClue::kLongMinor);
  } else {
    Cursor at(cell);
    at.take('-');
    at.take('$');
    at.take_while([](char c) { return is_digit(c) || c == ','; });
    if (at.take('.') && is_digits(at.rest())) stats.add(NumberClue::kNoVersion);
  }
}

void count_scale(const WrittenNumber& number, TypeRecorder& stats) {
  const bool has_fraction = !number.digits.either().fraction.empty();
  if (number.scale_letter == 'B' && number.unit.empty()) {
    stats.add(NumberClue::kBillions);
    if (has_fraction) stats.add(NumberClue::kSurelyBillions);
  }
  const bool small = is_small_scale(number);
  if (small) stats.add(NumberClue::kSmallScale);
  if (number.has_scale_word || (small && (has_fraction || number.unit == "b"))) {
    stats.add(NumberClue::kSurelyScaled);
  }
}

bool is_zero(const Magnitude& magnitude) {
  return without_leading_zeros(magnitude.whole).empty() &&
         without_leading_zeros(magnitude.fraction).empty();
}

// Zero is the same in any unit, so it is often written with none.
bool is_bare_zero(const WrittenNumber& number) {
  return number.may_be_size && number.scale_letter == 0 && is_zero(number.digits.either());
}

class NumberParser : public Parser {
 public:
  NumberParser(const ResolvedType& resolved, bool reads_fractions)
      : mark_(resolved.decimal),
        unit_(resolved.unit),
        variant_(resolved.variant),
        reads_fractions_(reads_fractions) {}

  bool write(Cell& cell, Bytes& out) override {
    WrittenNumber number;
    if (!(cache_ ? cache_->parse(cell.text, number) : parse_number(cell.text, number))) {
      count_refused(number, cell);
      return false;
    }
    const Unit& unit = count_number(number, cell);
    const bool is_scale = variant_ != 0 && is_small_scale(number);
    if (!number.digits.fit.under(mark_) || (number.is_fraction && !reads_fractions_) ||
        (!is_scale && unit.kind != unit_ && !is_bare_zero(number))) {
      return false;
    }
    note_doubts(number, cell);
    if (number.infinite) {
      append_infinity(out, number.negative);
      return true;
    }
    const std::size_t begin = out.size();
    const std::int64_t exponent = number.exponent + (is_scale ? scale_of(number) : unit.exponent);
    if (unit.factor == 1) {
      append_decimal(out, number.negative, number.digits.under(mark_), exponent);
    } else {
      ExactSum sum;
      sum.add(number.digits.under(mark_), unit.factor);
      sum.move_to(out, number.negative, exponent);
    }
    append_remark(out, begin, number.remark);
    return true;
  }

  void encode(Batch& batch) override {
    if (!unit_.empty() || skips_ != 0) {
      skips_ -= skips_ != 0 ? 1 : 0;
      if (!cache_) cache_ = std::make_unique<AffixCache>();
      batch.encode_plainly();
      return;
    }
    dollar_noted_ = false;
    QuickNumbers quick(mark_, dollar_noted_);
    std::size_t sizes = 0;
    for (const std::string_view cell : batch.cells()) sizes |= cell.size() - (cell.empty() ? 0 : 1);
    const std::size_t accepted = encode_quickly(batch, quick, sizes);
    has_fractions_ = quick.saw_marks();
    if (accepted == 0 && batch.stats().all().values != 0) skips_ = kBatchesSkipped;
    quick.count(accepted, batch.stats());
    if (accepted != 0) look_for_no_month(batch);
    if (has_fractions_ && mark_ == '.') look_for_versions(batch, sizes);
  }

 private:
  // After a batch with no plain number, these many go without trying for one.
  static constexpr unsigned kBatchesSkipped = 15;
  static constexpr std::size_t kFewestForVectors = 8;

  [[nodiscard]] int scale_of(const WrittenNumber& small) const {
    if (variant_ == kThousandths) return -3;
    return small.unit == "m" ? 6 : 9;
  }

  void note_doubts(const WrittenNumber& number, Cell& cell) {
    if (number.digits.doubtful()) {
      cell.stats.add(NumberClue::kDoubtfulMark);
      cell.note(NumberClue::kDoubtfulMark);
    }
    if (!number.currency.empty()) cell.note(NumberClue::kCurrency, number.currency);
    dollar_noted_ = dollar_noted_ || number.currency == "$";
    if (number.exponent_too_long) cell.note(NumberClue::kHugeExponent);
    if (mark_ == '.' && is_digit(cell.text.back()) && std::ranges::count(cell.text, '.') == 1) {
      count_places(cell.text, cell.stats);
    }
  }

  // These two count what the fast paths do not. Most columns settle both within a few cells.
  static void look_for_no_month(Batch& batch) {
    TypeRecorder stats = batch.stats();
    for (const std::string_view cell : batch.cells()) {
      if (stats.count(NumberClue::kNoMonth) != 0) return;
      WrittenNumber number;
      if (swar::is_ascii(cell) && !batch.reader().is_missing_value(cell) &&
          parse_number(cell, number) && !is_month_and_year(cell)) {
        stats.add(NumberClue::kNoMonth);
      }
    }
  }

  static void look_for_versions(Batch& batch, std::size_t sizes) {
    TypeRecorder stats = batch.stats();
    const std::span<const std::string_view> cells = batch.cells();
    for (std::size_t i = 0; i < cells.size() && stats.count(NumberClue::kNoVersion) == 0; ++i) {
      if (stats.count(NumberClue::kShortMinor) != 0) {
        if (sizes < 3) return;  // no cell has room for two places
        while (i + 1 < cells.size() && has_one_place(cells[i])) ++i;
      }
      if (batch.is_value_so_far(i)) count_places(cells[i], stats);
    }
  }

  // Choosing for the whole batch keeps the choice out of the loop, where it would be mispredicted.
  [[gnu::always_inline]] std::size_t encode_quickly(Batch& batch, QuickNumbers& quick,
                                                    std::size_t sizes) {
    const std::span<const std::string_view> cells = batch.cells();
    if (sizes < 4 && !has_fractions_) {
      return batch.encode_quickly(
          [&](std::string_view cell, char* to) { return quick.put_tiny(cell, to); });
    }
    if (sizes < 8 && cells.size() >= kFewestForVectors &&
        read_short_numbers(cells, mark_, short_numbers_)) {
      const ShortNumber* const numbers = short_numbers_.data();
      return batch.encode_by_index(
          [&](std::size_t i, char* to) { return quick.put(numbers[i], cells[i], to); });
    }
    return batch.encode_quickly(
        [&](std::string_view cell, char* to) { return quick.put(cell, to); });
  }

  char mark_;
  std::string_view unit_;
  unsigned variant_;
  bool reads_fractions_;
  bool dollar_noted_ = false;   // in this batch
  bool has_fractions_ = false;  // in the last batch
  Buffer<ShortNumber> short_numbers_;
  unsigned skips_ = 0;
  std::unique_ptr<AffixCache> cache_;  // only once encode() has needed it
};

}  // namespace

const Unit& count_number(const WrittenNumber& number, Cell& cell) {
  TypeRecorder& stats = cell.stats;
  const bool has_unit = !number.unit.empty();
  const bool lettered = number.scale_letter != 0;
  const Clue kind = lettered ? NumberClue::kLettered : NumberClue::kBare;
  count_fit(stats, has_unit ? NumberClue::kWithUnit : kind, number.digits.fit);
  count_scale(number, stats);
  cell.telling = number.telling;
  if (!number.telling) {
    stats.add(has_unit ? NumberClue::kUntellingWithUnit : NumberClue::kUntellingBare);
  }
  if (number.is_range && number.telling) {
    stats.add(has_unit ? NumberClue::kRangeWithUnit : NumberClue::kBareRange);
  }
  if (stats.count(NumberClue::kNoMonth) == 0 && !is_month_and_year(cell.text)) {
    stats.add(NumberClue::kNoMonth);
  }
  if (!has_unit) {
    if (!number.may_be_size && number.telling) stats.add(NumberClue::kNoSize);
    if (is_bare_zero(number) && number.digits.fit.point && number.digits.fit.comma) {
      stats.add(NumberClue::kZero);
    }
    static const Unit kNone;
    return kNone;
  }
  const Unit& unit = unit_named(number.unit);
  for (const char mark : {'.', ','}) {
    if (number.digits.fit.under(mark)) cell.note(unit_clue(mark), unit.kind);
  }
  return unit;
}

void count_refused(const WrittenNumber& number, Cell& cell) {
  if (number.runs_backwards) cell.stats.add(NumberClue::kBackwardRange);
}

std::optional<MajorMinor> as_version(std::string_view cell) {
  Cursor at(cell);
  MajorMinor version{};
  const bool fits = at.take_number(1, 4, version.major) && at.take('.') &&
                    (at.peek() != '0' || at.left() == 1) && at.take_number(1, 2, version.minor) &&
                    at.done() && (version.major < 100 || is_recent_year(version.major));
  return fits ? std::optional(version) : std::nullopt;
}

std::unique_ptr<Parser> make_number_parser(const ResolvedType& resolved, bool reads_fractions) {
  return std::make_unique<NumberParser>(resolved, reads_fractions);
}

}  // namespace rowsort::keys

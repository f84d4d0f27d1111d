#include "keys/types/number_parser.h"

#include <algorithm>
#include <list>
#include <string>
#include <utility>

#include "keys/encode/batch.h"
#include "values/short_numbers.h"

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

bool is_small_scale(const values::WrittenNumber& number) {
  return number.unit_is_attached && (number.unit == "m" || number.unit == "b");
}

bool has_one_place(std::string_view cell) { return cell.size() > 2 && cell.end()[-2] == '.'; }

// For a cell that may be no number at all.
void count_places(std::string_view cell, ColumnStats& stats) {
  if (has_one_place(cell)) {
    stats.add(NumberStat::kShortMinor);
  } else if (const auto version = as_version(cell)) {
    const bool is_round = version->minor % 10 == 0 && version->minor < 50;  // 3.50 is a price
    stats.add(is_round ? NumberStat::kRoundMinor : NumberStat::kLongMinor);
  } else {
    Cursor at(cell);
    at.take('-');
    at.take('$');
    at.take_while([](char c) { return is_digit(c) || c == ','; });
    if (at.take('.') && is_digits(at.rest())) stats.add(NumberStat::kNoVersion);
  }
}

void count_scale(const values::WrittenNumber& number, ColumnStats& stats) {
  const bool has_fraction = !number.digits.either().fraction.empty();
  if (number.scale_letter == 'B' && number.unit.empty()) {
    stats.add(NumberStat::kBillions);
    if (has_fraction) stats.add(NumberStat::kSurelyBillions);
  }
  const bool small = is_small_scale(number);
  if (small) stats.add(NumberStat::kSmallScale);
  if (number.has_scale_word || (small && (has_fraction || number.unit == "b"))) {
    stats.add(NumberStat::kSurelyScaled);
  }
}

bool is_zero(const values::Magnitude& magnitude) {
  return without_leading_zeros(magnitude.whole).empty() &&
         without_leading_zeros(magnitude.fraction).empty();
}

// Zero is the same in any unit, so it is often written with none.
bool is_bare_zero(const values::WrittenNumber& number) {
  return number.may_be_size && number.scale_letter == 0 && is_zero(number.digits.either());
}

// The fast paths for one batch of numbers, as Batch::encode_quickly() wants them.
// They read eight digits at a time, and branch on the shape of a cell but not on its digits or its
// length.
class QuickNumbers {
 public:
  // Dollar signs are accepted only once `dollar_noted` says that the stats have an example of one.
  QuickNumbers(char mark, const bool& dollar_noted) : mark_(mark), dollar_noted_(dollar_noted) {}

  // Whole numbers of up to 16 digits; or up to 8 digits, with or without thousands marks, and up to
  // 24 after the decimal mark. A minus and then a dollar sign may come first.
  [[gnu::always_inline]] char* put(std::string_view cell, char* to) {
    if (cell.empty()) return nullptr;
    const auto sign = static_cast<std::size_t>(cell.front() == '-');
    Number number{cell.data() + sign, cell.size() - sign, sign != 0};
    if (*number.from == '$' && number.size != 0) {
      if (!dollar_noted_) return nullptr;
      number.skip(1);
    }
    const char* const start = number.from;
    const std::uint64_t first = swar::load_digits(start);
    const std::size_t whole = std::min(swar::leading_digits(first), number.size);
    if (whole == 0) return nullptr;
    number.digits = first << (64 - 8 * whole);
    number.skip(whole);
    if (number.size == 0)
      return values::put_decimal(to, number.negative, four_pairs(number.digits), 4);
    // Only these can be followed by a thousands mark.
    const bool may_lead_groups = whole <= 3 && *start != '0';
    if (*number.from == mark_) return put_fraction(number, number.size == 4 && may_lead_groups, to);
    if (whole == 8) return put_long_whole(start, number, to);
    return may_lead_groups ? put_groups(number, whole, to) : nullptr;
  }

  // The same, for a cell that read_short_numbers() has been through.
  [[gnu::always_inline]] char* put(const values::ShortNumber& number, std::string_view cell,
                                   char* to) {
    if (number.size == 0) [[unlikely]] {
      return put(cell, to);
    }
    if (!count_mark(number.marked, number.doubtful)) return nullptr;
    char* const end = to + number.size;
    store(to, number);
    return end;
  }

  [[nodiscard]] bool saw_marks() const { return marked_ != 0; }

  // Adds what count_number() would have, for the `accepted` cells.
  void count(std::uint64_t accepted, ColumnStats& stats) const {
    stats.add(only_under(NumberStat::kBare, mark_), marked_ - doubtful_);
    stats.add(NumberStat::kBare, accepted - (marked_ - doubtful_));
    stats.add(NumberStat::kDoubtfulMark, doubtful_);
  }

 private:
  struct Number {
    const char* from;  // what is left of the cell
    std::size_t size;
    bool negative;
    std::uint64_t digits = 0;  // those before the mark, with the last in the highest byte

    void skip(std::size_t count) {
      from += count;
      size -= count;
    }
  };

  // The four base-100 digits of eight decimal ones, packed into the low bytes.
  static std::uint64_t four_pairs(std::uint64_t digits) {
    std::uint64_t pairs = swar::pairs_of(digits) & 0x00FF00FF00FF00FFULL;
    pairs = (pairs | pairs >> 8) & 0x0000FFFF0000FFFFULL;
    return (pairs | pairs >> 16) & 0xFFFFFFFFULL;
  }

  // The pairs of up to eight more digits of a fraction. Any non-digit sets a bit in `faults`.
  static std::uint64_t take_pairs(Number& number, std::uint64_t& faults) {
    const std::size_t count = std::min<std::size_t>(number.size, 8);
    const std::uint64_t digits = swar::load_digits(number.from) & swar::first_bytes(count);
    faults |= swar::non_digits(digits);
    number.skip(count);
    return four_pairs(digits);
  }

  // Whether to go on with the number. It is `marked` if it has a point or a comma.
  bool count_mark(bool marked, bool doubtful) {
    if (examples_.any_is_new(FirstExamples::bit(NumberStat::kDoubtfulMark, doubtful))) return false;
    marked_ += static_cast<std::uint64_t>(marked);
    doubtful_ += static_cast<std::uint64_t>(doubtful);
    return true;
  }

  [[gnu::always_inline]] char* put_fraction(Number number, bool doubtful, char* to) {
    number.skip(1);
    if (number.size == 0) return nullptr;
    std::uint64_t faults = 0;
    const std::uint64_t pairs = four_pairs(number.digits) | take_pairs(number, faults) << 32;
    std::uint64_t later = 0;
    if (number.size != 0) {
      later = take_pairs(number, faults);
      if (number.size != 0) later |= take_pairs(number, faults) << 32;
      if (number.size != 0 || pairs == 0) return nullptr;
    }
    if (faults != 0 || !count_mark(true, doubtful)) return nullptr;
    return later == 0 ? values::put_decimal(to, number.negative, pairs, 4)
                      : values::put_long_decimal(to, number.negative, pairs, later, 4);
  }

  static char* put_long_whole(const char* start, const Number& number, char* to) {
    if (number.size > 8) return nullptr;
    const std::uint64_t low = swar::load_digits(start + number.size);
    if (swar::non_digits(low) != 0) return nullptr;
    const std::uint64_t high = number.digits << (64 - 8 * number.size);
    return values::put_decimal(to, number.negative, four_pairs(high) | four_pairs(low) << 32, 8);
  }

  [[gnu::always_inline]] char* put_groups(Number number, std::size_t first_size, char* to) {
    const char thousands = mark_ == '.' ? ',' : '.';
    std::size_t whole = first_size;
    for (; number.size >= 4 && *number.from == thousands; whole += 3) {
      const std::uint64_t group = swar::load_digits(number.from + 1) << 40;
      if (swar::non_digits(group) != 0 || whole + 3 > 8) return nullptr;
      number.digits = number.digits >> 24 | group;
      number.skip(4);
    }
    if (number.size != 0) return *number.from == mark_ ? put_fraction(number, false, to) : nullptr;
    if (!count_mark(true, whole == first_size + 3)) return nullptr;
    return values::put_decimal(to, number.negative, four_pairs(number.digits), 4);
  }

  char mark_;
  const bool& dollar_noted_;
  std::uint64_t marked_ = 0;
  std::uint64_t doubtful_ = 0;
  FirstExamples examples_;
};

// The fast path for numbers such as "$1.2 million" and "40 kg". A column has few ways to begin and
// end, so each is parsed once.
class AffixCache {
 public:
  // What parse_number() gives, until the next call; or null to leave the text to that.
  const values::WrittenNumber* parse(std::string_view text) {
    if (credit_ < 0) return nullptr;
    --credit_;
    const auto is_affix = [](char c) { return !is_digit(c); };
    Cursor at(text);
    const std::string_view prefix = at.take_while(is_affix);
    values::Digits digits;
    if (!values::take_digits(at, digits)) return nullptr;
    const std::string_view suffix = at.take_while(is_affix);
    if (!at.done()) return nullptr;
    auto entry = std::ranges::find_if(entries_, [&](const Entry& known) {
      return known.suffix == suffix && known.prefix == prefix;
    });
    if (entry == entries_.end()) {
      if (entries_.size() == kMaxEntries || text.size() > kLongest) return nullptr;
      entry = entries_.emplace(entry, prefix, suffix);
    }
    if (!entry->applies) return nullptr;
    credit_ += 2;
    entry->number.digits = digits;
    return &entry->number;
  }

 private:
  static constexpr std::size_t kMaxEntries = 16;
  static constexpr std::size_t kLongest = 48;

  struct Entry {
    Entry(std::string_view before, std::string_view after)
        : prefix(before), suffix(after), text(prefix + '1' + suffix) {
      // The digits have a say in whether #123456 is a colour, in whether 0xab is hexadecimal, and
      // in whether "5 to ½" or "5 to $ -" is a range.
      applies = !prefix.starts_with('#') && !prefix.starts_with("№") &&
                to_lower(suffix[0]) != 'x' && values::parse_number(text, number) &&
                number.digits.either().whole.data() == &text[prefix.size()] &&
                !number.digits.either().marked && !number.is_range && !number.runs_backwards;
    }

    std::string prefix;
    std::string suffix;
    std::string text;  // with 1 for its digits; `number` has views of it
    values::WrittenNumber number;
    bool applies;  // whatever the digits are
  };

  std::list<Entry> entries_;
  // It gives up on a column, such as one of ranges, in which it helps with fewer than half the
  // cells.
  std::int64_t credit_ = 256;
};

class NumberParser : public Parser {
 public:
  NumberParser(const ResolvedType& resolved, bool reads_fractions)
      : mark_(resolved.decimal),
        unit_(resolved.unit),
        variant_(resolved.variant),
        reads_fractions_(reads_fractions) {}

  bool write(Cell& cell, Bytes& out) override {
    if (const auto* known = affixes_ ? affixes_->parse(cell.text) : nullptr)
      return write_number(*known, cell, out);
    values::WrittenNumber number;
    return parse_or_count(cell, number) && write_number(number, cell, out);
  }

  void encode(Batch& batch) override {
    if (!affixes_) affixes_.emplace();
    if (!unit_.empty() || skips_ != 0) {
      skips_ -= skips_ != 0 ? 1 : 0;
      return batch.encode_plainly();
    }
    dollar_noted_ = false;
    QuickNumbers quick(mark_, dollar_noted_);
    std::size_t sizes = 0;
    for (const std::string_view cell : batch.cells()) sizes |= cell.size() - (cell.empty() ? 0 : 1);
    const std::size_t accepted = encode_quickly(batch, quick, sizes);
    if (accepted == 0 && batch.stats().values != 0) skips_ = kBatchesSkipped;
    quick.count(accepted, batch.stats());
    if (accepted != 0) look_for_no_month(batch);
    if (quick.saw_marks() && mark_ == '.') look_for_versions(batch, sizes);
  }

 private:
  // After a batch with no plain number, these many go without trying for one.
  static constexpr unsigned kBatchesSkipped = 15;
  static constexpr std::size_t kFewestForVectors = 8;

  bool write_number(const values::WrittenNumber& number, Cell& cell, Bytes& out) {
    const values::Unit& unit = count_number(number, cell);
    const bool is_scale = variant_ != 0 && is_small_scale(number);
    if (!number.digits.fit.under(mark_) || (number.is_fraction && !reads_fractions_) ||
        (!is_scale && unit.kind != unit_ && !is_bare_zero(number))) {
      return false;
    }
    note_for_warnings(number, cell);
    if (number.infinite) {
      values::append_infinity(out, number.negative);
      return true;
    }
    const std::size_t begin = out.size();
    const std::int64_t exponent = number.exponent + (is_scale ? scale_of(number) : unit.exponent);
    if (unit.factor == 1) {
      values::append_decimal(out, number.negative, number.digits.under(mark_), exponent);
    } else {
      values::ExactSum sum;
      sum.add(number.digits.under(mark_), unit.factor);
      sum.move_to(out, number.negative, exponent);
    }
    values::append_annotation(out, begin, number.annotation);
    return true;
  }

  [[nodiscard]] int scale_of(const values::WrittenNumber& small) const {
    if (variant_ == kThousandths) return -3;
    return small.unit == "m" ? 6 : 9;
  }

  void note_for_warnings(const values::WrittenNumber& number, Cell& cell) {
    if (number.digits.doubtful()) {
      cell.stats.add(NumberStat::kDoubtfulMark);
      cell.note(NumberStat::kDoubtfulMark);
    }
    if (!number.currency.empty()) cell.note(NumberStat::kCurrency, number.currency);
    dollar_noted_ = dollar_noted_ || number.currency == "$";
    if (number.exponent_too_long) cell.note(NumberStat::kHugeExponent);
    if (mark_ == '.' && is_digit(cell.text.back()) && std::ranges::count(cell.text, '.') == 1) {
      count_places(cell.text, cell.stats);
    }
  }

  // These two count what the fast paths do not. Most columns settle both within a few cells.
  static void look_for_no_month(Batch& batch) {
    ColumnStats& stats = batch.stats();
    for (const std::string_view cell : batch.cells()) {
      if (stats.has(NumberStat::kNoMonth)) return;
      values::WrittenNumber number;
      if (swar::is_ascii(cell) && !batch.reader().is_missing_value(cell) &&
          values::parse_number(cell, number) && !is_month_and_year(cell)) {
        stats.add(NumberStat::kNoMonth);
      }
    }
  }

  static void look_for_versions(Batch& batch, std::size_t sizes) {
    ColumnStats& stats = batch.stats();
    const std::span<const std::string_view> cells = batch.cells();
    for (std::size_t i = 0; i < cells.size() && !stats.has(NumberStat::kNoVersion); ++i) {
      if (stats.has(NumberStat::kShortMinor)) {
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
    if (sizes < 8 && cells.size() >= kFewestForVectors &&
        values::read_short_numbers(cells, mark_, short_numbers_)) {
      const values::ShortNumber* const numbers = short_numbers_.data();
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
  bool dollar_noted_ = false;  // in this batch
  Buffer<values::ShortNumber> short_numbers_;
  std::optional<AffixCache> affixes_;  // a fast path, so only encode() starts it
  unsigned skips_ = 0;
};

}  // namespace

const values::Unit& count_number(const values::WrittenNumber& number, Cell& cell) {
  ColumnStats& stats = cell.stats;
  const bool has_unit = !number.unit.empty();
  const bool lettered = number.scale_letter != 0;
  const Stat kind = lettered ? NumberStat::kLettered : NumberStat::kBare;
  count_fit(stats, has_unit ? NumberStat::kWithUnit : kind, number.digits.fit);
  count_scale(number, stats);
  cell.is_evidence = number.is_evidence;
  if (!number.is_evidence) {
    stats.add(has_unit ? NumberStat::kAmbiguousWithUnit : NumberStat::kAmbiguousBare);
  }
  if (number.is_range && number.is_evidence) {
    stats.add(has_unit ? NumberStat::kRangeWithUnit : NumberStat::kBareRange);
  }
  if (!stats.has(NumberStat::kNoMonth) && !is_month_and_year(cell.text)) {
    stats.add(NumberStat::kNoMonth);
  }
  if (!has_unit) {
    if (!number.may_be_size && number.is_evidence) stats.add(NumberStat::kNoSize);
    if (is_bare_zero(number) && number.digits.fit.point && number.digits.fit.comma) {
      stats.add(NumberStat::kZero);
    }
    static const values::Unit kNone;
    return kNone;
  }
  const values::Unit& unit = values::unit_named(number.unit);
  for (const char mark : {'.', ','}) {
    if (number.digits.fit.under(mark)) cell.note(unit_stat(mark), unit.kind);
  }
  return unit;
}

bool parse_or_count(Cell& cell, values::WrittenNumber& number) {
  if (values::parse_number(cell.text, number)) return true;
  if (number.runs_backwards) cell.stats.add(NumberStat::kBackwardRange);
  return false;
}

std::optional<MajorMinor> as_version(std::string_view cell) {
  Cursor at(cell);
  MajorMinor version{};
  const bool fits = at.take_number(1, 4, version.major) && at.take('.') &&
                    (at.peek() != '0' || at.left() == 1) && at.take_number(1, 2, version.minor) &&
                    at.done() && (version.major < 100 || is_recent_year(version.major));
  return fits ? std::optional(version) : std::nullopt;
}

std::unique_ptr<Parser> make_number_parser(const TypeSpec& spec, const ResolvedType& resolved) {
  return std::make_unique<NumberParser>(resolved, /*reads_fractions=*/!spec.name.empty());
}

std::unique_ptr<Parser> leading_number_parser(std::unique_ptr<Parser> words) {
  return make_parser([then = std::move(words)](Cell& cell, Bytes& out) {
    Cursor at(cell.text);
    const bool is_negative = at.take_sign();
    values::Magnitude number{at.take_digits()};
    if (at.take('.')) number.fraction = at.take_digits();
    if (at.peek() == '.') number.fraction = {};  // an address or a version has no fraction
    if (number.whole.empty() && number.fraction.empty()) {
      values::append_infinity(out, false);
    } else {
      values::append_decimal(out, is_negative, number);
    }
    return then->write(cell, out);
  });
}

}  // namespace rowsort::keys

#include "keys/types/number_parser.h"

#include <algorithm>

#include "keys/batch.h"

namespace rowsort::keys {
namespace {

// The four base-100 digits of eight decimal ones, packed into the low bytes.
std::uint64_t four_pairs(std::uint64_t digits) {
  std::uint64_t pairs = swar::pairs_of(digits) & 0x00FF00FF00FF00FFULL;
  pairs = (pairs | pairs >> 8) & 0x0000FFFF0000FFFFULL;
  return (pairs | pairs >> 16) & 0xFFFFFFFFULL;
}

// The fast paths, for digits with at most a minus and a decimal mark. They count as they go.
class PlainNumbers {
 public:
  explicit PlainNumbers(char mark) : mark_(mark) {}

  // Up to 16 digits, or up to eight on each side of the mark.
  char* put_short(std::size_t index, std::string_view cell, char* to) {
    const bool negative = *cell.data() == '-' && !cell.empty();
    const char* const from = cell.data() + (negative ? 1 : 0);
    const std::size_t size = cell.size() - (negative ? 1 : 0);
    const std::uint64_t first = swar::load_digits(from);
    const std::size_t whole = std::min(swar::leading_digits(first), size);
    if (whole == 0) return nullptr;
    const std::uint64_t whole_pairs = four_pairs(first << (64 - 8 * whole));
    if (whole == size) return put_decimal(to, negative, whole_pairs, 4);
    if (from[whole] != mark_)
      return whole == 8 ? put_long_whole(from, size, negative, to) : nullptr;

    const std::size_t places = size - whole - 1;
    if (places - 1 >= 8) return nullptr;
    const std::uint64_t fraction = swar::load_digits(from + whole + 1) & swar::first_bytes(places);
    if (swar::non_digits(fraction) != 0) return nullptr;
    ++marked;
    if (places == 3) count_if_doubtful(index, whole, *from);
    return put_decimal(to, negative, whole_pairs | four_pairs(fraction) << 32, 4);
  }

  std::uint64_t marked = 0;
  std::uint64_t doubtful = 0;
  std::size_t first_doubtful = SIZE_MAX;

 private:
  static char* put_long_whole(const char* from, std::size_t size, bool negative, char* to) {
    if (size > 16) return nullptr;
    const std::uint64_t low = swar::load_digits(from + size - 8);
    if (swar::non_digits(low) != 0) return nullptr;
    const std::uint64_t high = swar::load_digits(from) << (8 * (16 - size));
    return put_decimal(to, negative, four_pairs(high) | four_pairs(low) << 32, 8);
  }

  // Before three digits, the mark may be a thousands mark.
  void count_if_doubtful(std::size_t index, std::size_t whole, char first_digit) {
    const bool is_doubtful = whole <= 3 && first_digit != '0';
    doubtful += is_doubtful ? 1 : 0;
    first_doubtful = std::min(first_doubtful, is_doubtful ? index : SIZE_MAX);
  }

  char mark_;
};

class NumberParser : public Parser {
 public:
  explicit NumberParser(const Reading& reading) : mark_(reading.decimal), unit_(reading.unit) {}

  bool write(Cell& cell, io::Bytes& out) override {
    WrittenNumber number;
    if (!parse_number(cell.text, number)) return false;
    count_number(number, cell);
    if (!number.fits(mark_) || number.unit != unit_) return false;
    if (number.doubtful()) {
      ++cell.tally.doubtful;
      cell.note(Clue::kDoubtfulMark);
    }
    if (!number.currency.empty()) cell.note(Clue::kCurrency, number.currency);
    if (number.exponent_too_long) cell.note(Clue::kHugeExponent);
    if (number.infinite) {
      append_infinity(out, number.negative);
    } else {
      append_decimal(out, number.negative, number.under(mark_), number.exponent);
    }
    return true;
  }

  void encode(Batch& batch) override {
    if (!unit_.empty()) {
      batch.encode_plainly();
      return;
    }
    PlainNumbers plain(mark_);
    const std::size_t accepted =
        batch.encode_quickly([&](std::size_t index, std::string_view cell, char* to) {
          return plain.put_short(index, cell, to);
        });
    Tally& tally = batch.tally();
    const std::uint64_t only_this_mark = plain.marked - plain.doubtful;
    (mark_ == '.' ? tally.bare_numbers.only_point : tally.bare_numbers.only_comma) +=
        only_this_mark;
    tally.bare_numbers.either += accepted - only_this_mark;
    tally.doubtful += plain.doubtful;
    if (plain.doubtful != 0) batch.note(Clue::kDoubtfulMark, plain.first_doubtful);
  }

 private:
  char mark_;
  std::string_view unit_;
};

}  // namespace

void count_number(const WrittenNumber& number, Cell& cell) {
  MarkCounts& counts = number.unit.empty() ? cell.tally.bare_numbers : cell.tally.unit_numbers;
  if (number.fits_point && number.fits_comma) {
    ++counts.either;
  } else {
    ++(number.fits_point ? counts.only_point : counts.only_comma);
  }
  if (number.unit.empty()) return;
  for (const char mark : {'.', ','}) {
    if (number.fits(mark)) cell.note(unit_clue(mark), number.unit);
  }
}

std::unique_ptr<Parser> make_number_parser(const Reading& reading) {
  return std::make_unique<NumberParser>(reading);
}

}  // namespace rowsort::keys

#include "keys/types/number_parser.h"

#include "keys/batch.h"
#include "keys/types/quick_numbers.h"

namespace rowsort::keys {
namespace {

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
    dollar_noted_ = dollar_noted_ || number.currency == "$";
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
    dollar_noted_ = false;
    QuickNumbers quick(mark_, dollar_noted_);
    const std::size_t accepted = encode_quickly(batch, quick);
    has_fractions_ = quick.saw_marks();
    quick.count(accepted, batch.tally());
  }

 private:
  // Choosing for the whole batch keeps the choice out of the loop, where it would be mispredicted.
  [[gnu::always_inline]] std::size_t encode_quickly(Batch& batch, QuickNumbers& quick) {
    const std::span<const std::string_view> cells = batch.cells();
    std::size_t sizes = 0;
    for (const std::string_view cell : cells) sizes |= cell.size() - (cell.empty() ? 0 : 1);
    if (sizes < 4 && !has_fractions_) {
      return batch.encode_quickly(
          [&](std::string_view cell, char* to) { return quick.put_tiny(cell, to); });
    }
    if (sizes < 8 && read_short_numbers(cells, mark_, short_numbers_)) {
      const ShortNumber* const numbers = short_numbers_.data();
      return batch.encode_by_index(
          [&](std::size_t i, char* to) { return quick.put(numbers[i], cells[i], to); });
    }
    return batch.encode_quickly(
        [&](std::string_view cell, char* to) { return quick.put(cell, to); });
  }

  char mark_;
  std::string_view unit_;
  bool dollar_noted_ = false;   // in this batch
  bool has_fractions_ = false;  // in the last batch
  io::Buffer<ShortNumber> short_numbers_;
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

#include "keys/types/leading_number.h"

#include <utility>

#include "keys/types/decimal.h"

namespace rowsort::keys {
namespace {

class LeadingNumberParser : public Parser {
 public:
  explicit LeadingNumberParser(std::unique_ptr<Parser> words) : words_(std::move(words)) {}

  bool write(Cell& cell, Bytes& out) override {
    Cursor at(cell.text);
    const bool is_negative = at.take_sign();
    Magnitude number{at.take_digits()};
    if (at.take('.')) number.fraction = at.take_digits();
    if (at.peek() == '.') number.fraction = {};  // an address or a version has no fraction
    if (number.whole.empty() && number.fraction.empty()) {
      append_infinity(out, false);
    } else {
      append_decimal(out, is_negative, number);
    }
    return words_->write(cell, out);
  }

 private:
  std::unique_ptr<Parser> words_;
};

}  // namespace

std::unique_ptr<Parser> leading_number_parser(std::unique_ptr<Parser> words) {
  return std::make_unique<LeadingNumberParser>(std::move(words));
}

}  // namespace rowsort::keys

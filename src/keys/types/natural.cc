// natural: text, with runs of digits compared as numbers.
#include "keys/cursor.h"
#include "keys/sortable.h"
#include "keys/swar.h"
#include "keys/type.h"
#include "keys/unicode.h"

namespace rowsort::keys {
namespace {

class NaturalParser : public Parser {
 public:
  bool write(Cell& cell, io::Bytes& out) override {
    Cursor at(swar::is_ascii(cell.text) ? cell.text : to_nfc(cell.text, normal_));
    while (true) {
      append_escaped(out, at.take_while([](char c) { return !is_digit(c); }));
      if (at.done()) break;
      // Against any other character, a number sorts where its first digit would.
      out.push_back('0');
      append_digits(out, at.take_digits());
    }
    out.push_back(kEndOfString);
    return true;
  }

 private:
  std::string normal_;
};

}  // namespace

const Type& natural_type() {
  static const ParsedType<NaturalParser> kType({.name = "natural"});
  return kType;
}

}  // namespace rowsort::keys

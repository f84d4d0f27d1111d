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
    char* to = out.room(2 * at.left() + kMostCountBytes);  // no character takes more than two
    while (!at.done()) {
      if (is_digit(at.peek())) {
        // Against any other character, a number sorts where its first digit would.
        *to = '0';
        to = put_digits(to + 1, at.take_digits());
      } else {
        to = put_escaped(to, at.peek());
        at.skip(1);
      }
    }
    *to = kEndOfString;
    out.end_at(to + 1);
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

// natural: text, with runs of digits compared as numbers.
#include "keys/encode/sortable.h"
#include "keys/swar.h"
#include "keys/type.h"
#include "keys/unicode.h"

namespace rowsort::keys {
namespace {

class NaturalParser : public Parser {
 public:
  explicit NaturalParser(bool ignores_case) : ignores_case_(ignores_case) {}

  bool write(Cell& cell, Bytes& out) override {
    const bool is_ready = !ignores_case_ && swar::is_ascii(cell.text);
    append_natural(out, is_ready ? cell.text : to_comparable(cell.text, ignores_case_, normal_));
    return true;
  }

 private:
  bool ignores_case_;
  std::string normal_;
};

}  // namespace

const Type& natural_type() {
  static const FoldingType<NaturalParser> kType("natural");
  return kType;
}

}  // namespace rowsort::keys

// alpha: ICU's root collation at primary strength, with numbers by value, and then text.
#include "keys/encode/batch.h"
#include "keys/types/alpha_ties.h"
#include "keys/types/alpha_weights.h"
#include "keys/types/quick_alpha.h"
#include "keys/unicode.h"

namespace rowsort::keys {
namespace {

class AlphaParser : public Parser {
 public:
  explicit AlphaParser(bool ignores_case) : ignores_case_(ignores_case) {}

  bool write(Cell& cell, Bytes& out) override {
    const std::string_view text = to_comparable(cell.text, ignores_case_, normal_);
    const bool has_cut_number = alpha::append_weights(text, out);
    out.push_back(alpha::kEndOfWeights);
    has_cut_number ? append_string(out, text) : alpha::append_tie_break(text, out);
    return true;
  }

  void encode(Batch& batch) override {
    const alpha::Reading reading{batch.reader().keeps_utf8(), ignores_case_};
    batch.encode_in_runs([&](auto cells, Bytes& out, std::uint32_t* ends) {
      return alpha::append_quickly(cells, reading, out, ends);
    });
  }

 private:
  bool ignores_case_;
  std::string normal_;
};

}  // namespace

const Type& alpha_type() {
  static const FoldingType<AlphaParser> kType("alpha");
  return kType;
}

}  // namespace rowsort::keys

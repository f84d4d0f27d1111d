// order(a,b,...) and order(@FILE): the values as listed.
#include "keys/encode/batch.h"
#include "keys/types/value_list.h"
#include "keys/unicode.h"

namespace rowsort::keys {
namespace {

class OrderParser : public Parser {
 public:
  OrderParser(const ValueList& listed, bool ignores_case)
      : listed_(ignores_case ? listed.folded() : listed), ignores_case_(ignores_case) {}

  bool write(Cell& cell, Bytes& out) override {
    const auto rank = listed_.rank(to_comparable(cell.text, ignores_case_, normal_));
    if (rank) append_count(out, *rank);
    return rank.has_value();
  }

  void encode(Batch& batch) override {
    batch.encode_quickly([&](std::string_view cell, char* to) -> char* {
      if (cell.empty() || !swar::is_ascii(cell)) return nullptr;
      const auto rank = listed_.rank(ignores_case_ ? to_comparable(cell, true, normal_) : cell);
      return rank ? put_count(to, *rank) : nullptr;
    });
  }

 private:
  const ValueList& listed_;
  bool ignores_case_;
  std::string normal_;
};

class OrderType : public Type {
 public:
  OrderType()
      : Type({.name = "order",
              .a_value = "a listed value",
              .values = "listed values",
              .may_ignore_case = true}) {}

  // KeyRequest reads a file's values, since it knows the budget.
  void prepare(TypeSpec& spec) const override {
    if (!spec.argument.starts_with('@')) spec.listed = parse_value_list(spec.argument);
  }

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                               const ResolvedType& resolved) const override {
    return std::make_unique<OrderParser>(spec.listed, resolved.ignores_case);
  }
};

}  // namespace

const Type& order_type() {
  static const OrderType kType;
  return kType;
}

}  // namespace rowsort::keys

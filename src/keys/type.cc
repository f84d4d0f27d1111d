#include "keys/type.h"

#include "base/fail.h"
#include "keys/batch.h"

namespace rowsort::keys {
namespace {

class PlainParser : public Parser {
 public:
  explicit PlainParser(PlainType::Write function) : write_(function) {}
  bool write(Cell& cell, io::Bytes& out) override { return write_(cell, out); }

 private:
  PlainType::Write write_;
};

}  // namespace

void Parser::encode(Batch& batch) { batch.encode_plainly(); }

void Type::prepare(TypeSpec& spec) const {
  if (!spec.argument.empty()) fail(kUsage, "the type {} takes nothing in brackets.", facts_.name);
}

bool Type::examine(Cell& /*cell*/, io::Bytes& /*scratch*/) const { return false; }

std::uint64_t Type::fitting(std::uint64_t counted, const CellRules& /*rules*/,
                            const Tally& /*tally*/) const {
  return counted;
}

void Type::settle(const TypeSpec& /*spec*/, const CellRules& /*rules*/, const Tally& /*tally*/,
                  Reading& /*reading*/) const {}

bool Type::needs_survey(const TypeSpec& /*spec*/, const Tally& /*encoded*/) const { return false; }

std::vector<std::string> Type::judge(const Column& /*column*/, const Locate& /*locate*/) const {
  return {};
}

std::string Type::detail(const Column& /*column*/) const { return {}; }

std::unique_ptr<Parser> PlainType::parser(const TypeSpec& /*spec*/,
                                          const Reading& /*reading*/) const {
  return std::make_unique<PlainParser>(write_);
}

bool PlainType::examine(Cell& cell, io::Bytes& scratch) const {
  return write_(cell, scratch) && cell.telling;
}

}  // namespace rowsort::keys

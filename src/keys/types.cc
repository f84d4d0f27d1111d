#include "keys/types.h"

#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "keys/encode/batch.h"

namespace rowsort::keys {

// The kInferableTypes come first.
std::span<const Type* const> all_types() {
  static constexpr std::array kTable = {
      &kNumberType,  &kDateType,    &kTimeType,    &kDurationType, &kSizeType,  &kIpType,
      &kVersionType, &kMonthType,   &kWeekdayType, &kTextType,     &kAlphaType, &kBytesType,
      &kNocaseType,  &kNaturalType, &kLocaleType,  &kOrderType,    &kChromType};
  return kTable;
}

const Type* find_type(std::string_view name) {
  for (const Type* type : all_types()) {
    if (equal_without_case(type->name, name)) return type;
  }
  return nullptr;
}

const Type& type_named(std::string_view name) {
  const Type* type = find_type(name);
  if (type == nullptr) fail(kUsage, "there is no key type {}.", in_quotes(name));
  return *type;
}

void Parser::encode(Batch& batch) { batch.encode_plainly(); }

bool choose_argument(TypeSpec& spec, std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (!equal_without_case(spec.argument, choice)) continue;
    spec.argument = choice;
    return true;
  }
  return false;
}

}  // namespace rowsort::keys

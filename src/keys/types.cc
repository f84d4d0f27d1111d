#include "keys/types.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "keys/encode/batch.h"

namespace rowsort::keys {

// Each is defined in types/.
const Type& number_type();
const Type& date_type();
const Type& time_type();
const Type& duration_type();
const Type& size_type();
const Type& ip_type();
const Type& version_type();
const Type& month_type();
const Type& weekday_type();
const Type& text_type();
const Type& alpha_type();
const Type& bytes_type();
const Type& nocase_type();
const Type& natural_type();
const Type& locale_type();
const Type& order_type();
const Type& chrom_type();

// The types that can be inferred come first.
std::span<const Type* const> all_types() {
  static const std::array kTable = {
      &number_type(), &date_type(),    &time_type(),   &duration_type(), &size_type(),
      &ip_type(),     &version_type(), &month_type(),  &weekday_type(),  &text_type(),
      &alpha_type(),  &bytes_type(),   &nocase_type(), &natural_type(),  &locale_type(),
      &order_type(),  &chrom_type()};
  return kTable;
}

std::span<const Type* const> inferable_types() {
  static const std::span<const Type* const> kInferable(
      all_types().begin(), std::find_if(all_types().begin(), all_types().end(),
                                        [](const Type* type) { return !type->inferable(); }));
  return kInferable;
}

const Type* find_type(std::string_view name) {
  for (const Type* type : all_types()) {
    if (equal_without_case(type->facts().name, name)) return type;
  }
  return nullptr;
}

const Type& type_named(std::string_view name) {
  const Type* type = find_type(name);
  if (type == nullptr) fail(kUsage, "there is no key type {}.", in_quotes(name));
  return *type;
}

void Parser::encode(Batch& batch) { batch.encode_plainly(); }

void Type::prepare(TypeSpec& spec) const {
  if (!spec.argument.empty()) fail(kUsage, "the type {} takes nothing in brackets.", facts_.name);
}

bool Type::choose_argument(TypeSpec& spec, std::initializer_list<std::string_view> choices) {
  for (const std::string_view choice : choices) {
    if (!equal_without_case(spec.argument, choice)) continue;
    spec.argument = choice;
    return true;
  }
  return false;
}

}  // namespace rowsort::keys

#include "keys/types.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "base/fail.h"
#include "base/text.h"

namespace rowsort::keys {

// Each is defined in the file of its name in types/, but month and weekday share named.cc.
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

Clue first_clue(std::size_t index) {
  static const auto kFirst = [] {
    std::array<Clue, kMaxInferredTypes + 1> first{CommonClue::kCount};
    for (std::size_t i = 0; i < inferable_types().size(); ++i) {
      first.at(i + 1) = first[i] + inferable_types()[i]->facts().clues;
      assert(first[i + 1] <= kMaxClues);
    }
    return first;
  }();
  return kFirst[index];
}

Clue first_clue(const Type& type) {
  const auto types = inferable_types();
  return first_clue(static_cast<std::size_t>(std::ranges::find(types, &type) - types.begin()));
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

}  // namespace rowsort::keys

#include "detect/evidence.h"

#include <algorithm>
#include <array>

namespace rowsort::detection {
namespace {

using format::Evidence;

template <auto Member>
std::uint64_t value_of(const Evidence& evidence) {
  return static_cast<std::uint64_t>(evidence.*Member);
}

std::uint64_t earliness(const Evidence& evidence) { return ~evidence.first_row; }

struct Field {
  std::uint64_t (*value)(const Evidence&);  // more is better
  std::string_view lack;
  std::string_view sign{};  // unless it only breaks ties, or the head says it better
};

// The first in which two readings differ decides.
constexpr auto kFields = std::to_array<Field>({
    {value_of<&Evidence::signature>, "has no signature as strong",
     "it has that format's signature"},
    {value_of<&Evidence::has_keys>, "lacks the keys"},
    {value_of<&Evidence::is_one_value>, "would cut a value in parts",
     "its lines start with one value"},
    {value_of<&Evidence::has_header>, "has less sign of a header"},
    {value_of<&Evidence::has_name>, "does not suit the file's name", "the file's name suits it"},
    {value_of<&Evidence::is_even>, "has no even columns", "its rows have one width"},
    {value_of<&Evidence::has_delimiter>, "has no delimiter", "a delimiter divides them"},
    {value_of<&Evidence::needs_alignment>, "would misread a cell",
     "cells hold blanks or are empty"},
    {earliness, "starts further down"},
    {value_of<&Evidence::even_rows>, "gives fewer rows one width"},
    {value_of<&Evidence::has_tabs>, "yields to tabs"},
    {value_of<&Evidence::typed_columns>, "has fewer columns of values"},
    {value_of<&Evidence::columns>, "has fewer columns"},
});

const Field* deciding_field(const Evidence& one, const Evidence& other) {
  const auto* const field = std::ranges::find_if(
      kFields, [&](const Field& each) { return each.value(one) != each.value(other); });
  return field == kFields.end() ? nullptr : field;
}

}  // namespace

bool outweighs(const Evidence& one, const Evidence& other) {
  const Field* const field = deciding_field(one, other);
  return field != nullptr && field->value(one) > field->value(other);
}

std::string describe(const Evidence& evidence) {
  std::string text;
  for (const Field& field : kFields) {
    if (field.sign.empty() || field.value(evidence) == 0) continue;
    text.append(text.empty() ? "" : "; ").append(field.sign);
  }
  return text;
}

std::string_view shortfall(const Evidence& winner, const Evidence& loser) {
  const Field* const field = deciding_field(winner, loser);
  return field != nullptr ? field->lack : "has no better evidence";
}

}  // namespace rowsort::detection

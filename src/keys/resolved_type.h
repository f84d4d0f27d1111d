// The outcome of inference for one key.
#pragma once

#include <string>

#include "base/fields.h"

namespace rowsort::keys {

// How a key's cells are read: its type, and what the column as a whole decided. Fields that do not
// apply to the type keep their defaults, so that equal readings compare equal.
struct ResolvedType {
  std::string type = "text";
  char decimal = '.';     // of a number, a size or a duration
  std::string unit{};     // the kind that every number has, such as "g" or "EUR"
  bool day_first = true;  // of a date such as 5/3/2024
  unsigned variant = 0;   // any other choice, numbered by the type
  bool ignores_case = false;

  bool operator==(const ResolvedType&) const = default;
  ROWSORT_FIELDS(type, decimal, unit, day_first, variant, ignores_case)
};

}  // namespace rowsort::keys

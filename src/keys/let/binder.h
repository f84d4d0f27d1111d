// From definitions to the terms and operands of a KeyPlan, and what those measure.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "keys/encode/row_encoder.h"
#include "keys/let/definitions.h"
#include "rowsort/options.h"

namespace rowsort::keys {

// The key that names the same column as a term.
inline Key key_for(const Term& column) {
  return {.column = column.text, .position = column.position};
}

// The table's column for a term, with the type that the format gives it. Throws if there is none.
using FindColumn = std::function<ColumnKey(const Term& column)>;

// On entry, the `term` of a key in `plan` is an index among the names of `definitions`. Adds the
// terms that those keys need, and a key for each operand. Every column is looked for, needed or
// not.
void bind_definitions(const Definitions& definitions, const FindColumn& find, KeyPlan& plan);

// What each amount measures, which shows only once the operands' types are certain.
// For each term that is an amount: "number", "duration" or "date". `stats` are the whole table's.
// Throws an Error that points at arithmetic with no meaning, such as a date times a date.
std::vector<std::string_view> find_measures(const KeyPlan& plan,
                                            std::span<const ColumnStats> stats);

}  // namespace rowsort::keys

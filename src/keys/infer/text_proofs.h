// Quick proofs that a cell which starts as a number does is text. Each may fail on a cell that is,
// which is then left to the parsers. Cells are padded, trimmed and undecoded.
#pragma once

#include <string_view>

#include "values/calendar_names.h"

namespace rowsort::keys {

// Such a cell fits no type, and is not value-like.
bool is_short_hash(std::string_view cell);
bool is_plain_telephone_number(std::string_view cell);
bool is_decomposed_korean(std::string_view cell);  // whose first byte also starts some digits

// A whole number and then a word that no type knows, as in 12 Mill Road or 12 W 42nd St. Such a
// cell is value-like, and fits no type unless it is a number with those words for its unit.
bool is_numbered_name(std::string_view cell, const values::NameFilter& names);

}  // namespace rowsort::keys

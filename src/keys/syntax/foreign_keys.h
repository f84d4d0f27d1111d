// Keys as other tools write them, such as points:desc and abs(x), put in rowsort's spelling. They
// are only ever advice: nothing is sorted by a guess.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace rowsort::keys {

// A sentence that says what to write for `keys`, if the one that starts at the offset `at` is
// another tool's way to sort by some of `names`. Otherwise empty.
std::string explain_foreign_key(std::string_view keys, std::size_t at,
                                std::span<const std::string> names);

// Whether `key` has punctuation that may be syntax, and that `name` lacks.
bool has_other_signs(std::string_view key, std::string_view name);

}  // namespace rowsort::keys

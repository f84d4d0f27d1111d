// JSON's strings and numbers as programs write them, which is more than the standard allows.
#pragma once

#include <string_view>

namespace rowsort::format {

// Also Python's NaN, Infinity and -Infinity.
bool is_json_number(std::string_view text);

// Writes the content of a string, given without its quotes, at `to`, and returns its end; or null
// for a bad escape. It is no longer than `text`. A lone surrogate, which simdjson refuses, becomes
// U+D7FF and three of its digits: valid, distinct, and in its place among the code points.
char* unescape_json(std::string_view text, char* to);

}  // namespace rowsort::format

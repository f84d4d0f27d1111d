// JSON's brackets, strings and numbers as programs write them, which is more than the standard
// allows.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/text.h"

namespace rowsort::format {

inline constexpr std::string_view kJsonSpaces = " \t\r\n";
constexpr bool is_json_space(char c) { return is_blank(c) || is_line_end(c); }

// Follows brackets and strings a byte at a time, without parsing. Only an escape branches.
struct JsonNesting {
  std::string_view text;
  std::size_t at = 0;  // may pass the end
  std::int64_t depth = 0;
  std::int64_t outside_string = -1;  // a mask

  [[nodiscard]] bool done() const { return at >= text.size(); }

  void step() {
    static constexpr auto kDepthChanges = [] {
      std::array<std::int8_t, 256> changes{};
      changes['{'] = changes['['] = 1;
      changes['}'] = changes[']'] = -1;
      return changes;
    }();
    const auto c = static_cast<unsigned char>(text[at++]);
    if (c == '\\') [[unlikely]] {
      ++at;
      return;
    }
    outside_string ^= -std::int64_t{c == '"'};
    depth += kDepthChanges[c] & outside_string;
  }

  // From an opening bracket to past its closing one, or to the end.
  void skip_value() {
    do step();
    while (depth > 0 && !done());
  }
};

// Also Python's NaN, Infinity and -Infinity.
bool is_json_number(std::string_view text);

// The cell for a token: a string's content, nothing for null, and any other scalar as it is
// written. It has null data if the token is no scalar, or has an escape.
inline std::string_view plain_json_cell(std::string_view token) {
  if (token.starts_with('"')) {
    token = token.substr(1, token.size() - 2);
    return token.find('\\') == std::string_view::npos ? token : std::string_view();
  }
  if (is_json_number(token) || token == "true" || token == "false") return token;
  return token == "null" ? token.substr(0, 0) : std::string_view();
}

// Writes the content of a string, given without its quotes, at `to`, and returns its end; or null
// for a bad escape. It is no longer than `text`. A lone surrogate, which simdjson refuses, becomes
// U+D7FF and three of its digits: valid, distinct, and in its place among the code points.
char* unescape_json(std::string_view text, char* to);

}  // namespace rowsort::format

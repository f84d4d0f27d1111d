// JSON's brackets, strings and numbers as programs write them, which is more than the standard
// allows.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"
#include "format/json/json_facts.h"
#include "values/swar.h"

namespace rowsort::format {

inline constexpr std::string_view kJsonSpaces = " \t\r\n";
constexpr bool is_json_space(char c) { return is_blank(c) || is_line_end(c); }

inline constexpr int kMaxJsonDepth = 1000;

// Of the value that starts so.
constexpr JsonKind json_kind(char first) {
  if (first == '{') return JsonKind::kObject;
  if (first == '[') return JsonKind::kArray;
  return first == 'n' ? JsonKind::kNone : JsonKind::kScalar;
}

// The first quote, backslash or control character in padded text, or `end`.
inline const char* find_string_stop(const char* at, const char* end) {
  const auto below = [](std::uint64_t word, std::uint8_t least) {
    return (word - swar::each_byte(least)) & ~word;
  };
  for (; at < end; at += sizeof(std::uint64_t)) {
    const auto word = load<std::uint64_t>(at);
    const std::uint64_t stops = (below(word ^ swar::each_byte('"'), 1) |
                                 below(word ^ swar::each_byte('\\'), 1) | below(word, ' ')) &
                                swar::kHighBits;
    if (stops != 0) return std::min(at + std::countr_zero(stops) / 8, end);
  }
  return end;
}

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

// A word is a scalar that is no string.
constexpr bool is_json_word_byte(char c) {
  return is_digit(c) || is_letter(c) || c == '.' || c == '-' || c == '+';
}
inline bool is_json_word(std::string_view text) {
  return is_json_number(text) || text == "true" || text == "false" || text == "null";
}

// As JavaScript writes one.
constexpr bool starts_comment(std::string_view text) {
  return text.starts_with("//") || text.starts_with("/*");
}

// For messages, with advice and no last full stop.
std::string unexpected_json(std::string_view expected, std::string_view found);
inline constexpr std::string_view kMoreAfterJson =
    "more follows the end of the JSON document. To sort several values, write one object a line, "
    "as jq -c . does, or one array, as jq -s . does";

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

#include "format/json/syntax.h"

#include <fmt/format.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

#include "values/cursor.h"

namespace rowsort::format {
namespace {

// The unit that `text` starts with, if it starts as \u00e9 does.
std::optional<std::uint16_t> escaped_unit(std::string_view text) {
  std::uint16_t unit = 0;
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  const char* const end = text.data() + 6;
  return std::from_chars(text.data() + 2, end, unit, 16).ptr == end ? std::optional(unit)
                                                                    : std::nullopt;
}

char* put_code_point(std::uint32_t code, char* to) {
  std::size_t size = 0;
  U8_APPEND_UNSAFE(to, size, code);
  return to + size;
}

}  // namespace

bool is_json_number(std::string_view text) {
  Cursor at(text);
  at.take('-');
  if (!at.take('0') && at.take_digits().empty())
    return at.rest() == "NaN" || at.rest() == "Infinity";
  if (at.take('.') && at.take_digits().empty()) return false;
  if (!at.take('e') && !at.take('E')) return at.done();
  at.take_sign();
  return is_digits(at.rest());
}

std::string unexpected_json(std::string_view expected, std::string_view found) {
  if (starts_comment(found)) {
    return fmt::format("JSON has no comments, and {} could not move with its row. Take it out",
                       in_quotes(found));
  }
  return fmt::format("{} should come here, not {}. Mend the JSON", expected, in_quotes(found));
}

char* unescape_json(std::string_view text, char* to) {
  constexpr std::string_view kEscapes = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  for (std::size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\')) {
    to += text.copy(to, at);
    text.remove_prefix(at);
    const std::optional<std::uint16_t> unit = escaped_unit(text);
    if (!unit) {
      const std::size_t kind = text.size() > 1 ? kEscapes.find(text[1]) : std::string_view::npos;
      if (kind == std::string_view::npos) return nullptr;
      *to++ = kMeanings[kind];
      text.remove_prefix(2);
      continue;
    }
    const std::string_view digits = text.substr(3, 3);
    text.remove_prefix(6);
    if (const auto next = escaped_unit(text); U16_IS_LEAD(*unit) && next && U16_IS_TRAIL(*next)) {
      to = put_code_point(U16_GET_SUPPLEMENTARY(*unit, *next), to);
      text.remove_prefix(6);
    } else if (U16_IS_SURROGATE(*unit)) {
      to = std::ranges::transform(digits, put_code_point(0xD7FF, to), to_lower).out;
    } else {
      to = put_code_point(*unit, to);
    }
  }
  return to + text.copy(to, text.size());
}

}  // namespace rowsort::format

#include "base/text.h"

#include <fmt/format.h>
#include <simdjson.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <array>
#include <cstdint>

namespace rowsort {
namespace {

// Removes one character from `text`. Returns its code point, or a negative number if the first
// byte starts none; only that byte is then removed.
UChar32 take_character(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto size = static_cast<std::int32_t>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  std::int32_t used = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, used, size, code);
  text.remove_prefix(code < 0 ? 1 : static_cast<std::size_t>(used));
  return code;
}

// C1 controls, line separators and direction overrides all change what a terminal shows.
bool disturbs_terminal(UChar32 code) {
  return (code >= 0x80 && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

void move_printable(std::string_view& text, std::string& out) {
  const std::string_view before = text;
  const UChar32 code = take_character(text);
  if (code == '\n') {
    out += "\\n";
  } else if (code == '\r') {
    out += "\\r";
  } else if (code == '\t') {
    out += "\\t";
  } else if (code < ' ' || code == 0x7F) {
    out += fmt::format("\\x{:02x}", static_cast<unsigned char>(before[0]));
  } else if (disturbs_terminal(code)) {
    out += fmt::format("\\u{:04x}", code);
  } else {
    out += before.substr(0, before.size() - text.size());
  }
}

std::size_t character_width(UChar32 code) {
  constexpr UChar32 kFirstCombiningMark = 0x300;
  if (code < kFirstCombiningMark) return 1;
  const auto type = u_charType(code);
  if (type == U_NON_SPACING_MARK || type == U_ENCLOSING_MARK || type == U_FORMAT_CHAR) return 0;
  const int syllable_part = u_getIntPropertyValue(code, UCHAR_HANGUL_SYLLABLE_TYPE);
  if (syllable_part == U_HST_VOWEL_JAMO || syllable_part == U_HST_TRAILING_JAMO) return 0;
  const int breadth = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return breadth == U_EA_WIDE || breadth == U_EA_FULLWIDTH ? 2 : 1;
}

}  // namespace

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

void replace_stray_bytes(std::string& text, char with) {
  for (std::string_view rest = text; !rest.empty();) {
    if (take_character(rest) < 0) text[text.size() - rest.size() - 1] = with;
  }
}

void split_at_blanks(std::string_view text, std::vector<std::string_view>& words) {
  words.clear();
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.push_back(first_word(text));
  }
}

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) move_printable(text, out);
  return out;
}

std::string in_quotes(std::string_view text) {
  constexpr int kMaxCharacters = 60;
  std::string out = "\"";
  for (int i = 0; i < kMaxCharacters && !text.empty(); ++i) move_printable(text, out);
  return out + (text.empty() ? "\"" : "...\"");
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return is_digit(c) || is_letter(c) || !is_ascii(c) ||
           std::string_view("%+,-./:@_").find(c) != std::string_view::npos;
  };
  std::string word;
  if (printable(text) != text) {
    for (const char c : text) {
      const auto byte = static_cast<unsigned char>(c);
      word += is_plain(c) && is_ascii(c) ? std::string{c} : fmt::format("\\x{:02x}", byte);
    }
    return "$'" + word + "'";
  }
  if (!text.empty() && text[0] != '%' && std::ranges::all_of(text, is_plain))
    return std::string(text);
  // In fish a backslash escapes inside quotes too, so it stands outside them.
  for (const char c : text)
    word += c == '\'' || c == '\\' ? fmt::format("'\\{}'", c) : std::string{c};
  return "'" + word + "'";
}

std::string with_commas(std::uint64_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string byte_size(std::uint64_t bytes) {
  constexpr std::array kUnits = {"KiB", "MiB", "GiB", "TiB"};
  if (bytes < 1024) return counted(bytes, "byte");
  double size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; size >= 1024 && unit + 1 < kUnits.size(); ++unit) size /= 1024;
  std::string number = fmt::format("{:.1f}", size);
  if (number.ends_with(".0")) number.resize(number.size() - 2);
  return number + " " + kUnits[unit];
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += character_width(take_character(text));
  return width;
}

}  // namespace rowsort

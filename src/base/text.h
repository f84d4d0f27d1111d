// Small ASCII helpers, and users' text made safe for messages.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rowsort {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
constexpr bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_small(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
// ASCII, and neither a letter nor a digit. Names may match without these.
constexpr bool is_name_filler(char c) { return is_ascii(c) && !is_letter(c) && !is_digit(c); }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr char to_lower(char c) { return is_capital(c) ? static_cast<char>(c + 32) : c; }

constexpr bool is_digits(std::string_view text) {
  return !text.empty() && std::all_of(text.begin(), text.end(), is_digit);
}

// With no branch, so that it is vectorized.
constexpr bool is_all_ascii(std::string_view text) {
  char bits = 0;
  for (const char c : text) bits = static_cast<char>(bits | c);
  return is_ascii(bits);
}

inline constexpr std::string_view kUtf8Bom = "\xEF\xBB\xBF";

// Files that were joined may each have had one.
constexpr std::string_view without_bom(std::string_view text) {
  return text.substr(text.starts_with(kUtf8Bom) ? kUtf8Bom.size() : 0);
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view first_word(std::string_view text) {
  text = trim(text);
  return {text.begin(), std::ranges::find_if(text, is_blank)};
}

// Replaces `words` with what lies between the blanks of `text`.
void split_at_blanks(std::string_view text, std::vector<std::string_view>& words);

constexpr bool equal_without_case(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (to_lower(a[i]) != to_lower(b[i])) return false;
  }
  return true;
}

bool is_utf8(std::string_view text);

// Overwrites each byte that is part of no UTF-8 character.
void replace_stray_bytes(std::string& text, char with);

// Valid UTF-8 on one line: control characters and stray bytes are escaped.
std::string printable(std::string_view text);

// printable(), in double quotes, and cut if it is long.
std::string in_quotes(std::string_view text);

// `text` as one word of a command, in which a shell runs and expands nothing. All advice that holds
// users' text goes through it.
std::string shell_word(std::string_view text);

// "1 row", "12,000 rows".
std::string counted(std::uint64_t count, std::string_view noun);

// "12,000".
std::string with_commas(std::uint64_t count);

// "512 bytes", "4 MiB", "1.5 GiB".
std::string byte_size(std::uint64_t bytes);

// The columns that UTF-8 text takes on a terminal: 2 for a wide character, 0 for a combining or
// invisible one, and 1 for any other and for each stray byte.
std::size_t display_width(std::string_view text);

}  // namespace rowsort

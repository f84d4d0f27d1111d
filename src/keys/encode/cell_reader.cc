#include "keys/encode/cell_reader.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace rowsort::keys {
namespace {

constexpr auto kMissingWords = std::to_array<std::string_view>(
    {"NA",        "N/A",    "NaN",       "null",          "none",    "nil",
     "\\N",       "#N/A",   "#DIV/0!",   "#VALUE!",       "#REF!",   "#NAME?",
     "#NUM!",     "#NULL!", "#SPILL!",   "#CALC!",        "#FIELD!", "#BLOCKED!",
     "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#GETTING_DATA", "#ERROR!"});

constexpr auto kReaderPrefixes = std::to_array<PrefixPattern>({
    {"n", "a/uoi"},
    {"\\#-.?*<\xE2"},
    {"=", "\""},
    {"'", "0123456789+-.$"},
    {"\xD8\xD9\xDB\xDF\xE0\xE1\xEA\xEF\xF0"},
});

// The digit or the mark in a number that a character stands for, or zero.
char in_ascii(UChar32 code) {
  if (code == 0x066B) return '.';  // the Arabic decimal and thousands marks, and percent sign
  if (code == 0x066C) return ',';
  if (code == 0x066A) return '%';
  if (code >= 0xFF05 && code <= 0xFF1A) return static_cast<char>(code - 0xFEE0);  // full width
  const std::int32_t digit = code < 0x0660 ? -1 : u_charDigitValue(code);
  return digit < 0 ? '\0' : static_cast<char>('0' + digit);
}

bool is_direction_mark(UChar32 code) { return code == 0x200E || code == 0x200F || code == 0x061C; }

bool is_filler(std::string_view cell) {
  Cursor at(cell);
  while (at.take('-') || at.take('.') || at.take('?') || at.take('*') || at.take("–") ||
         at.take("—")) {
  }
  return at.done();
}

bool is_missing_word(std::string_view cell) {
  if (cell.size() > 2 && cell.front() == '<' && cell.back() == '>') {
    cell = cell.substr(1, cell.size() - 2);  // as kubectl, Go and pandas write them
    if (equal_without_case(cell, "unknown")) return true;
  }
  const char first = to_lower(cell.front());
  if (first != 'n' && first != '#' && first != '\\') return !is_letter(first) && is_filler(cell);
  if (first == '#' && is_digit(Cursor(cell).peek(1))) return false;
  return std::any_of(kMissingWords.begin(), kMissingWords.end(),
                     [&](std::string_view word) { return equal_without_case(cell, word); });
}

}  // namespace

CellReader::CellReader(const CellRules& rules) : rules_(rules), decoder_(rules.encoding) {
  if (rules.nothing_is_missing) return;
  for (const std::string& spelling : rules.missing) named_sizes_ |= size_bit(trim(spelling));
}

bool CellReader::is_listed(std::string_view cell) const {
  return std::any_of(rules_.missing.begin(), rules_.missing.end(),
                     [&](const std::string& spelling) { return trim(spelling) == cell; });
}

bool CellReader::is_missing_unless_digit(std::string_view cell) const {
  if (rules_.nothing_is_missing) return false;
  return is_missing_text(cell) || is_missing_word(cell);
}

std::string_view CellReader::unwrapped(std::string_view cell) {
  if (cell.size() > 3 && cell.starts_with("=\"") && cell.ends_with('"')) {
    return cell.substr(2, cell.size() - 3);
  }
  const bool guards_number = cell.size() > 1 && cell.front() == '\'' &&
                             std::string_view("0123456789+-.$").find(cell[1]) != std::string::npos;
  if (!guards_number) return cell;
  return cell.substr(1, cell.size() - (cell.ends_with('\'') ? 2 : 1));
}

std::string_view CellReader::with_ascii_digits(std::string_view cell) {
  // Latin, Greek and Cyrillic letters start below these bytes, and Han and kana between them.
  const auto may_change = [](char c) {
    const auto lead = static_cast<std::uint8_t>(c);
    return lead >= 0xD8 && (lead <= 0xE2 || lead >= 0xEA);
  };
  if (std::ranges::none_of(cell, may_change)) return cell;
  plain_.clear();
  char* const begin = plain_.room(cell.size());
  char* to = begin;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(cell.data());
  bool after_letter = false;
  for (std::size_t at = 0; at < cell.size();) {
    const std::size_t start = at;
    UChar32 code = 0;
    U8_NEXT_UNSAFE(bytes, at, code);
    after_letter = after_letter || is_letter(cell[start]);
    if (const char plain = in_ascii(code); plain != 0) {
      *to++ = plain;
    } else if (after_letter || !is_direction_mark(code)) {
      to = std::copy(&cell[start], cell.data() + at, to);
    }
  }
  plain_.end_at(to);
  return to == begin ? cell : plain_.view();
}

std::span<const PrefixPattern> CellReader::prefixes() { return kReaderPrefixes; }

}  // namespace rowsort::keys

#include "keys/cell_reader.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "keys/cursor.h"

namespace rowsort::keys {
namespace {

constexpr auto kMissingWords = std::to_array<std::string_view>(
    {"NA",        "N/A",    "NaN",       "null",          "none",    "nil",
     "\\N",       "#N/A",   "#DIV/0!",   "#VALUE!",       "#REF!",   "#NAME?",
     "#NUM!",     "#NULL!", "#SPILL!",   "#CALC!",        "#FIELD!", "#BLOCKED!",
     "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#GETTING_DATA", "#ERROR!"});

constexpr auto kMissingOpenings = std::to_array<Opening>({{"n", "a/uoi"}, {"\\#-.?*\xE2"}});

bool is_filler(std::string_view cell) {
  Cursor at(cell);
  while (at.take('-') || at.take('.') || at.take('?') || at.take('*') || at.take("–") ||
         at.take("—")) {
  }
  return at.done();
}

bool is_missing_word(std::string_view cell) {
  const char first = to_lower(cell.front());
  if (first != 'n' && first != '#' && first != '\\') return !is_digit(first) && is_filler(cell);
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

bool CellReader::is_missing_value(std::string_view cell) const {
  if (rules_.nothing_is_missing) return false;
  return is_missing_text(cell) || is_missing_word(cell);
}

std::span<const Opening> CellReader::missing_word_openings() { return kMissingOpenings; }

}  // namespace rowsort::keys

// The names of months and weekdays, in any case. English is built in. The other languages are read
// from ICU when a word first looks like one of theirs.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/bytes.h"
#include "values/cursor.h"

namespace rowsort::values {

struct CalendarName {
  unsigned number = 0;          // from 1 for January or Monday; 0 if the word is no name
  std::uint32_t languages = 0;  // a bit for each of name_languages() that has it; 0 for English
  // "So" is Sunday in German, but Saturday in Czech. No month has two meanings.
  unsigned other_number = 0;
  std::uint32_t other_languages = 0;

  // Zero if the language, an index, does not have it. Each has the English names.
  [[nodiscard]] unsigned number_in(unsigned language) const {
    if ((other_languages >> language & 1) != 0) return other_number;
    return languages == 0 || (languages >> language & 1) != 0 ? number : 0;
  }
};

// The word has no dot at its end.
CalendarName month_named(std::string_view word);
CalendarName weekday_named(std::string_view word);
unsigned english_month(std::string_view word);
unsigned english_weekday(std::string_view word);

// As ICU names them.
std::span<const char* const> name_languages();

// Takes the letters, of any script, that might make a name.
std::string_view take_name(Cursor& at);

// Rules out most cells that do not start with a name, at the cost of one look-up.
class NameFilter {
 public:
  NameFilter();

  // The cell is padded, and in UTF-8 if `utf8` and it is valid.
  [[nodiscard]] bool passes(std::string_view cell, bool utf8) const {
    const auto start = load<std::uint32_t>(cell.data());
    if ((start & 0x808080) != 0) [[unlikely]] {
      return passes_beyond_ascii(cell, utf8);
    }
    const unsigned code = code_of(static_cast<char>(start), static_cast<char>(start >> 8),
                                  cell.size() > 2 ? static_cast<char>(start >> 16) : 0);
    return (starts_[code / 64] >> (code % 64) & 1) != 0;
  }

 private:
  [[nodiscard]] unsigned code_of(char first, char second, char third) const {
    const auto letter = [&](char c) -> unsigned { return letters_[static_cast<std::uint8_t>(c)]; };
    return letter(first) << 10 | letter(second) << 5 | letter(third);
  }
  [[nodiscard]] bool passes_beyond_ascii(std::string_view cell, bool utf8) const;

  std::array<std::uint8_t, 256> letters_{};  // from 1 for a, and 0 for what is no letter
  std::array<std::uint64_t, 512> starts_{};
};

}  // namespace rowsort::values

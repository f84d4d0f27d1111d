// What an input's first rows say for a delimiter.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "format/delimited/first_rows.h"
#include "format/delimited/reading.h"

namespace rowsort::format {

inline constexpr std::string_view kUsualDelimiters = "\t,;|";

// Those that occur near the start, outside colour codes; or all, if its first row is too long.
std::string delimiters_in(const Extent& input);

bool starts_with_any(const Extent& input, std::string_view characters);

// Titles and notes, which it does not divide, count against it only in the first.
struct Votes {
  bool divides_most = false;
  bool is_mostly_even = false;  // it divides nearly every row, or gives two in three one width
  bool is_even = false;         // it gives nine in ten one width
  std::size_t even_rows = 0;
};

Votes count_votes(const Outline& outline, const Extent& input, const Hints& hints);

// Those that divide most of an input's first rows.
std::string find_delimiters(const Extent& input, const Hints& hints);

// A comma is, if a blank follows it or brackets enclose it. So are tabs that only pad.
bool is_punctuation(const Dialect& dialect, const FirstRows& rows);

// A delimiter that occurs inside another's quoted cells leaves their quotes out of place.
void drop_those_inside_quotes(std::vector<Reading>& readings, const Extent& input,
                              const Hints& hints);

}  // namespace rowsort::format

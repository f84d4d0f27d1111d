// A table's first rows under one delimiter, with the quoting and the line ends that suit them, and
// what they say for that delimiter.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/delimited/first_rows.h"
#include "format/delimited/header.h"
#include "format/hints.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {

inline constexpr char kBlanks = ' ';

struct Reading {
  Outline outline;
  std::optional<Header> header;  // as find_header() gives it
};

// `delimiter` may be kBlanks, or that of kLines.
Dialect usual_dialect(char delimiter, const Hints& hints);

// Reads at most `max_rows` rows, under `usual` unless only another way makes them well formed.
Reading read_rows(const Dialect& usual, const Extent& extent, const Hints& hints,
                  std::size_t max_rows);

// For TableFacts::quoting.
std::string needed_quoting(const Extent& extent, const Dialect& dialect);

// For an input after the first: the same delimiter, with its own quoting.
Dialect choose_later_dialect(const Extent& extent, const Hints& hints, const Dialect& first);

// Whether `\"` further down may yet turn out to be an escaped quote.
bool may_have_spark_escapes(const Dialect& dialect, const Hints& hints);

inline constexpr std::string_view kUsualDelimiters = "\t,;|";

// Those that occur near the start, outside colour codes; or all, if its first row is too long.
std::string delimiters_in(const Extent& input);

// Titles and notes, which it does not divide, count against it only in the first.
struct Votes {
  bool divides_most = false;
  bool is_mostly_even = false;  // it divides nearly every row, or gives two in three one width
  bool is_even = false;         // it gives nine in ten one width
  std::size_t even_rows = 0;
};

Votes count_votes(const Outline& outline, const Extent& input, const Hints& hints);

// A comma is, if a blank follows it or brackets enclose it. So are tabs that only pad.
bool is_punctuation(const FirstRows& rows);

// A delimiter that occurs inside another's quoted cells leaves their quotes out of place.
void drop_those_inside_quotes(std::vector<Reading>& readings, const Extent& input,
                              const Hints& hints);

}  // namespace rowsort::format

// A table's first rows under one delimiter, with the quoting and the line ends that suit them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "format/delimited/header.h"
#include "format/hints.h"
#include "format/text/outline.h"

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

// For Head::quoting.
std::string needed_quoting(const Extent& extent, const Dialect& dialect);

// For an input after the first: the same delimiter, with its own quoting.
Dialect choose_later_dialect(const Extent& extent, const Hints& hints, const Dialect& first);

// Whether `\"` further down may yet turn out to be an escaped quote.
bool may_have_spark_escapes(const Dialect& dialect, const Hints& hints);

// How the quotes of the first rows lie. It counts cells.
struct QuoteCensus {
  std::size_t well_formed = 0;
  std::size_t run_on = 0;     // they go on after their closing quote
  std::size_t misplaced = 0;  // those, and the cells that hold a quote but do not open with one
  std::array<bool, 256> enclose{};  // the bytes that the well-formed ones hold
};

QuoteCensus count_quotes(const Outline& outline, const Extent& input, std::uint64_t row_limit);

}  // namespace rowsort::format

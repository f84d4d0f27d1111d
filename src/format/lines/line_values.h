// Values that blanks or commas would cut in parts: 1.5 GiB, 5 Mar 2024, $1,200.00.
#pragma once

#include "format/delimited/first_rows.h"
#include "format/head.h"

namespace rowsort::format {

// As uniq -c and wc print a count, and du a size.
bool start_with_counts(const FirstRows& lines);

// Each starts as "(1) Scope" does, with what would pass for an accountant's negative number.
bool are_numbered_in_brackets(const FirstRows& lines);

// `lines` are read as one column. The first may be a header.
bool are_single_values(const FirstRows& lines);

// How many words make the one value that starts each line, or 0 if not several do.
std::size_t count_leading_words(const FirstRows& lines, const Hints& hints);

// The end of the first `count` words of `line`.
std::size_t end_of_words(std::string_view line, std::size_t count);

// Warns if two columns of digits are as likely numbers with a decimal comma, in another order.
void doubt_decimal_commas(const Extent& input, const Hints& hints, Head& table);

}  // namespace rowsort::format

// Tells whether a row holds totals: by its label, or by its numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "format/text/row_cursor.h"

namespace rowsort::format {

// `label` is the row's first filled cell, in UTF-8. It is just a total's word, such as Subtotal.
bool is_total_label(std::string_view label);

// It has such a word among others, as both "Sales total" and "Colgate Total" do.
bool has_total_word(std::string_view label);

// Max, Median and the like. Alone, such a label may well be a name.
bool names_statistic(std::string_view label);

// VAT, Amount due and the like, which are no data if they follow a total.
bool names_charge(std::string_view label);

// Whether the first row of `rows` is labelled as a total, and those just below it leave that
// possible.
bool starts_with_total(const Dialect& dialect, const Extent& rows, std::uint64_t row_limit);

// Two of these make a row a total.
struct TotalSigns {
  bool has_word = false;
  bool has_blanks = false;  // where the rows above are filled
  bool has_sum = false;
  bool is_average = false;  // it has such a word and a column's mean, which are two

  [[nodiscard]] bool suffice() const {
    return is_average || int{has_word} + int{has_blanks} + int{has_sum} >= 2;
  }
};

// Those of the last row of `rows`. `tail` starts a row near the end. The rest is read only if a sum
// would decide, and those rows leave one possible.
TotalSigns find_total_signs(const Dialect& dialect, const Extent& rows, std::uint64_t tail,
                            std::uint64_t row_limit, unsigned threads);

// Where the first total starts among the first rows, each judged by the run of rows above it.
std::optional<std::uint64_t> find_subtotal(const Dialect& dialect, const Extent& rows,
                                           std::uint64_t row_limit);

}  // namespace rowsort::format

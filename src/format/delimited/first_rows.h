// Compares a row near the top with the cells below it, to tell a header from data, and a table from
// a list of values that blanks or commas would cut in parts: 1.5 GiB, 5 Mar 2024, $1,200.00.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "format/head.h"
#include "format/hints.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {

// The first of some rows, and a few dozen of those below it, without their colours. It is empty if
// none can be read.
class FirstRows {
 public:
  // The columns below start at `below`, or else right after the first row.
  FirstRows(const Dialect& dialect, const Extent& rows, const Hints& hints,
            std::optional<std::uint64_t> below = std::nullopt);

  [[nodiscard]] const Dialect& dialect() const { return dialect_; }
  [[nodiscard]] const Hints& hints() const { return hints_; }
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::uint64_t end() const { return end_; }
  [[nodiscard]] std::span<const std::string> cells() const { return cells_; }
  [[nodiscard]] std::span<const std::string> lines_below() const { return lines_below_; }
  [[nodiscard]] bool has_children() const { return has_children_; }
  // In a row below, two or more cells are filled.
  [[nodiscard]] bool has_columns() const { return has_columns_; }

  [[nodiscard]] Fit fit(std::size_t column) const;
  // How many of its cells fit so.
  [[nodiscard]] std::size_t count(Fit::Kind kind) const;
  [[nodiscard]] std::size_t typed_columns() const { return cells_.size() - count(Fit::kUntyped); }
  [[nodiscard]] bool has_misfit() const { return count(Fit::kMisfit) > 0; }
  // Cells that could be names, each above a column of nothing but values.
  [[nodiscard]] std::size_t lone_misfits() const;
  // Its values could be the columns' labels: years above other numbers, or 0, 1, 2.
  [[nodiscard]] bool has_labels() const;
  // A cell is like those below it, by its value or its shape, and no more values are unlike them.
  [[nodiscard]] bool has_like_cell() const;
  // Its first cell is a value like those below, as a line of du's is, and one other at most
  // misfits.
  [[nodiscard]] bool starts_as_data() const;
  // No word of it misfits, and it is like the rows below: by its values, or else by a cell's shape.
  [[nodiscard]] bool is_data() const;
  // A cell comes again in its column.
  [[nodiscard]] bool has_repeated_cell() const;
  // It holds units or sub-headings.
  [[nodiscard]] bool is_sub_heading() const;

 private:
  // It fills only its first cell, with more words than any below.
  [[nodiscard]] bool is_wordy_title() const;
  [[nodiscard]] bool is_misspelt_value(std::size_t column) const;
  [[nodiscard]] bool is_like_those_below(std::size_t column) const;

  Dialect dialect_;
  const Hints& hints_;
  std::string text_;
  std::uint64_t end_ = 0;
  bool has_children_ = false;
  bool has_columns_ = false;
  std::vector<std::string> cells_;
  std::vector<std::vector<std::string>> columns_;
  std::vector<std::string> lines_below_;
  mutable std::vector<std::optional<Fit>> fits_;
};

// As uniq -c and wc print a count, and du a size.
bool start_with_counts(const FirstRows& lines);

// Each starts as "(1) Scope" does, with what would pass for an accountant's negative number.
bool are_numbered_in_brackets(const FirstRows& lines);

// `lines` are read as one column. The first may be a header.
bool are_single_values(const FirstRows& lines);

// Warns if two columns of digits are as likely numbers with a decimal comma, in another order.
void doubt_decimal_commas(const Extent& input, const Hints& hints, Head& table);

}  // namespace rowsort::format

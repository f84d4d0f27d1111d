// Makes one table of inputs whose columns, dialects or encodings differ.
#pragma once

#include <optional>
#include <string>

#include "format/format.h"

namespace rowsort::format {

// Rows that are wider than their header have columns with no name.
std::size_t own_columns(const Head& head);

// See Format::find_unlike_rows().
std::optional<LaterRows> find_unlike_table(const Extent& input, const Hints& hints,
                                           const Head& first, const std::string& first_name,
                                           const Detect& detect);

// See Format::find_style().
Style find_table_style(const Head& head, const Extent& rows, const Hints& hints);

// See Format::unite(). Where any input must be rewritten, each gets a Rewriting.
std::optional<UnitedHeads> unite_tables(const Margins& margins, const Hints& hints);

// Throws if an input lacks that column of the table.
void require_in_every_input(const Head& table, std::size_t column);

// Names the columns that are left empty, or is empty itself.
std::string describe_gaps(const Head& table);

}  // namespace rowsort::format

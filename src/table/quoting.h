#pragma once

#include <string_view>

#include "table/dialect.h"
#include "table/scanner.h"

namespace rowsort::table {

// A cell's content: a part of `cell` if that will do, or else a copy made at `scratch`, which is
// moved past it. The copy is no longer than the cell.
std::string_view unquote(const Dialect& dialect, std::string_view cell, char*& scratch);

// Whether a cell has more than blanks after its closing quote, or holds both a tab and a line end.
bool has_ill_formed_quotes(const Dialect& dialect, const RowBatch& batch);

// Whether a cell that does not start with a quote holds one.
bool has_stray_quotes(const Dialect& dialect, const RowBatch& batch);

}  // namespace rowsort::table

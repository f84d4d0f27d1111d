// Sorts the rows of a time window from archives, which are read as they are unpacked and not
// stored.
#pragma once

#include <optional>

#include "table/table.h"
#include "table/text_writer.h"

namespace rowsort::table {

// The inputs come from io::open_streams(), and must take turns. Nothing, with nothing written,
// unless their first rows show how all are read; sort() then has the answer.
std::optional<Report> sort_window(const Table& table, TableTarget& target);

}  // namespace rowsort::table

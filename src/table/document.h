// A document of several tables. Each is worked on alone, and they are reported as one.
#pragma once

#include <functional>
#include <optional>

#include "format/hints.h"
#include "table/layout.h"
#include "table/table.h"

namespace rowsort::table {

// It returns nothing, and has written nothing, if a row contradicts the layout's format. `target`
// is null unless the table is to be sorted.
using TableWork = std::function<std::optional<Report>(const Table& table, const Layout& layout,
                                                      TableTarget* target)>;

// `first` is the layout of the first table. Nothing reaches `target`, which may be null, until all
// are sorted. A table in a row of another is only ordered, since that row must lose nothing.
Report work_on_document(const Table& document, const Layout& first, const format::Hints& hints,
                        const TableWork& work, TableTarget* target);

[[noreturn]] void refuse_changed(const Table& table);

}  // namespace rowsort::table

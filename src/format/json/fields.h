// Picks fields out of rows whose first cell is a JSON object, and adds fields to them.
#pragma once

#include "format/format.h"

namespace rowsort::format {

// Sets the head's names to the paths of the first rows, and its default keys to the fields of the
// very first.
void list_json_paths(const Format& format, const Extent& rows, std::uint64_t row_limit, Head& head);

// A wanted name is a path, in which a whole name comes before a nested one. A cell is a string's
// content, nothing for null, and any other value as it is written.
//
// `advice` ends the message about a row that is no object. If there is a `usual_gap`, a row in
// which anything else follows the object is an anomaly.
std::unique_ptr<CellCutter> make_field_cutter(std::vector<Wanted> wanted, std::string_view advice,
                                              std::string_view usual_gap = {});

// Appending throws for an object that has one of the names.
std::unique_ptr<CellAppender> make_field_appender(std::span<const std::string> names);

}  // namespace rowsort::format

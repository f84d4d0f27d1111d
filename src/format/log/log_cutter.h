// Cuts a log's cells: words by position, and the columns that have names.
#pragma once

#include <array>
#include <string_view>

#include "format/format.h"

namespace rowsort::format {

inline constexpr auto kLogColumns = std::to_array<std::string_view>({"time", "level", "message"});
inline constexpr auto kAccessColumns = std::to_array<std::string_view>(
    {"ip", "user", "method", "path", "status", "bytes", "referer", "agent"});

// A column with any other name is that of a pair or a path, and one with none is a word.
std::unique_ptr<CellCutter> make_log_cutter(const Head& head, std::vector<Wanted> wanted);

}  // namespace rowsort::format

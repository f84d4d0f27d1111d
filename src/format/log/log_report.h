// What there is to say of logs: their warnings, and how each was read.
#pragma once

#include <cstdint>
#include <string_view>

#include "format/format.h"

namespace rowsort::format {

inline constexpr std::string_view kUnreadAdvice = "To say how entries start, use --pattern.";

// `table` is the united head.
void describe_logs(const Head& table, const Findings& found);

// Reads every line, and throws as StampPlacer does.
InputReport explain_log(const Head& head, const Extent& rows, std::uint64_t row_limit);

}  // namespace rowsort::format

// Logs: an entry is a line with a stamp near its start, and the lines without one below it.
#pragma once

#include "format/format.h"

namespace rowsort::format {

std::optional<Head> detect_log(const Extent& input, const Hints& hints, std::size_t max_rows);
std::unique_ptr<const Format> open_log(Head head);

// Whether the options leave an input free to be a log or logfmt, if --format does not say.
bool may_be_log(const Hints& hints);

// For what is named as a log: warns if, with no option, it is read as words or lines.
void doubt_log_without_stamps(const Extent& input, const Hints& hints, Head& winner);

}  // namespace rowsort::format

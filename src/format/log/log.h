// Logs: an entry is a line with a stamp near its start, and the lines without one below it.
#pragma once

#include "format/format.h"

namespace rowsort::format {

// Nothing if the input does not look like a log, unless that is insisted on.
std::optional<Head> read_log(const Extent& input, const Hints& hints, bool is_insisted);

// Whether the options leave an input free to be a log or logfmt, if --format does not say.
bool may_be_log(const Hints& hints);

}  // namespace rowsort::format

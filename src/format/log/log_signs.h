// Whether a sample is of a log, and not of a table or a list that has stamps in it.
#pragma once

#include <span>
#include <string>

#include "format/log/log_sample.h"

namespace rowsort::format {

// `columns` are the names that it would have as a log.
bool looks_like_log(const LogSample& sample, bool has_log_name,
                    std::span<const std::string> columns, const Hints& hints);

// Whether a sample with entries passes for a log beside another: it is no table or JSON array.
bool may_join_logs(const LogSample& sample);

// Whether the lines are a delimited table's, under a header.
bool has_delimited_header(const LogSample& sample);

// Works out LogSample::delimiter from the entries.
char usual_delimiter(const LogSample& sample);

// Whether the line with the stamp seems not to be its entry's first.
bool entries_start_above_stamps(const LogSample& sample);

}  // namespace rowsort::format

// Adds cells to the first lines of entries, each in the syntax of its line.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "format/appender.h"

namespace rowsort::format {

// Throws if a name cannot be a pair's.
std::unique_ptr<CellAppender> make_pair_appender(std::span<const std::string> names,
                                                 LineAppender::EndOfLine end_of_first_line);

// An object gets fields, a line of logfmt gets pairs, and any other line cells after a separator.
std::unique_ptr<CellAppender> make_log_appender(const Head& head,
                                                std::span<const std::string> names,
                                                const LineAppender::EndOfLine& end_of_first_line);

}  // namespace rowsort::format

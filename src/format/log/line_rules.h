// Learns how a log's lines are written from its first ones.
#pragma once

#include <span>
#include <string_view>

#include "format/log/log_line.h"

namespace rowsort::format {

// `format` is the one that the user insists on, or empty. The lines are as read_entry_line() wants.
LineRules learn_line_rules(std::span<const std::string_view> lines, std::string_view format);

// Whether a line would start an entry in any log of its syntax that has no prefix.
bool has_sure_stamp(std::string_view line);
bool has_sure_stamp_after_any_prefix(std::string_view line);
// False rules both out for most text, and is quick to tell.
bool may_have_stamp(std::string_view text);

}  // namespace rowsort::format

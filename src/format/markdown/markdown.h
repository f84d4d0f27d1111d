// Markdown: each table that has the keys is sorted alone, and all else stays.
#pragma once

#include "format/format.h"

namespace rowsort::format {

bool is_named_as_markdown(std::string_view file_name);
std::optional<Head> detect_markdown(const Extent& input, const Hints& hints, std::size_t max_rows);
std::unique_ptr<const Format> open_markdown(Head head);

}  // namespace rowsort::format

// The table of formats, and the choice among them.
#pragma once

#include "format/format.h"

namespace rowsort::format {

// `input` must not be empty. It looks at no more than `max_rows` rows.
Head detect(const Extent& input, const Hints& hints, std::size_t max_rows = kHeadRows);

std::unique_ptr<const Format> open_format(Head head);

// For a stream that starts so, before its format is known.
io::LineLimit::Leeway line_leeway(std::string_view start);

std::vector<std::string_view> format_names();

// Whether --delimiter, --quote and --escape apply. Throws if no format has that name.
bool takes_dialect(std::string_view name);

// Enough to tell formats apart, and cheap enough for thousands of inputs.
inline constexpr std::size_t kRowsCompared = 100;

}  // namespace rowsort::format

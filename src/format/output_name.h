// Whether an output's extension promises a format that is not written: rowsort converts nothing.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "rowsort/report.h"
#include "rowsort/streams.h"

namespace rowsort::format {

// These let `target` pass if it is no file, or a source has the same extension, since that is how
// its user names such text.

// Throws if the name is that of a binary format.
void refuse_binary_name(const Target& target, std::span<const Source> sources);
// A warning, if the name is that of another kind of text than `report` describes.
std::optional<std::string> text_name_warning(const Target& target, std::span<const Source> sources,
                                             const Report& report);

}  // namespace rowsort::format

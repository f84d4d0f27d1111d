// Whether an output's extension promises a format that is not written: rowsort converts nothing.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "format/head.h"
#include "io/compression/compression.h"
#include "rowsort/report.h"
#include "rowsort/streams.h"

namespace rowsort::format {

// These let `target` pass if it is no file, or a source has the same extension, since that is how
// its user names such text.

// Throws if the name is that of a binary format. While the input `may_be_parquet`, it waits if
// any name says so.
void refuse_binary_name(const Target& target, std::span<const Source> sources, bool may_be_parquet);
// For Parquet: throws if the name is that of any other format, or of an archive.
void refuse_other_name(const Target& target, std::span<const Source> sources);
// A warning, if the name is that of another kind of text than `report` describes.
std::optional<std::string> text_name_warning(const Target& target, std::span<const Source> sources,
                                             const Report& report);

bool has_parquet_extension(const std::string& name);

// For files that are stored as the input of that name is: its extension less a rotation's number,
// or else the format's usual one; and then that of its compression, which may be null.
std::string extension_for(const std::string& input, const io::Compression* compression,
                          const Head& head);

}  // namespace rowsort::format

// What can be known of the sources before any is opened: whether they can be read, or are written.
#pragma once

#include <sys/stat.h>

#include <span>

#include "rowsort/streams.h"

namespace rowsort::io {

// Throws if a source is a path that cannot be read, or if `target` is a descriptor that writes to
// one of them. `target` may be null.
void check_sources(std::span<const Source> sources, const Target* target);

// The first of `sources` that reads the regular file that `file` describes, or null.
const Source* source_reading(const struct stat& file, std::span<const Source> sources);

// Whether `target` is a file that one of the sources names too.
bool is_a_source(const Target& target, std::span<const Source> sources);

}  // namespace rowsort::io

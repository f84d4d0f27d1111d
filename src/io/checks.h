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

// The first of `sources` that is the regular file behind `target`, of whatever kind; or null.
const Source* source_written(const Target& target, std::span<const Source> sources);

// Whether it is the path of a folder, or of a link to one.
bool is_folder(const Source& source);

// Whether opening it a second time gives its bytes again: a buffer, or a regular file's path.
bool can_be_read_again(const Source& source);

}  // namespace rowsort::io

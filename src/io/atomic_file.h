#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "io/file_error.h"
#include "io/output.h"

namespace rowsort::io {

// An output that takes the place of `path`, a Destination's, all at once on commit(). Until then it
// has no name, or staging_path() if the file system needs it to have one.
std::unique_ptr<Output> open_atomic_file(const std::filesystem::path& path, FileLabel label,
                                         std::span<const Source> sources);

// The temporary name of an atomic file that this thread opens for `path`. No other process or
// thread uses it, so a signal handler may unlink it whether or not it exists.
std::filesystem::path staging_path(const std::filesystem::path& path);

}  // namespace rowsort::io

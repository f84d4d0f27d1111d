// All-or-nothing output to a regular file.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "io/os/descriptor.h"
#include "io/output/output.h"

namespace rowsort::io {

// An output that takes the place of `path`, a Destination's, all at once on commit(). Until then it
// has no name, or a hidden one if the file system needs it to have one.
std::unique_ptr<Output> open_atomic_file(const std::filesystem::path& path, FileLabel label,
                                         std::span<const Source> sources);

}  // namespace rowsort::io

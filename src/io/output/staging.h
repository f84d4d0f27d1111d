// The hidden name under which an output waits for its own.
#pragma once

#include <filesystem>

namespace rowsort::io {

// A name in `directory` that nothing else has. It does not create it.
std::filesystem::path new_staging_path(const std::filesystem::path& directory);

// Removes a file, or a folder of files, if it is there. It is safe in a signal handler.
void remove_staged(const char* path) noexcept;

// Removes what has the latest of those names, while another thread may still be writing it. For a
// program that is dying of a signal: it is safe in a handler, on any thread.
void remove_latest_staged() noexcept;

}  // namespace rowsort::io

// The files that a call takes one by one.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/monitor.h"
#include "rowsort/error.h"
#include "rowsort/streams.h"

namespace rowsort::api {

struct ListedFile {
  std::string name;
  const Source* stream = nullptr;  // if it is no path
  std::uint64_t size = 0;          // 0 if unknown
  std::optional<Error> fault{};    // why a folder, or something in it, could not be listed
};

struct FileList {
  std::vector<ListedFile> files;
  std::uint64_t bytes = 0;  // of memory, with the caller's own list
};

// The sources in order, with each folder's files in its place. A file that is named again, or
// through a symbolic link, comes once. Each hard link comes, since replacing one leaves the others
// as they were. It points into `sources`. Throws if it would take more than `memory`.
FileList list_files(std::span<const Source> sources, Monitor& monitor, std::uint64_t memory);

}  // namespace rowsort::api

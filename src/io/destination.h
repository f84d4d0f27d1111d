#pragma once

#include <filesystem>

#include "rowsort/streams.h"

namespace rowsort::io {

// What a file or descriptor Target comes to, once symbolic links are followed.
struct Destination {
  enum class Kind {
    kFile,        // a regular file, which need not exist yet
    kDevice,      // or a FIFO
    kDescriptor,  // also for /dev/stdout and /dev/fd/N, whose position and mode must hold
  };
  Kind kind;
  std::filesystem::path path{};  // absolute, and no link
  int descriptor = -1;
};

// Throws if the path cannot be followed, or is a directory.
Destination find_destination(const Target& target);

}  // namespace rowsort::io

// Where an output's name leads.
#pragma once

#include <filesystem>

#include "rowsort/streams.h"

namespace rowsort::io {

// What a file or descriptor Target comes to, once symbolic links are followed.
struct Destination {
  enum class Kind {
    kFile,        // a regular file, which need not exist yet
    kDevice,      // or a FIFO, or whatever another process has open as /proc/PID/fd/N
    kDescriptor,  // also for /dev/stdout and /dev/fd/N, whose position and mode must hold
  };
  Kind kind;
  std::filesystem::path path{};  // absolute; for a kFile, no link
  int descriptor = -1;
  bool appends = false;  // a kDevice that is a regular file, behind another process's descriptor
};

// Throws if the path cannot be followed, or is a directory.
Destination find_destination(const Target& target);

}  // namespace rowsort::io

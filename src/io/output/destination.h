// What an output's name says: where it leads, and whether it promises a format that is not written.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "rowsort/report.h"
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

// These let `target` pass if it is no file, or a source has the same extension, since that is how
// its user names such text.

// Throws if the name is that of a binary format.
void refuse_binary_name(const Target& target, std::span<const Source> sources);
// A warning, if the name is that of another kind of text than `report` describes.
std::optional<std::string> text_name_warning(const Target& target, std::span<const Source> sources,
                                             const Report& report);

}  // namespace rowsort::io

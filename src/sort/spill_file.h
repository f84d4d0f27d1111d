// The one temporary file that every level of buckets spills to.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "io/os/descriptor.h"

namespace rowsort::sorting {

// It is made when first needed, and its space is taken and given back as on a stack.
class SpillFile {
 public:
  explicit SpillFile(std::string directory) : directory_(std::move(directory)) {}

  // Returns the offset of `size` new bytes. One thread at a time.
  std::uint64_t take(std::uint64_t size) {
    if (!file_) file_.emplace(directory_);
    return std::exchange(end_, end_ + size);
  }
  // Gives back everything from `offset` on.
  void rewind(std::uint64_t offset) { end_ = offset; }

  // Only after take().
  io::TempFile& file() { return file_.value(); }  // NOLINT(bugprone-unchecked-optional-access)

 private:
  std::string directory_;
  std::optional<io::TempFile> file_;
  std::uint64_t end_ = 0;
};

}  // namespace rowsort::sorting

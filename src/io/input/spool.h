// Holds what cannot be read twice where it lies: pipes, archives and converted text.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <shared_mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "io/os/descriptor.h"

namespace rowsort::io {

// Seekable bytes that are appended once: in memory while they fit, and then all in a temporary
// file. One spool serves every input of a sort, so that they need one descriptor between them.
class Spool {
 public:
  Spool(std::uint64_t memory, std::string temp_dir)
      : memory_(memory), temp_dir_(std::move(temp_dir)) {}

  // Raises the memory that it may use. Only while all of its bytes are in memory.
  void allow(std::uint64_t memory) { memory_ = memory; }

  // One thread appends, while any may read what size() has counted.
  void append(std::string_view bytes);
  // Memory at the end to read into, which saves append()'s copy; then call extend(). It is empty
  // once the memory is used up.
  std::span<char> room();
  void extend(std::size_t size);
  // Fills all of `into`. Threads may read at once.
  void read_at(std::uint64_t offset, std::span<char> into) const;

  // Drops all the bytes, and frees their memory for good.
  void clear();

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::uint64_t resident_bytes() const;

 private:
  struct Block {
    std::uint64_t begin;
    Bytes bytes;
  };

  bool add_block();
  void move_to_file();

  std::uint64_t memory_;
  std::string temp_dir_;
  std::atomic<std::uint64_t> size_ = 0;
  mutable std::shared_mutex mutex_;  // for changing the next two while they are read
  std::vector<Block> blocks_;        // all but the last are full; none once there is a file
  std::optional<TempFile> file_;
};

}  // namespace rowsort::io

// Holds what cannot be read twice where it lies: pipes, archives and converted text.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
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

// Seekable bytes that are appended: in memory while they fit, and then all in a temporary
// file. One spool serves every input of a sort, so that they need one descriptor between them.
class Spool {
 public:
  struct Range {
    std::uint64_t begin = 0;
    std::size_t size = 0;
  };
  class Filler;
  struct Full {};

  Spool(std::uint64_t memory, std::string temp_dir)
      : memory_(memory), temp_dir_(std::move(temp_dir)) {}

  // Raises the memory that it may use. Only while all of its bytes are in memory.
  void allow(std::uint64_t memory) { memory_ = memory; }
  // While it is confined, it throws Full where it would move to a file.
  void confine(bool is_confined) { is_confined_ = is_confined; }

  // One thread appends, while any may read what size() has counted.
  void append(std::string_view bytes);
  // Overwrites, and appends what passes the end. `offset` must not, and no thread may be reading.
  void write_at(std::uint64_t offset, std::string_view bytes);
  // Memory at the end to read into, which saves append()'s copy; then call extend(). It is empty
  // once the memory is used up.
  std::span<char> room();
  void extend(std::size_t size);
  // Fills all of `into`. Threads may read at once.
  void read_at(std::uint64_t offset, std::span<char> into) const;

  // Frees what it can of `range`. Nothing before its end will be read again; the rest may be read
  // meanwhile.
  void discard(Range range);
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
  bool is_confined_ = false;
  std::string temp_dir_;
  std::atomic<std::uint64_t> size_ = 0;
  mutable std::shared_mutex mutex_;  // for changing the next two while they are read
  std::vector<Block> blocks_;        // all but the last are full; none once there is a file
  std::optional<TempFile> file_;
  std::mutex claiming_;        // lets one Filler at a time lengthen it
  std::shared_mutex filling_;  // keeps the blocks from moving to the file while Fillers write there
};

// One of several threads that add to a spool at once, while nothing else does. Each claims whole
// pages at the end and fills them alone, so what it adds is scattered.
class Spool::Filler {
 public:
  // Puts some bytes in `into`, and returns how many.
  using Read = std::function<std::size_t(std::span<char> into)>;

  Filler(Spool& spool, unsigned fillers) : spool_(spool), fillers_(fillers) {}

  // Calls `read` once, and returns where its bytes lie.
  Range add(const Read& read);

 private:
  void claim();

  Spool& spool_;
  unsigned fillers_;
  Range claimed_;           // and not yet filled
  char* memory_ = nullptr;  // where that is, until there is a file
  Bytes block_;             // on its way to the file
};

}  // namespace rowsort::io

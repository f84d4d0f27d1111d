// Segments on disk.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/tuning.h"
#include "io/os/descriptor.h"
#include "sort/segments.h"

namespace rowsort::sorting {

// The space that every level of buckets spills to, which is taken and given back as on a stack.
// The kernel lets one thread at a time write a file, so its stripes go round several temporary
// files, each made when first needed. Threads may use different ranges at once.
class SpillSpace {
 public:
  explicit SpillSpace(const Tuning& tuning)
      : directory_(tuning.temp_dir), stripe_(tuning.stripe_bytes), files_(tuning.spill_files) {}

  // Returns the offset of `size` new bytes. One thread at a time.
  std::uint64_t take(std::uint64_t size);
  // Gives back everything from `offset` on.
  void rewind(std::uint64_t offset) { end_ = offset; }

  [[nodiscard]] std::uint64_t stripe_bytes() const { return stripe_; }
  // Within one stripe.
  void write_at(std::uint64_t offset, std::string_view bytes);
  void read_at(std::uint64_t offset, std::span<char> into) const;
  // Frees the disk space of a range that will not be read again.
  void discard(std::uint64_t begin, std::uint64_t end);

 private:
  [[nodiscard]] std::size_t file_of(std::uint64_t offset) const {
    return offset / stripe_ % files_.size();
  }
  // How many of the bytes before `offset` lie in that file.
  [[nodiscard]] std::uint64_t place_in(std::size_t file, std::uint64_t offset) const;

  std::string directory_;
  std::uint64_t stripe_;
  std::vector<std::optional<io::TempFile>> files_;
  std::uint64_t end_ = 0;
};

// Many segments joined into one, so that its slices are worth a read each. Its table is spilled
// too, so that memory need not grow with the input.
class SpilledSegment {
 public:
  struct Range {
    std::uint64_t begin;
    std::uint64_t end;
  };

  // Takes its space. The buckets before `first` are left empty.
  SpilledSegment(SpillSpace& spill, std::span<const MemorySegment> segments, std::size_t first,
                 std::size_t buckets);

  // Then each stripe is written, from the same segments, by any thread. `scratch` is its own.
  [[nodiscard]] std::size_t stripes() const { return stripes_; }
  void write_stripe(std::size_t stripe, SpillSpace& spill, std::span<const MemorySegment> segments,
                    Bytes& scratch) const;
  // After that, the table may be left to be read back.
  void drop_table() { std::vector<std::uint64_t>().swap(table_); }

  [[nodiscard]] std::uint64_t begin() const { return begin_; }
  // Where a bucket's slice lies.
  [[nodiscard]] Range slice(const SpillSpace& spill, std::size_t bucket) const;

 private:
  std::uint64_t begin_;
  std::size_t stripes_;
  std::vector<std::uint64_t> table_;  // where each slice starts, and the last ends, past begin_
};

}  // namespace rowsort::sorting

// Eight bytes for each of some rows that are in order: a little of its key, and where it lies. That
// mostly tells where another row goes among them, with no need to read them again.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "sort/batch.h"

namespace rowsort::sorting {

class Landmarks {
 public:
  // Takes those of the `rows` that `ascending` lists, unless they lie too far apart.
  void take(const KeyedBatch& rows, std::span<const std::uint32_t> ascending);

  // For the row at `offset`, whose key is padded: the offset of the one that it goes above. That
  // is 0 if it goes above them all or below them all, or if they do not tell.
  [[nodiscard]] std::uint64_t anchor_of(std::string_view key, std::uint64_t offset) const;

 private:
  [[nodiscard]] std::uint64_t word_of(std::string_view key) const;

  std::string shared_;  // by all their keys
  std::uint64_t first_offset_ = 0;
  Buffer<std::uint64_t> marks_;  // the next key bytes, and then the offset past the first
};

}  // namespace rowsort::sorting

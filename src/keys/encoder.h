#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "io/buffer.h"
#include "keys/key.h"
#include "keys/reading.h"
#include "keys/tally.h"

namespace rowsort::keys {

// One key of a batch of rows. Cells are unquoted, trimmed unless reads_untrimmed(), not yet
// decoded, and padded; an absent cell is empty, and padded too.
struct Cells {
  std::span<const std::string_view> cells;
  // Cell i is in the row at `base + row_begins[i]`, which is how a tally records places.
  std::uint64_t base = 0;
  // Places rise along the batch. Without `row_begins`, each is `base`.
  const std::uint32_t* row_begins = nullptr;

  [[nodiscard]] std::uint64_t place(std::size_t index) const {
    return row_begins == nullptr ? base : base + row_begins[index];
  }
};

// The sortable bytes of a batch: cell i's are from bounds[i] to bounds[i + 1], and bounds[0] is 0.
// They order as the cells do under memcmp, are equal exactly when the cells tie, and none is a
// prefix of another, so the keys of a row can simply be joined.
struct KeyBytes {
  io::Bytes bytes;
  io::Buffer<std::uint32_t> bounds;
};

// Turns one key's cells into sortable bytes. Each thread needs its own.
class Encoder {
 public:
  Encoder(const ColumnKey& key, const Reading& reading, const CellRules& rules);
  Encoder(Encoder&&) noexcept;
  Encoder& operator=(Encoder&&) noexcept;
  ~Encoder();

  // Replaces the content of `out`, and adds to `tally` enough to confirm a clear-cut reading.
  void encode(const Cells& batch, KeyBytes& out, Tally& tally);

  // The twin of encode() that takes no fast path, for tests to compare it with.
  void encode_plainly(const Cells& batch, KeyBytes& out, Tally& tally);

  // For --unique, where keeps_spellings_apart(): values order as text, in the key's direction, and
  // all other cells tie.
  void encode_spellings(const Cells& batch, KeyBytes& out);

  // Adds to `tally` all that any reading needs, whatever this encoder's is. Slower than encode().
  void survey(const Cells& batch, Tally& tally);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rowsort::keys

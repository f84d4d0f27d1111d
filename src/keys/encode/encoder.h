// From cells to bytes that sort under memcmp.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "keys/infer/column_stats.h"
#include "keys/key.h"
#include "values/zones.h"

namespace rowsort::keys {

// One key of a batch of rows. Cells are unquoted, trimmed unless reads_untrimmed(), not yet
// decoded, and padded; an absent cell is empty, and padded too.
struct Cells {
  std::span<const std::string_view> cells;
  // Cell i is in the row at `base + row_begins[i]`, which is how the stats record offsets.
  std::uint64_t base = 0;
  // Offsets rise along the batch. Without `row_begins`, each is `base`.
  const std::uint32_t* row_begins = nullptr;
  const values::LocalZone* zone = nullptr;  // of the dates that state none; null for UTC
  // Unless it is 0: if a cell has more sortable bytes than this, only so many need be right.
  std::size_t enough_bytes = 0;

  [[nodiscard]] std::uint64_t offset(std::size_t index) const {
    return row_begins == nullptr ? base : base + row_begins[index];
  }
};

// The sortable bytes of a batch: cell i's are from bounds[i] to bounds[i + 1], and bounds[0] is 0.
// They order as the cells do under memcmp, are equal exactly when the cells tie, and none is a
// prefix of another, so the keys of a row can simply be joined.
struct KeyBytes {
  Bytes bytes;
  Buffer<std::uint32_t> bounds;
};

// Turns one key's cells into sortable bytes. Each thread needs its own.
class Encoder {
 public:
  Encoder(const ColumnKey& key, const ResolvedType& resolved, const CellRules& rules);
  Encoder(Encoder&&) noexcept;
  Encoder& operator=(Encoder&&) noexcept;
  ~Encoder();

  // Replaces the content of `out`, and adds to `stats` enough to confirm a clear-cut type.
  void encode(const Cells& batch, KeyBytes& out, ColumnStats& stats);

  // The twin of encode() that takes no fast path, for tests to compare it with.
  void encode_plainly(const Cells& batch, KeyBytes& out, ColumnStats& stats);

  // For --unique and --per, where keeps_spellings_apart(): the cells as text, in the key's
  // direction, so that NA differs from null as 1.0 does from 1.
  void encode_spellings(const Cells& batch, KeyBytes& out);

  // Adds to `stats` all that any type needs, whatever this encoder's is. Slower than encode().
  void profile(const Cells& batch, ColumnStats& stats);
  // Adds only enough for choose() to make a good guess among the types that can be inferred.
  void skim(const Cells& batch, ColumnStats& stats);
  // Adds what it needs to tell codes and chromosomes too.
  void take_shape(const Cells& batch, ColumnStats& stats);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rowsort::keys

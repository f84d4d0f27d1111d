// What comes out of a Sorter: blocks of payloads in order, with the boundaries between them.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "sort/batch.h"

namespace rowsort::sorting {

// How a row differs from the one before it. Each includes those above.
enum class Boundary : std::uint8_t { kTie, kKey, kGroup };

// What a sink needs. Rows beyond the counts may be left out, and the sink drops those that are not.
struct Demand {
  bool boundaries = false;
  // A key's last noted_size() is that of its group's prefix. If not, all rows are one group.
  bool groups = false;
  std::uint64_t rows_per_key = UINT64_MAX;
  std::uint64_t rows_per_group = UINT64_MAX;  // of those
  bool whole_ties = false;                    // and the rows that tie with the last of them
  bool copies = true;  // rows that tie with an earlier one, and have its very payload
  // The rest of a key only puts tied rows in order. The size of the prefix that they tie on is
  // noted before that of any group.
  bool orders_ties = false;
  // The sink gets the tail of each key, whose size is the payload: see write_tail_size(). So a row
  // that is part of its key is stored once.
  bool key_tails = false;

  // The part of a key that rows tie on.
  [[nodiscard]] std::string_view tying(std::string_view key) const {
    return orders_ties ? key.substr(0, noted_size(key, groups ? 1 : 0)) : key;
  }
};

// Consecutive rows of the result.
struct SortedRows {
  std::size_t size = 0;
  std::string_view bytes;
  // Only if boundaries were demanded: where each payload ends, counted from `origin`.
  const char* origin = nullptr;
  const std::uint32_t* ends = nullptr;
  const Boundary* boundaries = nullptr;
  // Only once a sink has counted or ranked the rows: for each, its count and then its rank.
  const std::uint64_t* numbers = nullptr;
  bool is_encoded = false;  // by Sink::encode()

  [[nodiscard]] std::string_view row(std::size_t index) const {
    return {index == 0 ? bytes.data() : origin + ends[index - 1], origin + ends[index]};
  }
  // `begin` must be below `end`.
  [[nodiscard]] SortedRows slice(std::size_t begin, std::size_t end,
                                 std::size_t numbers_per_row = 1) const {
    return {end - begin,
            {row(begin).data(), origin + ends[end - 1]},
            origin,
            ends + begin,
            boundaries + begin,
            numbers == nullptr ? nullptr : numbers + begin * numbers_per_row};
  }
};

// The most blocks that wait for a sink, for each thread that sorts.
inline constexpr std::uint64_t kMaxBlocksPerThread = 8;

// Called on one thread, in order, and never with no rows.
class Sink {
 public:
  virtual ~Sink() = default;

  // The exception, on any thread: may rewrite a block's bytes before its turn. Returns whether it
  // did.
  virtual bool encode(Bytes& /*rows*/) const { return false; }
  virtual void write(const SortedRows& rows) = 0;
  // No row that may still come ties with the last. Whoever feeds it calls this, last of all.
  virtual void end_ties() {}
  // It would drop every later row.
  [[nodiscard]] virtual bool is_full() const { return false; }
};

}  // namespace rowsort::sorting

// How rows and their keys lie in memory on their way through the engine.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "base/bytes.h"

namespace rowsort::engine {

// Two rows that are out of order.
struct Inversion {
  std::uint64_t earlier_place;
  std::uint64_t place;
};

// Rows in input order, with their keys. No key is a prefix of another. Both `keys` and `text` are
// padded. Under an indented tree, a "row" is a root with all its descendants.
struct KeyedRows {
  std::size_t size = 0;
  const char* keys = nullptr;
  const std::uint32_t* key_begins = nullptr;
  const std::uint32_t* key_ends = nullptr;
  const char* text = nullptr;
  const std::uint32_t* row_begins = nullptr;
  const std::uint32_t* row_ends = nullptr;
  std::uint64_t text_place = 0;
  // Under an indented tree: the first reply that had to move above a sibling.
  std::optional<Inversion> inversion{};

  [[nodiscard]] std::string_view key(std::size_t i) const {
    return {keys + key_begins[i], key_ends[i] - key_begins[i]};
  }
  [[nodiscard]] std::uint32_t row_size(std::size_t i) const { return row_ends[i] - row_begins[i]; }
  [[nodiscard]] std::uint64_t place(std::size_t i) const { return text_place + row_begins[i]; }
};

// A key, which is padded. In a bucket, its row follows it.
struct Record {
  const char* key;
  std::uint32_t key_size;
  std::uint32_t row_size;

  [[nodiscard]] std::string_view key_view() const { return {key, key_size}; }
  [[nodiscard]] const char* row() const { return key + key_size; }
  [[nodiscard]] const char* end() const { return row() + row_size; }
};

// A stored record is its two sizes, its key and its row. The sizes take 16 bits each; if either is
// larger, a zero comes first and they take 32. No row is empty, so the zero is unambiguous.
namespace stored {

inline constexpr std::uint32_t kShortHeader = 4;
inline constexpr std::uint32_t kLongHeader = 12;
// write() may overwrite this many bytes past the record.
inline constexpr std::uint32_t kSlack = 32;

inline bool is_short(std::uint32_t key_size, std::uint32_t row_size) {
  return (key_size | row_size) <= UINT16_MAX;
}

inline std::uint32_t size(std::uint32_t key_size, std::uint32_t row_size) {
  return (is_short(key_size, row_size) ? kShortHeader : kLongHeader) + key_size + row_size;
}

// Returns the record's end.
inline char* write(char* to, const char* key, std::uint32_t key_size, const char* row,
                   std::uint32_t row_size) {
  if (is_short(key_size, row_size)) [[likely]] {
    store<std::uint32_t>(to, key_size | (row_size << 16));
    to += kShortHeader;
  } else {
    store<std::uint32_t>(to, 0);
    store(to + 4, key_size);
    store(to + 8, row_size);
    to += kLongHeader;
  }
  copy_over<kSlack>(to, key, key_size);
  copy_over<kSlack>(to + key_size, row, row_size);
  return to + key_size + row_size;
}

// Reads only the header, which must be whole.
inline Record read(const char* from) {
  const auto sizes = load<std::uint32_t>(from);
  if (sizes != 0) [[likely]] {
    return {from + kShortHeader, sizes & UINT16_MAX, sizes >> 16};
  }
  return {from + kLongHeader, load<std::uint32_t>(from + 4), load<std::uint32_t>(from + 8)};
}

}  // namespace stored

// What it takes to sort a row in its bucket: its record, its copy in the output, and its entries.
inline std::uint64_t sorting_cost(std::uint64_t key_size, std::uint64_t row_size) {
  return key_size + 2 * row_size + stored::kShortHeader + sizeof(Record) +
         2 * sizeof(std::uint64_t);
}

// The size of the longest prefix that two padded keys share, up to `most`.
inline std::size_t common_prefix(const char* a, const char* b, std::size_t most) {
  for (std::size_t at = 0; at < most; at += 8) {
    const std::uint64_t differing = load<std::uint64_t>(a + at) ^ load<std::uint64_t>(b + at);
    if (differing != 0) return std::min<std::size_t>(most, at + std::countr_zero(differing) / 8);
  }
  return most;
}

// Plans may append the sizes of a key's leading parts to it, 32 bits each. `back` counts from 0.
inline std::uint32_t noted_size(std::string_view key, std::size_t back = 0) {
  return load<std::uint32_t>(key.data() + key.size() - 4 * (back + 1));
}

}  // namespace rowsort::engine

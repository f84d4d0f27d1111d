// The integers in packed values, and in the buffers of arrays.
#pragma once

#include <cstdint>
#include <cstring>

#include "arrow/values.h"
#include "base/buffer.h"
#include "base/fail.h"

namespace rowsort::arrow {

inline constexpr std::size_t kMaxVarintBytes = 10;

inline char* put_varint(char* to, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) *to++ = static_cast<char>(value | 0x80);
  *to = static_cast<char>(value);
  return to + 1;
}

inline void append_varint(Bytes& out, std::uint64_t value) {
  out.end_at(put_varint(out.room(kMaxVarintBytes), value));
}

inline std::int64_t take_varint(const char*& from) {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<std::uint8_t>(*from++);
    value |= std::uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return static_cast<std::int64_t>(value);
  }
}

// An offset, a size, a run's end or a dictionary's index, of `width` bytes. None is negative.
inline std::int64_t index_at(const char* buffer, std::size_t width, Slot slot) {
  switch (width) {
    case 1:
      return load<std::uint8_t>(buffer + slot);
    case 2:
      return load<std::uint16_t>(buffer + 2 * slot);
    case 4:
      return load<std::uint32_t>(buffer + 4 * slot);
    default:
      return load<std::int64_t>(buffer + 8 * slot);
  }
}

inline std::int64_t largest_signed(std::size_t width) { return INT64_MAX >> (64 - 8 * width); }

// These two rely on a buffer's padding.
inline void append_index(Bytes& out, std::size_t width, std::int64_t value) {
  store(out.room(width), value);
  out.end_at(out.end() + width);
}

// Offsets are kept as where each value starts. This puts the last one's end after them.
inline const void* with_last_offset(Bytes& offsets, std::size_t width, std::int64_t end) {
  if (end > largest_signed(width)) {
    fail(kLimit, "a column's offsets cannot count the {} items of one batch. Use a large type.",
         with_commas(end));
  }
  store(offsets.room(0), end);
  return offsets.data();
}

inline void append_zeros(Bytes& out, std::size_t size) {
  out.end_at(std::fill_n(out.room(size), size, '\0'));
}

}  // namespace rowsort::arrow

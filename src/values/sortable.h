// The pieces that key bytes are made of. Each orders under memcmp as its values do, is never the
// prefix of another of its kind, and starts with a byte from kMinLead to kMaxLead.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "base/bytes.h"

namespace rowsort::values {

// Inverting a byte in this range keeps it in the range, which leaves the bytes outside it to mark
// misfits and missing cells in either direction.
inline constexpr std::uint8_t kMinLead = 0x02;
inline constexpr std::uint8_t kMaxLead = 0xFD;

// Writes the low `size` bytes of `value`, highest first, and may overwrite eight in all.
inline char* put_big_endian(char* to, std::uint64_t value, std::size_t size) {
  assert(size >= 1 && size <= 8);
  store(to, __builtin_bswap64(value << (64 - 8 * size)));
  return to + size;
}

inline constexpr std::size_t kMaxCountBytes = 9;
inline constexpr std::uint64_t kTwoByteLead = kMinLead + 200;
inline constexpr std::uint64_t kLengthLead = kTwoByteLead + 40;

// One byte below 200, two below 10,000, and then a length and the bytes.
inline char* put_count(char* to, std::uint64_t count) {
  if (count < 200) return put_big_endian(to, kMinLead + count, 1);
  if (count < 10'000) return put_big_endian(to, (kTwoByteLead << 8) + count, 2);
  const std::size_t size = 8 - static_cast<std::size_t>(std::countl_zero(count)) / 8;
  *to = static_cast<char>(kLengthLead + size);
  return put_big_endian(to + 1, count, size);
}

inline void append_count(Bytes& out, std::uint64_t count) {
  out.end_at(put_count(out.room(kMaxCountBytes), count));
}

// A whole number of any length, in at most one byte for each digit and kMaxCountBytes more.
char* put_digits(char* to, std::string_view digits);

inline void append_digits(Bytes& out, std::string_view digits) {
  out.end_at(put_digits(out.room(digits.size() + kMaxCountBytes), digits));
}

// Adding this wraps the bytes from kMaxLead up round to just below those up to kMinLead, so one
// comparison finds both.
inline constexpr std::uint8_t kWrap = 0x100 - kMaxLead;
inline constexpr std::uint8_t kLastWrapped = kMinLead + kWrap;

constexpr bool needs_escape(char c) { return static_cast<std::uint8_t>(c + kWrap) <= kLastWrapped; }

// One byte of a string. The lowest and highest few take two.
inline char* put_escaped(char* to, char c) {
  if (needs_escape(c)) *to++ = static_cast<char>((c & 0x80) == 0 ? kMinLead : kMaxLead);
  *to = c;
  return to + 1;
}

// Sorts before any byte of a string. An empty string is this alone, which is below kMinLead; but
// an empty cell is a value only where no cell is missing.
inline constexpr char kEndOfString = 0;

void append_string(Bytes& out, std::string_view bytes);

// A string whose runs of digits order as numbers.
void append_natural(Bytes& out, std::string_view text);

struct ByteCounts {
  std::size_t to_escape = 0;  // kEndOfString is one
  bool ascii = true;
};

ByteCounts count_bytes(std::string_view bytes);

// Reverses the order of keys.
void invert(char* begin, const char* end);

}  // namespace rowsort::values

// Eight characters at a time in one integer, with the first in its lowest byte; or sixteen in a
// vector.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"

namespace rowsort::swar {

constexpr std::uint64_t each_byte(std::uint8_t byte) { return 0x0101010101010101ULL * byte; }

inline constexpr std::uint64_t kHighBits = each_byte(0x80);

// All ones in the first `count` bytes, for a count from 1 to 8.
constexpr std::uint64_t first_bytes(std::size_t count) { return ~0ULL >> (64 - 8 * count); }

// Turns each digit into its value, and any other character into something above 9.
inline std::uint64_t load_digits(const char* from) {
  return load<std::uint64_t>(from) ^ each_byte('0');
}

// The high bit of the first byte above 9, if any. Later bytes' bits mean nothing.
constexpr std::uint64_t non_digits(std::uint64_t digits) {
  return ((digits + each_byte(0x7F - 9)) | digits) & kHighBits;
}

constexpr std::size_t leading_digits(std::uint64_t digits) {
  return static_cast<std::size_t>(std::countr_zero(non_digits(digits))) / 8;
}

// Byte i becomes the two-digit number that starts at digit i.
constexpr std::uint64_t pairs_of(std::uint64_t digits) { return digits * 10 + (digits >> 8); }

constexpr unsigned byte_at(std::uint64_t word, unsigned index) {
  return static_cast<unsigned>(word >> (8 * index)) & 0xFFU;
}

// Up to eight characters of fixed layout, such as "00:00", in which 0 stands for any digit.
class Pattern {
 public:
  constexpr explicit Pattern(std::string_view text) : used_(first_bytes(text.size())) {
    for (std::size_t i = 0; i < text.size(); ++i) {
      text_ |= std::uint64_t{static_cast<std::uint8_t>(text[i])} << (8 * i);
      headroom_ |= std::uint64_t{text[i] == '0' ? 0x7FU - 9 : 0x7FU} << (8 * i);
    }
  }

  // If the padded text starts with this layout, sets `pairs` to pairs_of() its digits.
  bool read(const void* from, std::uint64_t& pairs) const {
    const std::uint64_t digits = (load<std::uint64_t>(from) ^ text_) & used_;
    pairs = pairs_of(digits);
    return (((digits + headroom_) | digits) & kHighBits) == 0;
  }

 private:
  std::uint64_t used_;
  std::uint64_t text_ = 0;
  std::uint64_t headroom_ = 0;
};

// `text` must be padded.
inline bool is_ascii(std::string_view text) {
  if (text.empty()) return true;
  std::uint64_t seen = 0;
  std::size_t done = 0;
  for (; text.size() - done > 8; done += 8) seen |= load<std::uint64_t>(text.data() + done);
  seen |= load<std::uint64_t>(text.data() + done) & first_bytes(text.size() - done);
  return (seen & kHighBits) == 0;
}

// The compiler's portable vectors: SSE2 or NEON, which every target has.
// A comparison gives -1 in each lane where it holds.
using Lanes = std::uint8_t __attribute__((vector_size(16)));

template <class Comparison>
bool any_of(Comparison lanes) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(lanes);
  return (halves[0] | halves[1]) != 0;
}

// Bit i is set if the comparison holds in lane i.
template <class Comparison>
std::uint64_t bits_of(Comparison lanes) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(lanes);
  const auto gather = [](std::uint64_t half) {
    return (half & 0x8040201008040201) * each_byte(1) >> 56;
  };
  return gather(halves[0]) | gather(halves[1]) << 8;
}

// A comparison that holds in the first `count` lanes, for a count of at most 16.
inline auto first_lanes(std::size_t count) {
  static constexpr std::array<std::uint64_t, 4> kOnesThenZeros = {~0ULL, ~0ULL, 0, 0};
  const auto* const ones = reinterpret_cast<const char*>(kOnesThenZeros.data());
  return load<decltype(Lanes{} < 0)>(ones + sizeof(Lanes) - count);
}

}  // namespace rowsort::swar

// Sixteen bytes at a time, in the compiler's portable vectors: SSE2 or NEON, which every target
// has.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace rowsort::keys {

// A comparison gives -1 in each lane where it holds.
using Lanes = std::uint8_t __attribute__((vector_size(16)));

template <class Comparison>
bool any_of(Comparison lanes) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(lanes);
  return (halves[0] | halves[1]) != 0;
}

}  // namespace rowsort::keys

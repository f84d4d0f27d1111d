// The vector kernel for numbers of up to eight bytes.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"

namespace rowsort::values {

// A cell's key bytes, and what else is known of it. The kernel writes it as one word.
struct ShortNumber {
  std::array<char, 5> key;
  bool marked;
  bool doubtful;      // as 1.234 is, which has another value under the other mark
  std::uint8_t size;  // of the key; 0 if the cell is not a short number
};

// Reads padded cells of at most eight bytes, a vector of them at a time. A short number is digits,
// perhaps with a minus before them and `mark` between two. Returns false if the CPU has no vectors.
bool read_short_numbers(std::span<const std::string_view> cells, char mark,
                        Buffer<ShortNumber>& numbers);

}  // namespace rowsort::values

// What breaks a tie between texts of equal weights: their order as `text`, in few bytes.
//
// The weights predict a spelling: ASCII in small letters, with no leading zeros. Two texts that tie
// first differ where one of them leaves it, so it is enough to note each such place, by how far it
// is from the last and whether the text goes below or above the prediction there. A capital needs
// no more than that. After any other surprise, the rest of the text follows as a string.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"

namespace rowsort::keys::alpha {

// Ascending, as the characters are. Only the last is above the prediction.
enum class Surprise : std::uint8_t { kEnd, kControlOrZero, kCapital, kHigh };

// `run` bytes were as predicted. Below the prediction an earlier place sorts first, and above it
// last; so the byte that only prolongs a run lies between the two.
inline char* put_surprise(char* to, std::size_t run, Surprise surprise) {
  constexpr std::size_t kLongRun = 63;
  for (; run >= kLongRun; run -= kLongRun) *to++ = static_cast<char>(3 * kLongRun);
  *to = static_cast<char>(
      surprise == Surprise::kHigh ? 0xFF - run : 3 * run + static_cast<std::size_t>(surprise));
  return to + 1;
}

// For a byte after which the rest follows.
inline Surprise surprise_of(char c) {
  return static_cast<std::uint8_t>(c) >= 0x7F ? Surprise::kHigh : Surprise::kControlOrZero;
}

// The weights must show that no number was cut, since zeros may lead again after a cut.
void append_tie_break(std::string_view text, Bytes& out);

}  // namespace rowsort::keys::alpha

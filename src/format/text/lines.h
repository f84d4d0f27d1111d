// Reads bytes of an input, and counts its lines when a message needs a number.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "format/text/window.h"
#include "io/output/output.h"

namespace rowsort::format {

// From 1. Each of `ends` ends a line, also inside quotes.
std::uint64_t line_at(const io::Input& input, std::uint64_t offset, RowEnds ends = RowEnds::kAny);

// "file:line".
std::string locate(const io::Input& input, std::uint64_t offset, RowEnds ends = RowEnds::kAny);

// All that follows the byte order mark, if there is one.
Extent after_bom(const io::Input& input);

// Returns the last byte, if there is one.
std::optional<char> copy_bytes(const Extent& bytes, io::Output& output);

// The `size` bytes at `offset`, or as many as there are.
std::string read_some(const io::Input& input, std::uint64_t offset, std::uint64_t size);

// Gives `use` each block of the bytes in turn, with its offset.
template <class Use>
void for_each_block(const Extent& bytes, Use use) {
  constexpr std::uint64_t kStep = 64 * kKiB;
  for (std::uint64_t at = bytes.begin; at < bytes.end; at += kStep) {
    use(read_some(*bytes.input, at, std::min(kStep, bytes.end - at)), at);
  }
}

// As much of its start as detection searches for a character or a sign.
inline std::string read_start(const Extent& text) {
  return read_some(*text.input, text.begin, 64 * kKiB);
}

}  // namespace rowsort::format

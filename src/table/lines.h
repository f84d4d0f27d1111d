// Line numbers, for messages. They are counted only when one is needed.
#pragma once

#include <cstdint>
#include <string>

#include "io/input.h"

namespace rowsort::table {

// From 1. LF, CRLF and CR each end a line, also inside quotes.
std::uint64_t line_at(const io::Input& input, std::uint64_t offset);

// "file:line".
std::string locate(const io::Input& input, std::uint64_t offset);

// The size of the byte order mark: 3 or 0.
std::uint64_t bom_size(const io::Input& input);

// The `size` bytes at `offset`, or as many as there are.
std::string read_some(const io::Input& input, std::uint64_t offset, std::uint64_t size);

}  // namespace rowsort::table

// How many threads fit under `ulimit -v`, `ulimit -d` and `ulimit -u`.
#pragma once

#include <cstdint>

namespace rowsort::io {

// Bytes that the process may still map, or kUnlimited.
std::uint64_t address_space_left();

// How many of `wanted` more threads fit in a sixth of that, with their stacks, their malloc arenas
// and `bytes_each`. The default budget takes a half, and a sort and a codec each ask once.
unsigned affordable_threads(unsigned wanted, std::uint64_t bytes_each = 0);

}  // namespace rowsort::io

#pragma once

#include <cstdint>
#include <span>

namespace rowsort::engine {

// Sorts distinct integers, with vqsort where the CPU suits it. They must be padded.
void sort_integers(std::span<std::uint64_t> integers);

}  // namespace rowsort::engine

// Unpacks several archives into one spool, each on a thread of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "io/input/loader.h"
#include "io/input/opened_source.h"

namespace rowsort::io {

// A compressed file or buffer, which any thread may read.
struct PackedInput {
  std::size_t place;  // among the inputs
  std::shared_ptr<const Input> packed;
  std::uint64_t memory;  // that a thread takes to unpack it

  // The packed bytes. `count` is told the size of each read.
  [[nodiscard]] Reader reader(std::function<void(std::size_t)> count) const;
};

// PackedInput::memory, if the source is one that is best unpacked beside others. It is not if its
// window is too large for that, or if its decoder can keep all the threads busy by itself.
std::optional<std::uint64_t> memory_beside_others(const OpenedSource& source,
                                                  const Decoding& decoding);

// Sets each archive's place in `inputs`. Of several faults, it throws the first archive's.
// Returns the memory that the threads beside the first took.
std::uint64_t unpack_side_by_side(std::span<const PackedInput> archives, Decoding decoding,
                                  Spool& spool, Monitor& monitor, Inputs& inputs);

}  // namespace rowsort::io

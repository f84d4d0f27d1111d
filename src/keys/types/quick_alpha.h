// The fast path of `alpha`, which weighs a vector of ASCII at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/buffer.h"

namespace rowsort::keys::alpha {

struct Reading {
  bool is_utf8;  // or else only ASCII can be read undecoded
  bool ignores_case;
};

// Appends the keys of padded, undecoded cells and sets their `ends` in `out`, up to the first that
// is empty or needs the plain path. Returns how many that is.
std::size_t append_quickly(std::span<const std::string_view> cells, Reading reading, Bytes& out,
                           std::uint32_t* ends);

}  // namespace rowsort::keys::alpha

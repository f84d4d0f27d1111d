// Assertions about orders, and RapidCheck behind a few functions so that one file alone compiles
// it.
#pragma once

#include <gtest/gtest.h>
#include <unicode/unistr.h>

#include <compare>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "keys/column.h"

namespace rowsort::keys::test {

inline std::string utf8(const icu::UnicodeString& text) {
  std::string bytes;
  return text.toUTF8String(bytes);
}

// Fails the test if `property` throws for any of RapidCheck's draws.
void for_all(const std::function<void()>& property);

// These draw, inside a property.
std::size_t below(std::size_t limit);
inline bool one_in(std::size_t odds) { return below(odds) + 1 == odds; }
std::string one_of(const Strings& choices);
std::string run_of(std::size_t most, const Strings& pieces);
// From `least` to `most` digits, rich in zeros and nines.
std::string some_digits(std::size_t least, std::size_t most);

// Throws unless the keys of `cells` under `type` compare as `compare` says, in both directions,
// with none a prefix of another and all of them values.
void require_order(std::string_view type, const Strings& cells,
                   const std::function<std::strong_ordering(std::size_t, std::size_t)>& compare);

// A spelling, and what an independent reckoning says that it means.
template <class Value>
struct Spelt {
  std::string cell;
  Value value;
};

template <class Draw>
void expect_bytes_order_as_values(std::string_view type, Draw draw) {
  for_all([&] {
    std::vector<decltype(draw().value)> values;
    Strings cells;
    for (int i = 0; i < 24; ++i) {
      auto [cell, value] = draw();
      cells.push_back(cell);
      values.push_back(value);
    }
    require_order(type, cells,
                  [&](std::size_t a, std::size_t b) { return values[a] <=> values[b]; });
  });
}

// The cells of each group tie, and the groups rise.
void expect_rising(std::string_view type, const std::vector<Strings>& groups);

// Each cell is a misfit under `type`, in a column that also has the value `beside`.
void expect_misfits(std::string_view type, const std::string& beside, const Strings& cells);

}  // namespace rowsort::keys::test

// Offset-value codes. A code says in which word a key first differs from a base key that is not
// above it, and what that word is. Keys with one base order as their codes do, unless those tie, so
// a merge seldom looks at keys, however long a prefix they share.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/bytes.h"
#include "sort/sorter.h"

namespace rowsort::sorting::offset_value {

inline constexpr std::uint64_t kSame = 0;            // the key is its base
inline constexpr std::uint64_t kEnded = UINT64_MAX;  // above every key

inline constexpr std::size_t kWordBytes = 6;
inline constexpr std::size_t kMaxWord = UINT16_MAX - 2;  // later ones all get one code
inline constexpr unsigned kValueBits = 8 * kWordBytes;

// For a padded key that first differs from its base at byte `at`.
inline std::uint64_t code(std::string_view key, std::size_t at) {
  const std::size_t word = at / kWordBytes;
  if (word >= kMaxWord) [[unlikely]] {
    return std::uint64_t{1} << kValueBits;
  }
  const std::size_t begin = word * kWordBytes;
  const std::size_t missing = kWordBytes - std::min(key.size() - begin, kWordBytes);
  const std::uint64_t value = load_ordered(key.data() + begin) >> (64 - kValueBits);
  return (kMaxWord + 1 - word) << kValueBits | (value >> (8 * missing) << (8 * missing));
}

// How many bytes a key with this code surely shares with its base.
inline std::size_t shared(std::uint64_t code) {
  return (kMaxWord + 1 - (code >> kValueBits)) * kWordBytes;
}

struct Comparison {
  bool is_below;       // the first key, strictly
  std::uint64_t code;  // of the greater key, with the other as its base
};

// Of two padded keys that share their first `from` bytes.
inline Comparison compare(std::string_view a, std::string_view b, std::size_t from) {
  const std::size_t size = std::min(a.size(), b.size());
  const std::size_t at =
      from + sorting::common_prefix(a.data() + from, b.data() + from, size - from);
  if (at == size) return {false, kSame};
  const bool is_below = static_cast<unsigned char>(a[at]) < static_cast<unsigned char>(b[at]);
  return {is_below, code(is_below ? b : a, at)};
}

}  // namespace rowsort::sorting::offset_value

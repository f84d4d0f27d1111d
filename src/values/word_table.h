// Tables of words, for the parsers' units, qualifiers and zones.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/text.h"

namespace rowsort::values {

template <class Value>
struct WordEntry {
  std::string_view words;  // in small letters, with a space between two
  Value value;
};

// A hash table that the compiler fills. The case of ASCII letters is ignored.
template <class Value, std::size_t Rows>
class WordTable {
 public:
  consteval explicit WordTable(const std::array<WordEntry<Value>, Rows>& rows) : rows_(rows) {
    std::size_t used = 0;
    for (std::size_t row = 0; row < Rows; ++row) {
      const std::string_view words = rows[row].words;
      for (std::size_t begin = 0, end = 0; begin < words.size(); begin = end + 1) {
        for (end = begin; end < words.size() && words[end] != ' ';) ++end;
        const std::size_t hash = hash_of(words.substr(begin, end - begin));
        hashes_[hash / 64] |= std::uint64_t{1} << hash % 64;
        std::size_t slot = hash % kSlots;
        while (slots_[slot].size != 0) slot = (slot + 1) % kSlots;
        slots_.at(++used < kSlots * 3 / 4 ? slot : kSlots) = {
            // a full table does not compile
            static_cast<std::uint8_t>(row), static_cast<std::uint8_t>(end - begin),
            static_cast<std::uint16_t>(begin)};
      }
    }
  }

  // Null if the word is not there.
  [[nodiscard]] const Value* find(std::string_view word) const {
    if (word.empty()) return nullptr;
    const std::size_t hash = hash_of(word);
    if ((hashes_[hash / 64] >> hash % 64 & 1) == 0) return nullptr;
    for (std::size_t at = hash % kSlots; slots_[at].size != 0; at = (at + 1) % kSlots) {
      const Slot slot = slots_[at];
      const std::string_view listed(rows_[slot.row].words.data() + slot.begin, slot.size);
      if (std::ranges::equal(word, listed, {}, [](char c) { return to_lower(c); }))
        return &rows_[slot.row].value;
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t kSlots = 256;
  static constexpr std::size_t kHashes = 4096;

  struct Slot {
    std::uint8_t row = 0;
    std::uint8_t size = 0;
    std::uint16_t begin = 0;
  };

  static constexpr std::size_t hash_of(std::string_view word) {
    const auto folded = [&](std::size_t at) { return static_cast<std::uint8_t>(word[at]) | 0x20U; };
    return (folded(0) * 1607 + folded(word.size() / 2) * 275 + folded(word.size() - 1) * 773 +
            word.size() * 37) %
           kHashes;
  }

  std::array<WordEntry<Value>, Rows> rows_;
  std::array<Slot, kSlots> slots_{};
  // A bit for each word, which turns away nearly all others with a branch that the CPU predicts.
  std::array<std::uint64_t, kHashes / 64> hashes_{};
};

}  // namespace rowsort::values

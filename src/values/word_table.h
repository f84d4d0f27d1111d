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
        std::size_t slot = first_slot(words.substr(begin, end - begin));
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
    for (std::size_t at = first_slot(word); slots_[at].size != 0; at = (at + 1) % kSlots) {
      const Slot slot = slots_[at];
      const std::string_view listed(rows_[slot.row].words.data() + slot.begin, slot.size);
      if (std::ranges::equal(word, listed, {}, [](char c) { return to_lower(c); }))
        return &rows_[slot.row].value;
    }
    return nullptr;
  }

 private:
  static constexpr std::size_t kSlots = 256;

  struct Slot {
    std::uint8_t row = 0;
    std::uint8_t size = 0;
    std::uint16_t begin = 0;
  };

  static constexpr std::size_t first_slot(std::string_view word) {
    const auto folded = [&](std::size_t at) { return static_cast<std::uint8_t>(word[at]) | 0x20U; };
    return (folded(0) * 71 + folded(word.size() / 2) * 19 + folded(word.size() - 1) * 5 +
            word.size() * 37) %
           kSlots;
  }

  std::array<WordEntry<Value>, Rows> rows_;
  std::array<Slot, kSlots> slots_{};
};

}  // namespace rowsort::values

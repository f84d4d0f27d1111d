// A text as bytes that order as strcoll() does in the process's locale.
//
// strxfrm() would not do. It is slow, its keys are seven times as long as the text, and it
// disagrees with strcoll() even on ASCII: where a run of elements is compared backwards and another
// element follows, glibc's strcoll() skips the run's last but one. So "1 a" precedes "1 -a" in
// en_US. And where elements without weights, such as Han characters, come just before the run, it
// reads all but the run's last from that many places earlier.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/buffer.h"
#include "gnu/orderings/plain_codes.h"

namespace rowsort::gnu {

// The compiled LC_COLLATE table of the process's locale, which glibc shows through nl_langinfo().
// It cuts a text into elements, each of which has weights on every level.
class CollationTable {
 public:
  struct Element {
    std::uint32_t id;
    std::uint32_t size;  // in the text
  };

  // The locale must not change while it is in use.
  CollationTable();

  // None if the locale keeps the order of bytes. Nothing else may then be called.
  [[nodiscard]] std::size_t levels() const { return levels_; }

  // The first element of every text that starts with `prefix`, unless that depends on what follows.
  // A NUL ends a text.
  [[nodiscard]] std::optional<Element> first_element(std::string_view prefix) const;

  // Any number of weights, each written like a character of UTF-8.
  [[nodiscard]] std::string_view weights(std::uint32_t id, std::size_t level) const;
  // Whether a run of such elements is compared from its end.
  [[nodiscard]] bool is_backward(std::uint32_t id, std::size_t level) const;
  // Whether it matters how many elements without weights come before one with them.
  [[nodiscard]] bool counts_positions(std::size_t level) const;

 private:
  std::size_t levels_;
  const char* rules_;
  const char* by_first_byte_;
  const char* sequences_;
  const char* ranges_;
  const char* weights_;
};

// For one thread, since it learns the table's elements as it meets them.
class Collator {
 public:
  // The table must have levels. Throws if the keys of some trial texts contradict strcoll().
  explicit Collator(const CollationTable& table);

  // Takes padded text. The parts between NULs are compared in turn.
  void append_key(std::string_view text, Bytes& key);
  // Appends at least the first `size` bytes of that key, from the start of the text alone. Returns
  // false if it cannot, and may then have appended some.
  bool append_key_start(std::string_view text, std::size_t size, Bytes& key);

 private:
  // A plain byte is printable ASCII that is a whole element, and has at most one weight a level.
  struct Level {
    bool counts_positions = false;
    bool has_runs = false;  // of one code, as accents and case have, which are then shortened
    // The plain bytes' weights, in order. Each gets a code of one byte, and so does each gap.
    std::vector<std::string_view> short_weights{};
    PlainCodes plain{};
  };
  // An element on one level.
  struct Weights {
    std::uint32_t begin;  // in codes_
    std::uint16_t size;
    bool is_backward;
  };
  // For each next byte: a later state, an element's size and first weights, or 0 if not yet known.
  struct Step {
    std::uint32_t size = 0;  // 0 for a state
    std::uint32_t index = 0;
  };

  void choose_codes();
  bool agrees_with_strcoll();

  std::uint32_t weights_of(std::uint32_t id);
  Step learn(std::string_view prefix);
  Step first_element(std::string_view text);
  void find_elements(std::string_view text);

  bool append_plain(std::string_view text, Bytes& key);
  void append_elements(std::string_view text, Bytes& key);
  void weigh_elements(std::size_t level, Bytes& out);

  CollationTable table_;
  std::vector<Level> levels_;
  bool misreads_runs_ = true;

  std::vector<std::array<Step, 256>> states_{1};
  std::unordered_map<std::uint32_t, std::uint32_t> first_weights_;  // by id
  std::vector<Weights> weights_;
  Bytes codes_;

  Buffer<std::uint32_t> elements_;  // of one text, as their first weights
  Bytes level_;                     // one level of it, before runs are shortened
};

}  // namespace rowsort::gnu

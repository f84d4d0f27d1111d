// The key of `alpha`: the primary weights of ICU's root collation, in a byte code that keeps their
// order, and then a tie-break.
//
// Each weight of ASCII takes one byte, and needs no ICU. The bytes between those lead all other
// weights. A number is a lead byte that gives its size, and its value.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "values/sortable.h"

namespace rowsort::keys::alpha {

// ASCII as ICU orders it, with 0 for every number. The other controls have no weight.
inline constexpr std::string_view kAsciiOrder =
    "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0abcdefghijklmnopqrstuvwxyz";

inline constexpr std::uint8_t kEndOfWeights = values::kMinLead;
// One for each size from 0 to 8 bytes, and one for longer numbers.
inline constexpr std::uint8_t kNumberLeads = 10;

// Zero for a character with no weight. Of the digits only 0 has one: the first lead of a number.
inline constexpr auto kAsciiWeights = [] {
  std::array<std::uint8_t, 128> weights{};
  std::uint8_t next = kEndOfWeights + 2;
  for (const char c : kAsciiOrder) {
    weights.at(c) = next;
    if (c >= 'a' && c <= 'z') weights.at(c - 'a' + 'A') = next;
    next += c == '0' ? kNumberLeads + 1 : 2;
  }
  return weights;
}();

// ICU reads a run of more digits as several numbers.
inline constexpr std::size_t kMaxDigits = 254;

// May overwrite nine bytes.
inline char* put_value(char* to, std::uint64_t value) {
  const std::size_t size = (std::bit_width(value) + 7) / 8;
  *to = static_cast<char>(kAsciiWeights['0'] + size);
  store(to + 1, __builtin_bswap64(value << (-8 * size & 63)));
  return to + 1 + size;
}

// A run of ASCII digits, in at most two bytes for each. Sets `is_cut` if a number in it has
// kMaxDigits, so that ICU would cut it there.
char* put_number(char* to, std::string_view digits, bool& is_cut);

// What is known of one character, in a word that starts with the bytes of its weights.
class Character {
 public:
  static constexpr std::size_t kMaxSize = 7;
  enum Flag : std::uint8_t {
    kKnown = 8,
    kAlone = 16,     // among others like it, in NFC, it has these weights
    kNormal = 32,    // a text of such characters is in NFC
    kCaseless = 64,  // folding leaves it as it is
    kDigit = 128,
  };

  // Asks ICU only once for any but the rarest. Threads may call it at once.
  static Character of(char32_t code) {
    const std::uint64_t word =
        code < kRemembered ? known_[code].load(std::memory_order_relaxed) : 0;
    return word != 0 ? Character(word) : learn(code);
  }

  [[nodiscard]] bool is(unsigned flags) const { return (word_ >> 56 & flags) == flags; }
  // May overwrite eight bytes.
  char* put(char* to) const {
    store(to, word_);
    return to + (word_ >> 56 & kMaxSize);
  }

 private:
  static constexpr char32_t kRemembered = 0x20000;

  explicit Character(std::uint64_t word) : word_(word) {}
  static Character learn(char32_t code);

  // Only the pages that are used become resident.
  static std::array<std::atomic<std::uint64_t>, kRemembered> known_;
  std::uint64_t word_;
};

// The weight of each of the commonest accented letters, from U+00C0 to U+017F. It is zero unless it
// takes one byte, and the letter needs no folding.
inline constexpr char32_t kFirstAccented = 0xC0;
struct alignas(16) LatinWeights : std::array<std::int8_t, 192> {};
const LatinWeights& latin_weights(bool ignores_case);

// Appends the weights of valid UTF-8 in NFC. Returns whether a number was cut, as in put_number().
bool append_weights(std::string_view text, Bytes& out);

// What breaks a tie between texts of equal weights: their order as `text`, in few bytes.
//
// The weights predict a spelling: ASCII in small letters, with no leading zeros. Two texts that tie
// first differ where one of them leaves it, so it is enough to note each such place, by how far it
// is from the last and whether the text goes below or above the prediction there. A capital needs
// no more than that. After any other deviation, the rest of the text follows as a string.

// Ascending, as the characters are. Only the last is above the prediction.
enum class Deviation : std::uint8_t { kEnd, kControlOrZero, kCapital, kHigh };

// `run` bytes were as predicted. Below the prediction an earlier place sorts first, and above it
// last; so the byte that only prolongs a run lies between the two.
inline char* put_deviation(char* to, std::size_t run, Deviation deviation) {
  constexpr std::size_t kLongRun = 63;
  for (; run >= kLongRun; run -= kLongRun) *to++ = static_cast<char>(3 * kLongRun);
  *to = static_cast<char>(
      deviation == Deviation::kHigh ? 0xFF - run : 3 * run + static_cast<std::size_t>(deviation));
  return to + 1;
}

// For a byte after which the rest follows.
inline Deviation deviation_of(char c) {
  return static_cast<std::uint8_t>(c) >= 0x7F ? Deviation::kHigh : Deviation::kControlOrZero;
}

// The weights must show that no number was cut, since zeros may lead again after a cut.
void append_tie_break(std::string_view text, Bytes& out);

struct Reading {
  bool is_utf8;  // or else only ASCII can be read undecoded
  bool ignores_case;
};

// The fast path, which weighs a vector of ASCII at a time.
// Appends the keys of padded, undecoded cells and sets their `ends` in `out`, up to the first that
// is empty or needs the plain path. Returns how many that is.
std::size_t append_quickly(std::span<const std::string_view> cells, Reading reading, Bytes& out,
                           std::uint32_t* ends);

}  // namespace rowsort::keys::alpha

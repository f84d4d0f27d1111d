// Small steps for parsing text by hand. Like those of base/text.h, they need no namespace.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "base/text.h"

namespace rowsort {

inline constexpr std::string_view kDigits = "0123456789";

// With no branch, as digits and letters come at random.
constexpr bool is_hex_digit(char c) {
  return (static_cast<int>(is_digit(c)) |
          static_cast<int>(static_cast<unsigned char>((c | 0x20) - 'a') < 6)) != 0;
}
constexpr unsigned hex_value(char c) { return static_cast<unsigned>((c & 0xF) + 9 * (c >> 6)); }

// For at most 19 digits.
constexpr std::uint64_t value_of(std::string_view digits) {
  std::uint64_t value = 0;
  for (const char c : digits) value = value * 10 + static_cast<unsigned>(c - '0');
  return value;
}

constexpr std::string_view without_leading_zeros(std::string_view digits) {
  while (!digits.empty() && digits.front() == '0') digits.remove_prefix(1);
  return digits;
}

// A position in a text that is being parsed. A take that fails does not move it; to undo several,
// keep a copy.
class Cursor {
 public:
  explicit Cursor(std::string_view text) : at_(text.data()), end_(at_ + text.size()) {}

  [[nodiscard]] bool done() const { return at_ == end_; }
  [[nodiscard]] std::size_t left() const { return static_cast<std::size_t>(end_ - at_); }
  [[nodiscard]] std::string_view rest() const { return {at_, left()}; }
  [[nodiscard]] std::string_view since(const Cursor& earlier) const {
    return {earlier.at_, earlier.left() - left()};
  }
  // NUL past the end.
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return ahead < left() ? at_[ahead] : '\0';
  }

  void skip(std::size_t count) {
    assert(count <= left());
    at_ += count;
  }

  bool take(char c) { return skip_if(at_ != end_ && *at_ == c, 1); }
  // Inlined, these compare with constants and call nothing.
  [[gnu::always_inline]] bool take(std::string_view text) {
    return skip_if(left() >= text.size() && __builtin_memcmp(at_, text.data(), text.size()) == 0,
                   text.size());
  }
  [[gnu::always_inline]] bool take_without_case(std::string_view text) {
    return skip_if(left() >= text.size() && equal_without_case({at_, text.size()}, text),
                   text.size());
  }

  // Takes the first of the choices that is there. None may be empty.
  [[gnu::always_inline]] bool take_any(std::initializer_list<std::string_view> choices) {
    const char next = peek();
#pragma GCC unroll 16
    for (const std::string_view choice : choices) {
      if (choice.front() == next && take(choice)) return true;
    }
    return false;
  }

  // Takes a plus or a minus, if there is one. Returns whether it was a minus.
  bool take_sign() { return !take('+') && take('-'); }

  template <class Predicate>
  std::string_view take_while(Predicate wanted) {
    const char* const begin = at_;
    const char* at = begin;
    while (at != end_ && wanted(*at)) ++at;
    at_ = at;
    return {begin, static_cast<std::size_t>(at - begin)};
  }
  std::string_view take_digits() {
    return take_while([](char c) { return is_digit(c); });
  }
  std::string_view take_letters() {
    return take_while([](char c) { return is_letter(c); });
  }

  // Takes up to `most` digits, if there are at least `least`.
  bool take_number(std::size_t least, std::size_t most, unsigned& value) {
    std::size_t count = 0;
    unsigned sum = 0;
    for (; count < most && is_digit(peek(count)); ++count) {
      sum = sum * 10 + static_cast<unsigned>(at_[count] - '0');
    }
    if (count >= least) value = sum;
    return skip_if(count >= least, count);
  }

  // A space, also no-break, narrow or thin: formatters put those around units and before AM.
  [[gnu::always_inline]] bool take_space() {
    if (is_ascii(peek())) return take(' ');
    return take_wide_space();
  }
  bool take_spaces() {
    const char* const begin = at_;
    while (take_space()) {
    }
    return at_ != begin;
  }

 private:
  bool take_wide_space() { return take("\u00A0") || take("\u202F") || take("\u2009"); }

  bool skip_if(bool condition, std::size_t count) {
    if (condition) at_ += count;
    return condition;
  }

  const char* at_;
  const char* end_;
};

}  // namespace rowsort

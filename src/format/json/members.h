// Walks over the members of an object, for a reader that wants one of them and no error. It checks
// nothing, and ends early where the text is no JSON, as where a crash has cut a line short.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "format/json/syntax.h"
#include "values/swar.h"

namespace rowsort::format {

// Whether the text starts as an object on one line does.
inline bool starts_object(std::string_view text) {
  if (!text.starts_with('{')) return false;
  std::size_t at = 1;
  while (at < text.size() && is_blank(text[at])) ++at;
  return at < text.size() && (text[at] == '"' || text[at] == '}');
}

class JsonMembers {
 public:
  // `object` is padded, and starts with its brace.
  explicit JsonMembers(std::string_view object) : at_(object.begin()), end_(object.end()) {}

  [[gnu::always_inline]] bool next() {
    if (!skip_past(std::exchange(separator_, ',')) || *at_ != '"') return false;
    const char* const name = at_ + 1;
    if (!skip_string()) return false;
    name_ = {name, at_ - 1};
    if (!skip_past(':')) return false;
    const char* const begin = at_;
    const bool is_whole = *at_ == '"'                  ? skip_string()
                          : *at_ == '{' || *at_ == '[' ? skip_nested()
                                                       : skip_scalar();
    token_ = {begin, at_};
    return is_whole && at_ != begin;
  }

  // With any escapes as they are written.
  [[nodiscard]] std::string_view name() const { return name_; }
  // The value as it is written, and the same without a string's quotes.
  [[nodiscard]] std::string_view token() const { return token_; }
  [[nodiscard]] std::string_view value() const {
    return token_[0] == '"' ? std::string_view(token_.data() + 1, token_.size() - 2) : token_;
  }

 private:
  // Also skips the blanks round it. Fails unless more follows.
  [[gnu::always_inline]] bool skip_past(char mark) {
    while (at_ < end_ && is_blank(*at_)) ++at_;
    if (at_ == end_ || *at_ != mark) return false;
    do ++at_;
    while (at_ < end_ && is_blank(*at_));
    return at_ < end_;
  }

  // Eight bytes at a time, to the next quote or backslash.
  [[gnu::always_inline]] bool skip_string() {
    const auto zeros = [](std::uint64_t word) { return (word - swar::each_byte(1)) & ~word; };
    for (const char* at = at_ + 1; at < end_;) {
      const auto word = load<std::uint64_t>(at);
      const std::uint64_t stops =
          (zeros(word ^ swar::each_byte('"')) | zeros(word ^ swar::each_byte('\\'))) &
          swar::kHighBits;
      at += std::countr_zero(stops) / 8;
      if (stops == 0 || at >= end_) continue;
      if (*at == '"') {
        at_ = at + 1;
        return true;
      }
      at += 2;
    }
    return false;
  }

  bool skip_nested() {
    JsonNesting nesting{{at_, end_}};
    nesting.skip_value();
    at_ += std::min(nesting.at, nesting.text.size());
    return nesting.depth == 0;
  }

  bool skip_scalar() {
    while (at_ < end_ && *at_ != ',' && *at_ != '}' && !is_blank(*at_)) ++at_;
    return at_ < end_;
  }

  const char* at_;
  const char* end_;
  char separator_ = '{';
  std::string_view name_;
  std::string_view token_;
};

}  // namespace rowsort::format

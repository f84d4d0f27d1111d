#include "keys/infer/text_shape.h"

#include <algorithm>
#include <bit>

#include "base/bytes.h"
#include "base/text.h"
#include "values/cursor.h"
#include "values/swar.h"

namespace rowsort::keys {
namespace {

using swar::Lanes;

// Short of the run of digits that `alpha` cuts.
constexpr std::size_t kLongestPattern = 128;

// The bytes of a padded cell from `at`, with hyphens after its end.
Lanes lanes_at(std::string_view cell, std::size_t at) {
  constexpr Lanes kPlaces = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const auto left = static_cast<std::uint8_t>(std::min(cell.size() - at, sizeof(Lanes)));
  return kPlaces < left ? load<Lanes>(cell.data() + at) : Lanes{} + '-';
}

Lanes pattern_of(Lanes bytes) {
  const Lanes letters = (bytes | 0x20) - 'a' < 26 ? (bytes & 0x20) | 'A' : bytes;
  return bytes - '0' < 10 ? Lanes{} + '0' : letters;
}

bool has_pattern(std::string_view cell, std::string_view pattern) {
  Lanes differences{};
  for (std::size_t at = 0; at < cell.size(); at += sizeof(Lanes)) {
    differences |= pattern_of(lanes_at(cell, at)) ^ load<Lanes>(&pattern[at]);
  }
  return !swar::any_of(differences);
}

constexpr std::uint32_t ending_bit(char last) { return is_digit(last) ? 1 : 1U << (last & 0x1F); }

}  // namespace

// After chr may stand a scaffold's name, such as 2L or Un_gl000220; but Chris is no chromosome.
TextShape::Sign TextShape::chromosome_sign(std::string_view cell) {
  const bool has_capitals = cell.starts_with("CHR");
  const bool is_prefixed = cell.starts_with("chr") || cell.starts_with("Chr") || has_capitals;
  const std::string_view name = cell.substr(is_prefixed ? 3 : 0);
  if (name.empty()) return kNoChromosome;
  if (name.size() <= 2 && is_digit(name.front()) && is_digit(name.back())) {
    if (is_prefixed) return kPrefixed;
    return name.front() == '0' ? kNoChromosome : kNumber;
  }
  if (name == "X" || name == "Y" || name == "M" || name == "MT") {
    return is_prefixed ? kPrefixed : kLetter;
  }
  const auto is_in_name = [](char c) { return is_letter(c) || is_digit(c) || c == '_'; };
  const bool is_scaffold = is_prefixed && !has_capitals &&
                           (is_digit(name.front()) || is_capital(name.front())) &&
                           std::ranges::all_of(name, is_in_name);
  return is_scaffold ? kPrefixed : kNoChromosome;
}

void TextShape::add_code(std::string_view cell) {
  if (length_ == 0) {
    length_ = cell.size();
    if (length_ > kLongestPattern) signs_ |= kOtherPattern;
    for (std::size_t at = 0; at < length_ && !has(kOtherPattern); at += sizeof(Lanes)) {
      pattern_.resize(at + sizeof(Lanes));
      store(&pattern_[at], pattern_of(lanes_at(cell, at)));
    }
  } else if (cell.size() != length_) {
    signs_ |= kNoCode;
    return;
  } else if (!has(kOtherPattern)) {
    if (has_pattern(cell, pattern_)) return;
    signs_ |= kOtherPattern;
  }
  Lanes highest{};
  for (std::size_t at = 0; at < cell.size(); at += sizeof(Lanes)) {
    const Lanes above_blank = lanes_at(cell, at) - '!';
    highest = above_blank > highest ? above_blank : highest;
  }
  if (swar::any_of(highest > '~' - '!')) signs_ |= kNoCode;
  if (!has(kMixed) && std::ranges::any_of(cell, is_digit) && std::ranges::any_of(cell, is_letter)) {
    signs_ |= kMixed;
  }
}

bool TextShape::is_label(std::string_view cell) {
  return !cell.empty() && is_digits(cell.substr(0, cell.size() - (is_letter(cell.back()) ? 1 : 0)));
}

bool TextShape::is_of_labels() const {
  constexpr std::uint32_t kNoScale = ending_bit('A') | ending_bit('C') | ending_bit('F');
  return !has(kNoLabel) && (endings_ & kNoScale) != 0 && std::popcount(endings_) > 1;
}

void TextShape::add_label(std::string_view cell) {
  if (!is_label(cell)) {
    signs_ |= kNoLabel;
  } else if (cell.find_first_of("123456789") != std::string_view::npos) {
    endings_ |= ending_bit(cell.back());  // zero needs no unit, so it shows nothing
  }
}

void TextShape::add(std::string_view cell) {
  if (!has(kNoLabel)) add_label(trim(cell));
  if (!has(kNoChromosome)) signs_ |= chromosome_sign(cell);
  if (!has(kNoCode)) add_code(cell);
}

void TextShape::add(const TextShape& other) {
  signs_ |= other.signs_;
  endings_ |= other.endings_;
  if (other.length_ == 0) return;
  if (length_ == 0) {
    length_ = other.length_;
    pattern_ = other.pattern_;
  }
  if (length_ != other.length_) signs_ |= kNoCode;
  if (pattern_ != other.pattern_) signs_ |= kOtherPattern;
}

}  // namespace rowsort::keys

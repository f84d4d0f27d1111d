#include "keys/infer/text_proofs.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/text.h"
#include "values/swar.h"
#include "values/units.h"
#include "values/word_table.h"

namespace rowsort::keys {
namespace {

// A bit for each of the first 32 bytes of padded text, from a test of its lanes.
template <class Test>
std::uint64_t bits_where(std::string_view text, Test test) {
  return swar::bits_of(test(load<swar::Lanes>(text.data()))) |
         swar::bits_of(test(load<swar::Lanes>(text.data() + sizeof(swar::Lanes)))) << 16;
}

// Whether a date, or what looks like one, may start with these groups of digits.
bool may_start_date(std::string_view cell, std::uint64_t digits) {
  const int first = std::countr_one(digits);
  if (first == 0 || first == 3 || first > 4) return false;
  const std::uint64_t rest = digits >> (first + 1);
  const int second = std::countr_one(rest);
  if (cell[first] == '-') return second <= (first == 4 ? 3 : 2);
  const std::uint64_t last = rest >> (second + 1);
  const bool has_fourth = (last & 1) != 0 && (last >> std::countr_one(last) & 2) != 0;
  return second <= 2 && !has_fourth;
}

// What may follow a number and a space in a value, other than a month, a scale or a unit.
constexpr values::WordTable kWordsAfterNumbers(std::to_array<values::WordEntry<bool>>(
    {{"or and to x bc bce ad ce a p am pm of de del week wk kw cw quarter qtr quartal trimestre",
      true}}));

bool is_known_after_number(std::string_view word, const values::NameFilter& names) {
  return kWordsAfterNumbers.find(word) != nullptr || word.ends_with("FY") ||
         values::time_unit_named(word) != nullptr || values::bytes_in(word) != 0 ||
         values::is_scale_word(word) ||
         (names.passes(word, /*utf8=*/true) && values::month_named(word).number != 0);
}

// "W 42nd " or "S. ", which a unit or a later number would be mistaken for.
void skip_street_number(Cursor& at) {
  const char point = at.peek();
  if (point == 'N' || point == 'S' || point == 'E' || point == 'W') {
    const std::size_t size = at.peek(1) == '.' ? 2 : 1;
    if (at.peek(size) == ' ') at.skip(size + 1);
  }
  Cursor after = at;
  if (!after.take_digits().empty() &&
      after.take_any({"st ", "nd ", "rd ", "th ", "ST ", "ND ", "RD ", "TH "})) {
    at = after;
  }
}

// As a file's name has. Other scripts' points start with the higher bytes.
bool may_have_extension(std::string_view cell) {
  using swar::Lanes;
  decltype(swar::first_lanes(0)) found{};
  for (std::size_t at = 0; at + 1 < cell.size(); at += sizeof(Lanes)) {
    const auto bytes = load<Lanes>(&cell[at]);
    const auto next = load<Lanes>(&cell[at + 1]);
    found |= (((bytes == '.') & (next != ' ') & (next != ',')) | (bytes >= 0xD8)) &
             swar::first_lanes(std::min(cell.size() - at - 1, sizeof(Lanes)));
  }
  return swar::any_of(found);
}

}  // namespace

// Among hexadecimal digits, a value has a digit only after the e of an exponent, or after a word.
bool is_short_hash(std::string_view cell) {
  using swar::Lanes;
  if (cell.size() < 4 || cell.size() > sizeof(Lanes)) return false;
  const auto bytes = load<Lanes>(cell.data());
  const Lanes small = bytes | 0x20;
  const Lanes second = load<Lanes>(cell.data() + 1) | 0x20;
  const Lanes third = load<Lanes>(cell.data() + 2) | 0x20;
  const auto starts = [&](std::string_view word) {
    const auto letter = [&](std::size_t at) { return static_cast<std::uint8_t>(word[at]); };
    return (small == letter(0)) & (second == letter(1)) & (third == letter(2));
  };
  const auto is_letter = small - 'a' < 6;
  const auto is_odd =
      ~((bytes - '0' < 10) | is_letter) | starts("dec") | starts("feb") | starts("cad");
  const auto is_sign = is_letter & (small != 'e') & (load<Lanes>(cell.data() + 1) - '0' < 10);
  return !swar::any_of(is_odd & swar::first_lanes(cell.size())) &&
         swar::any_of(is_sign & swar::first_lanes(cell.size() - 1));
}

bool is_plain_telephone_number(std::string_view cell) {
  using swar::Lanes;
  if (cell.size() < 8 || cell.size() > 2 * sizeof(Lanes) || !is_digit(cell.back()) ||
      cell[0] == '-')
    return false;
  const std::uint64_t all = (std::uint64_t{1} << cell.size()) - 1;
  const std::uint64_t digits = all & bits_where(cell, [](Lanes c) { return c - '0' < 10; });
  const std::uint64_t spaces = bits_where(cell, [](Lanes c) { return c == ' '; });
  const std::uint64_t marks =
      all & (spaces | (cell[0] == '+' ? 1 : 0) |
             bits_where(cell, [](Lanes c) { return (c == '-') | (c - '(' < 2); }));
  if ((digits | marks) != all || (marks & marks >> 1 & marks >> 2) != 0 ||
      std::popcount(digits) < 7 || may_start_date(cell, digits)) {
    return false;
  }
  // A range may end with a season, such as 2021-22.
  if (cell.end()[-3] == '-' && is_digits(cell.substr(cell.size() - 7, 4))) return false;
  // In a number, a space between digits marks thousands, and a range has only two numbers.
  const std::uint64_t groups = digits & ~(digits << 1);
  const std::uint64_t spaced = groups & spaces << 1 & digits << 2;
  const std::uint64_t triples = digits & digits >> 1 & digits >> 2 & ~(digits >> 3);
  return (spaced & ~triples) != 0 || std::popcount(groups & ~spaced) > 2;
}

bool is_decomposed_korean(std::string_view cell) {
  const auto is_jamo = [&](std::size_t at) {  // U+1100 to U+11FF
    return (load<std::uint32_t>(&cell[at]) & 0xC0FCFF) == 0x8084E1;
  };
  std::size_t at = 0;
  while (at < cell.size() && is_jamo(at)) at += at + 3 < cell.size() && cell[at + 3] == ' ' ? 4 : 3;
  return at == cell.size() && at != 0;
}

bool is_numbered_name(std::string_view cell, const values::NameFilter& names) {
  using swar::Lanes;
  constexpr std::size_t kMaxDigits = 6;  // more may be a telephone number
  const std::size_t digits = swar::leading_digits(swar::load_digits(cell.data()));
  if (digits == 0 || digits > kMaxDigits || cell.size() < digits + 2 || cell[digits] != ' ')
    return false;
  Cursor at(cell.substr(digits + 1));
  skip_street_number(at);
  const std::string_view rest = at.rest();
  const std::uint64_t letters = bits_where(rest, [](Lanes c) { return (c | 0x20) - 'a' < 26; });
  const std::string_view word = rest.substr(0, std::countr_one(letters));
  Cursor after(rest.substr(word.size()));
  const bool is_whole = after.done() || (after.take_any({" ", ", ", ". "}) &&
                                         (is_letter(after.peek()) || is_digit(after.peek())));
  return !word.empty() && is_whole && !may_have_extension(cell) &&
         !is_known_after_number(word, names);
}

}  // namespace rowsort::keys

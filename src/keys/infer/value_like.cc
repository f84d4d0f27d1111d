#include "keys/infer/value_like.h"

#include <algorithm>
#include <array>

#include "values/calendar_names.h"
#include "values/number.h"
#include "values/swar.h"
#include "values/units.h"
#include "values/word_table.h"

namespace rowsort::keys {
namespace {

constexpr auto kValueLikePrefixes =
    std::to_array<PrefixPattern>({{"s", "pu", "rm", "im"},
                                  {"fa", "au", "lt", "lu"},
                                  {"w", "ie", "ne", "tk"},
                                  {"kcw", "wk", "0123456789 "},
                                  {"q", "u", "a", "r"},
                                  {"q", "t", "r"},
                                  {"Q", "1234"},
                                  {"^%[*", kDigits},
                                  {"\xC3", "\x97"},
                                  {"\xE7", "\xAC\xB4\xBA", "\xAC\x84\xA6", kDigits}});

constexpr values::WordTable kPeriods(std::to_array<values::WordEntry<bool>>(
    {{"spring summer fall autumn winter week wk kw cw w quarter qtr q h fy", true}}));

bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }

// The runs of digits at the start of a text, with a mark between each two.
struct DigitGroups {
  std::array<std::size_t, 3> sizes{};
  std::size_t count = 0;

  explicit DigitGroups(Cursor at) {
    while (is_digit(at.peek())) {
      const std::size_t size = at.take_digits().size();
      if (count < sizes.size()) sizes.at(count) = size;
      ++count;
      if (!at.take_any({" / ", ". "}) && !at.done() && !is_letter(at.peek())) at.skip(1);
    }
  }

  [[nodiscard]] bool are_like_a_date() const {
    return count == 3 && sizes[1] <= 2 &&
           (sizes[0] == 4 ? sizes[2] <= 2 : sizes[0] <= 2 && (sizes[2] == 2 || sizes[2] == 4));
  }
};

// Or an account's, or a card's.
bool is_telephone_number(std::string_view text) {
  std::size_t digits = 0;
  std::size_t points = 0;
  for (const char c : text) {
    if (digits >= 7 && (c == 'x' || c == 'e')) break;  // an extension
    if (!is_digit(c) && std::string_view(" -.()+/").find(c) == std::string_view::npos) return false;
    digits += is_digit(c) ? 1 : 0;
    points += c == '.' ? 1 : 0;
  }
  return digits >= 7 && points != 1 && !is_digits(text) && text.find(" - ") == std::string::npos &&
         !DigitGroups(Cursor(text)).are_like_a_date();
}

// A path, a file, a host, a mailbox or a DOI.
bool is_address(std::string_view text) {
  if (text.starts_with("10.") && text.find('/') - 7 <= 1 && is_digits(text.substr(3, 4))) {
    return true;
  }
  if (text.find('@') != std::string_view::npos && text.find(' ') == std::string_view::npos) {
    return true;
  }
  const std::size_t last = text.find_last_of("./\\");
  if (last == std::string_view::npos) return false;
  const std::string_view end = text.substr(last + 1);
  if (text[last] != '.') {
    return text.find(' ') == std::string_view::npos && !end.empty() && is_letter(end.front()) &&
           (end.size() > 5 || text.find_first_of("/\\") != last);
  }
  return end.size() >= 2 && end.size() <= 5 && std::ranges::all_of(end, is_alphanumeric) &&
         (is_letter(end.front()) || end == "7z");
}

// A hash, or a code in which digits follow letters. 5ft11in and 1920x1080 are not.
bool is_code(std::string_view text) {
  std::size_t turns = 0;  // from a letter to a digit
  bool has_capital = false;
  bool has_letter = false;
  bool is_hex = true;
  for (std::size_t i = text.starts_with("0x") ? 2 : 0; i < text.size(); ++i) {
    const char c = text[i];
    if (!is_alphanumeric(c)) {
      if (std::string_view("-_:+/=").find(c) == std::string_view::npos) return false;
      continue;
    }
    turns += is_digit(c) && i > 0 && is_letter(text[i - 1]) ? 1 : 0;
    has_capital = has_capital || is_capital(c);
    has_letter = has_letter || is_letter(c);
    is_hex = is_hex && is_hex_digit(c);
  }
  if (is_hex) return has_letter ? text.size() >= 4 : text.size() == 17;  // a MAC address
  const bool has_parts = std::ranges::count(text, '-') >= 1;
  return (has_capital && (turns != 0 || has_parts)) || (turns >= 2 && text.size() >= 8);
}

bool names_a_month(std::string_view text) {
  Cursor at(text);
  at.take_while([](char c) { return !is_letter(c); });
  return values::english_month(at.take_letters()) != 0;
}

bool is_like_value_from_digit(std::string_view text) {
  const DigitGroups groups{Cursor(text)};
  if (groups.sizes == std::array<std::size_t, 3>{4, 2, 2}) return false;  // sorts well as text
  const bool is_cas_number = groups.count == 3 && groups.sizes[1] == 2 && groups.sizes[2] == 1 &&
                             groups.sizes[0] >= 2 && std::ranges::count(text, '-') == 2;
  if (is_cas_number || is_telephone_number(text) || is_address(text)) return false;
  return groups.are_like_a_date() || !is_code(text) || names_a_month(text);
}

// Rs. 450 or kr 99, whatever follows.
bool starts_with_money(std::string_view text) {
  values::WrittenNumber number;
  return values::parse_number(text.substr(0, text.find_first_of(kDigits) + 1), number) &&
         !number.currency.empty();
}

// ▲2.4%, [9], N1,200, From $9, Due 9/25/2021 or Seen 2 days ago. After a sign any number will do,
// but after words it must be written as no code is.
bool is_labelled_value(std::string_view text, std::size_t first_digit) {
  constexpr std::size_t kLongestLabel = 16;
  const std::string_view label = text.substr(0, first_digit);
  std::string_view value = text.substr(first_digit);
  if (label.size() > kLongestLabel || label.find_first_of("/\\@_") != std::string_view::npos) {
    return false;
  }
  if (value.ends_with(" ago")) return true;
  if (label == "[" && value.ends_with(']')) value.remove_suffix(1);
  values::WrittenNumber number;
  if (!values::parse_number(value, number) || !number.is_evidence) {
    return label.ends_with(' ') && value.find('/') != std::string_view::npos &&
           DigitGroups(Cursor(value)).are_like_a_date();
  }
  const bool is_sign =
      (label.size() == 1 && std::string_view("%[*").find(label) != std::string_view::npos) ||
      (label.size() <= 7 && label.find_first_of("\xC2\xE2\xF0") == 0 &&
       std::ranges::none_of(label, is_letter)) ||
      label == "×" || label == "約" || label == "约" || label == "第";
  if (is_sign) return true;
  return number.unit.empty() &&
         (number.digits.either().grouped || number.digits.doubtful() || !number.currency.empty() ||
          label.ends_with('$') || value.ends_with('%'));
}

// For a cell that has a digit, but does not start with one.
bool is_like_value_from_word(std::string_view text) {
  Cursor at(text);
  values::Annotation unused;
  const bool qualified = values::take_qualifier(at, unused);
  at.take_any({"+", "-", "−", "(", "^", "="});
  Cursor after_word = at;
  const std::string_view word = values::take_name(after_word);
  Cursor money = word.size() <= 2 && after_word.peek() == '$' ? after_word : at;
  if (values::take_currency_symbol(money) || word.empty()) {
    money.take_spaces();
    money.take_any({"-", "."});
    return is_digit(money.peek()) && !is_telephone_number(text) && !is_code(money.rest());
  }
  if (qualified) return false;
  if (word.size() <= 3 && starts_with_money(text)) return true;
  if (word.size() == 3 && std::ranges::all_of(word, is_capital) && values::is_known_unit(word)) {
    if (after_word.take_spaces()) return is_digit(after_word.peek());  // EUR 5
  }
  if (is_address(text) || !is_calendar_word(word)) return false;
  after_word.take_any({".", ",", "-", "/"});
  const bool spaced = after_word.take_spaces();
  // Week 5 and W5 are names; with a year, they are dates.
  if (kPeriods.find(word) != nullptr) {
    const auto digits = std::ranges::count_if(text, is_digit);
    const bool has_season = word.size() > 3 && to_lower(word.back()) != 'k' && word.size() < 7;
    return (has_season && spaced && digits >= 2) || (digits >= 5 && text.find(' ') != text.npos);
  }
  if (text.size() == word.size() + 1) return false;  // MARCH1 and OCT4 are genes
  const bool is_english = values::english_month(word) != 0 || values::english_weekday(word) != 0;
  return (is_digit(after_word.peek()) && (spaced || is_english)) ||
         is_calendar_word(values::take_name(after_word));
}

// The rare short number among long ones is the likeliest to be out of place.
std::uint64_t width_rank(std::string_view digits, bool is_negative) {
  const std::uint64_t rank = digits.size() * 2 + (digits.front() >= '5' ? 1 : 0);
  return rank * 2 + (is_negative ? 1 : 0);
}

}  // namespace

std::span<const PrefixPattern> value_like_prefixes() { return kValueLikePrefixes; }

bool is_calendar_word(std::string_view word) {
  return kPeriods.find(word) != nullptr || values::month_named(word).number != 0 ||
         (word.size() > 2 && values::weekday_named(word).number != 0);
}

bool count_value_like(std::string_view text, std::string_view written, std::uint64_t offset,
                      ColumnStats& stats) {
  const std::size_t first_digit =
      Cursor(text).take_while([](char c) { return !is_digit(c); }).size();
  if (first_digit == text.size()) return false;
  if (first_digit == 0 ? !is_like_value_from_digit(text) : !is_like_value_from_word(text)) {
    if (first_digit == 0 || !is_labelled_value(text, first_digit)) return false;
    stats.add(CommonStat::kLabelled);
  }
  stats.add(CommonStat::kValueLike);
  stats.sample(CommonStat::kValueLike, random_rank(written), offset, written);
  const std::string_view digits = Cursor(text.substr(first_digit)).take_digits();
  stats.sample(CommonStat::kValueLikeWidths, width_rank(digits, text.front() == '-'), offset,
               written);
  return true;
}

ValueLikeSamples::ValueLikeSamples(const ColumnStats& stats, std::uint64_t offset)
    : cells_(stats.sampled(CommonStat::kValueLike)) {
  for (const Sampled& width : stats.sampled(CommonStat::kValueLikeWidths)) {
    if (width.rank < 64 && width.offset <= offset) widths_ |= std::uint64_t{1} << width.rank;
  }
}

bool ValueLikeSamples::leave_out(std::string_view written, std::uint64_t rank,
                                 std::uint64_t offset) const {
  // The digits may go on past a word, or in another script.
  const std::size_t size =
      std::min(swar::leading_digits(swar::load_digits(written.data())), written.size());
  if (size == 8 || (size < written.size() && !is_ascii(written[size])) ||
      (widths_ >> width_rank(written.substr(0, size), false) & 1) == 0) {
    return false;
  }
  if (cells_.size() == kMaxSampled && cells_.back().rank < rank) return true;
  const auto same = std::ranges::lower_bound(cells_, rank, {}, &Sampled::rank);
  return same != cells_.end() && same->rank == rank && same->offset <= offset;
}

bool fallback_needs_profile(const ColumnStats& encoded) {
  const std::uint64_t cells = encoded.examined + encoded.unexamined;
  const std::uint64_t value_like = encoded.count(CommonStat::kValueLike);
  if ((value_like + encoded.unexamined) * 2 <= cells) return false;
  return value_like * 2 <= cells || encoded.has(CommonStat::kLabelled) ||
         encoded.unexamined != encoded.count(CommonStat::kPassedOver);
}

}  // namespace rowsort::keys

#include "values/number.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "values/units.h"
#include "values/word_table.h"

namespace rowsort::values {
namespace {

// Whether the word puts an amount below the plain one.
constexpr WordTable kQualifiers(std::to_array<WordEntry<bool>>({
    {"under below less fewer up almost nearly", true},
    {"over above more about around approx approximately c ca circa", false},
}));

constexpr WordTable kOrdinalEndings(
    std::to_array<WordEntry<bool>>({{"st nd rd th er re ère ème eme º ª", true}}));

constexpr auto kSuperscripts =
    std::to_array<std::string_view>({"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"});

constexpr auto kVulgarFractions =
    std::to_array<WordEntry<std::array<unsigned, 2>>>({{"½", {1, 2}},
                                                       {"¼", {1, 4}},
                                                       {"¾", {3, 4}},
                                                       {"⅓", {1, 3}},
                                                       {"⅔", {2, 3}},
                                                       {"⅛", {1, 8}},
                                                       {"⅜", {3, 8}},
                                                       {"⅝", {5, 8}},
                                                       {"⅞", {7, 8}}});

// Close enough to tell which end of a range is lower.
double roughly(const WrittenNumber& number, std::int64_t exponent) {
  double value = approximate(number.digits.either());
  if (exponent != 0) value *= std::pow(10.0, static_cast<double>(exponent));
  return number.negative ? -value : value;
}

class NumberScanner {
 public:
  NumberScanner(std::string_view text, WrittenNumber& number, bool ends_range = false)
      : text_(text), at_(text), number_(number), ends_range_(ends_range) {}

  bool scan() {
    while (!is_digit(at_.peek()) && take_prefix()) at_.take_spaces();
    if (!take_body()) return false;
    if (!at_.done()) take_scale();
    while (!at_.done()) {
      const bool spaced = at_.take_spaces();
      if (!take_suffix(spaced)) return false;
      number_.may_be_size = false;
    }
    return !bracket_open_;
  }

 private:
  bool take_minus() { return at_.take('-') || at_.take("−"); }

  bool take_sign() {
    if (signed_) return false;
    bracket_open_ = at_.take('(');
    number_.negative = bracket_open_ || take_minus() || at_.take("–");
    signed_ = number_.negative || at_.take('+');
    return signed_;
  }

  // `capitals` may come first, as in R$ and US$.
  bool take_currency(std::size_t capitals) {
    Cursor after = at_;
    after.skip(capitals);
    if (!number_.currency.empty() || !take_currency_symbol(after)) return false;
    number_.currency = after.since(at_);
    at_ = after;
    return true;
  }

  // R$, Rs., EUR or No.
  bool take_word_prefix() {
    Cursor after = at_;
    const std::string_view word = after.take_letters();
    const bool capitals = std::ranges::all_of(word, is_capital);
    if (capitals && word.size() <= 2 && after.peek() == '$') return take_currency(word.size());
    const Currency* const currency = currency_named(word);
    const bool may_touch = currency != nullptr && currency->may_touch && is_digit(after.peek());
    if (capitals && word.size() == 3) {
      // Any other code needs the space, or INV-12 would be minus twelve.
      const bool is_known = currency != nullptr && currency->is_code && may_touch;
      if (!number_.unit.empty() || (!is_known && !after.take_space())) return false;
      number_.unit = word;
    } else if (currency != nullptr && !currency->is_code) {
      const bool apart = (word.size() > 1 && after.take('.')) || after.take_space();
      if (!number_.currency.empty() || (!apart && !may_touch) ||
          (!is_capital(word.front()) && word != "kr")) {
        return false;
      }
      number_.currency = word;
    } else if (after = at_; after.take_any({"S/.", "S/", "zł"})) {
      number_.currency = after.since(at_);
    } else if (!after.take_any({"No.", "no.", "Nr.", "AD "})) {
      return false;
    }
    at_ = after;
    return true;
  }

  bool take_prefix() {
    const bool is_first = at_.left() == text_.size();
    if (is_first && (at_.peek() == '-' || at_.peek() == '+')) return take_sign();
    if (at_.peek() == '.' || at_.peek() == ',') return false;
    number_.may_be_size = false;
    if (is_first && at_.take_any({"#", "№"})) {
      number_.is_evidence = at_.left() != 6;  // or it may be a colour
      return true;
    }
    if (is_letter(at_.peek()) ? take_word_prefix() : take_currency(0) || take_sign()) return true;
    return is_first && take_qualifier(at_, number_.annotation);
  }

  bool take_infinity() {
    number_.infinite =
        at_.take_without_case("infinity") || at_.take_without_case("inf") || at_.take("∞");
    number_.digits.fit = {true, true};
    number_.may_be_size = false;
    // "Info" is not an infinite number of o.
    return number_.infinite && number_.annotation.text.empty() &&
           (at_.done() || at_.rest() == ")" || at_.rest() == "%");
  }

  void set_worked_out(const char* point, const char* end) {
    const char* const begin = number_.worked_out.data();
    const Magnitude magnitude{.whole = {begin, point}, .fraction = {point, end}};
    number_.digits = {magnitude, magnitude, {true, true}};
    number_.may_be_size = false;
  }

  bool take_hexadecimal() {
    at_.skip(2);
    const std::string_view digits = at_.take_while(is_hex_digit);
    if (digits.size() > 32) return false;
    __uint128_t value = 0;
    for (const char c : digits) value = value << 4 | hex_value(c);
    const char* const end = fmt::format_to(number_.worked_out.data(), "{}", value);
    set_worked_out(end, end);
    return at_.done();
  }

  // 3/8, 1 1/4, 1-1/4 or 1¼. Twenty places tell any two apart, as the parts have nine digits.
  bool take_fraction() {
    Cursor after = at_;
    unsigned whole = 0;
    unsigned above = 0;
    unsigned below = 0;
    const bool has_digits = after.take_number(1, 9, whole);
    if (after.peek() == '/') {
      std::swap(whole, above);
    } else {
      const bool apart = has_digits && (after.take_space() || after.take('-'));
      for (const auto& [sign, parts] : kVulgarFractions) {
        if (below == 0 && !is_ascii(after.peek()) && after.take(sign)) {
          std::tie(above, below) = std::pair(parts[0], parts[1]);
        }
      }
      if (below == 0 && !(apart && after.take_number(1, 9, above))) return false;
    }
    // 3/8 may as well be a date or a score.
    const bool has_slash = below == 0;
    if (has_slash && !(has_digits && after.take('/') && after.take_number(1, 9, below))) {
      return false;
    }
    if (below == 0) return false;
    char* const point = fmt::format_to(number_.worked_out.data(), "{}", whole + above / below);
    char* end = point;
    for (std::uint64_t left = above % below; left != 0 && end != point + 20; left %= below) {
      left *= 10;
      *end++ = static_cast<char>('0' + left / below);
    }
    set_worked_out(point, end);
    number_.is_fraction = has_slash;
    number_.is_evidence = !has_slash;
    at_ = after;
    return true;
  }

  // 2021/22 and 2021-22, by the first year.
  bool take_season(const Magnitude& year) {
    if (at_.left() != 3 || year.whole.size() != 4 || year.marked) return false;
    const std::string_view next = at_.rest().substr(1);
    if ((at_.peek() != '/' && at_.peek() != '-') || !is_digits(next) ||
        value_of(next) != (value_of(year.whole) + 1) % 100) {
      return false;
    }
    number_.annotation.text = at_.rest();
    number_.may_be_size = false;
    at_.skip(3);
    return true;
  }

  // Accountants write zero as "$ -".
  bool take_nil() {
    if (!at_.done() || !number_.negative || bracket_open_ || number_.currency.empty()) return false;
    set_worked_out(number_.worked_out.data(), number_.worked_out.data());
    return true;
  }

  bool take_body() {
    if (at_.peek() == '0' && to_lower(at_.peek(1)) == 'x' && is_hex_digit(at_.peek(2))) {
      return take_hexadecimal();
    }
    const Cursor start = at_;
    Digits& digits = number_.digits;
    if (!take_digits(at_, digits)) return take_nil() || take_fraction() || take_infinity();
    if (at_.done() || take_season(digits.either())) return true;
    if (!is_letter(at_.peek()) && !is_letter(at_.peek(1)) && at_.peek() != '%' &&
        !(digits.either().marked && digits.fit.point != digits.fit.comma)) {
      const Cursor end = std::exchange(at_, start);
      if (take_fraction()) return true;
      at_ = end;
    }
    if (take_exponent() || take_power_of_ten()) {
      digits.fit.point = digits.fit.point && !digits.under_point.grouped;
      digits.fit.comma = digits.fit.comma && !digits.under_comma.grouped;
    }
    return digits.fit.any();
  }

  bool take_exponent() {
    Cursor after = at_;
    const bool is_fortran = number_.digits.under_point.marked && after.peek() == 'D' &&
                            (after.peek(1) == '+' || after.peek(1) == '-') && after.take('D');
    return (is_fortran || after.take('e') || after.take('E')) && take_power(after);
  }

  // ×10⁻³ or x 10^-3.
  bool take_power_of_ten() {
    Cursor after = at_;
    after.take_space();
    if (!after.take_any({"×", "x", "*", "·", "⋅"})) return false;
    after.take_space();
    if (!after.take("10")) return false;
    if (after.take('^')) return take_power(after);
    const bool negative = after.take("⁻");
    std::int64_t power = 0;
    for (std::size_t count = 0; count < kMaxExponentDigits; ++count) {
      const auto* digit = std::ranges::find_if(
          kSuperscripts, [&](std::string_view sign) { return after.take(sign); });
      if (digit == kSuperscripts.end()) return count != 0;
      power = power * 10 + (digit - kSuperscripts.begin());
      set_exponent(negative ? -power : power, after);
    }
    return true;
  }

  void set_exponent(std::int64_t exponent, const Cursor& end) {
    number_.exponent = exponent;
    number_.may_be_size = false;
    at_ = end;
  }

  bool take_power(Cursor after) {
    const bool negative = after.take('-') || after.take("−");
    if (!negative) after.take('+');
    if (!is_digit(after.peek())) return false;
    const std::string_view digits = without_leading_zeros(after.take_digits());
    number_.exponent_too_long = digits.size() > kMaxExponentDigits;
    const auto size = static_cast<std::int64_t>(value_of(digits.substr(0, kMaxExponentDigits)));
    set_exponent(negative ? -size : size, after);
    return true;
  }

  // Or the ending of an ordinal.
  void take_scale() {
    Cursor after = at_;
    const bool spaced = after.take_spaces();
    if (!is_letter(after.peek()) && is_ascii(after.peek())) return;
    Cursor ending = after;
    const std::string_view word =
        ending.take_while([](char c) { return is_letter(c) || !is_ascii(c); });
    const std::size_t letter = std::string_view("KMBT").find(word == "k" ? 'K' : word.front());
    if (!spaced && word.size() > 1 && kOrdinalEndings.find(word) != nullptr) {
      at_ = ending;
    } else if (const int exponent = take_scale_word(after, !number_.currency.empty())) {
      scale_ = exponent;
      number_.has_scale_word = true;
      at_ = after;
    } else if (word.size() == 1 && letter != std::string_view::npos && ending.peek() != '/' &&
               !is_digit(ending.peek())) {
      scale_ = 3 * static_cast<int>(letter + 1);
      number_.exponent += scale_;
      number_.scale_letter = "KMBT"[letter];
      at_ = ending;
      return;
    } else {
      return;
    }
    number_.exponent += scale_;
    number_.may_be_size = false;
  }

  // 555-0100 and 12345-6789 sort well by their start, but are no evidence of a range.
  bool take_code_tail() {
    const std::string_view start = text_.substr(0, text_.size() - at_.left());
    if (at_.peek() != '-' || text_.size() < 6) return false;
    const std::string_view end = at_.rest().substr(1);
    if (!is_digits(start) || !is_digits(end)) return false;
    const bool is_round = end.front() != '0' && (end.back() == '0' || end.back() == '9');
    const bool may_be_year = start.size() <= 2 && end.size() == 4;
    const bool is_near = start.size() == end.size() && (end.size() < 4 || start[0] == end[0]);
    const bool rises = std::pair(start.size(), start) < std::pair(end.size(), end);
    number_.is_evidence = rises && (is_round || is_near) && !may_be_year;
    number_.is_range = number_.is_evidence;
    number_.annotation.text = at_.rest();
    at_.skip(at_.left());
    return true;
  }

  // The start of 10-20 kg or $10-20K has the unit and the scale of the end.
  bool take_range_end() {
    if (ends_range_ || number_.is_fraction) return false;
    if (take_code_tail()) return true;
    Cursor after = at_;
    if (!after.take_any({"-", "–", "—", "to ", "~", "～"})) return false;
    after.take_spaces();
    WrittenNumber end;
    if (after.done() || !NumberScanner(after.rest(), end, /*ends_range=*/true).scan() ||
        end.infinite || end.is_fraction) {
      return false;
    }
    if (scale_ == 0 && roughly(number_, 0) < roughly(end, 0) &&
        (end.scale_letter != 0 || end.has_scale_word)) {
      number_.exponent += end.exponent;
    }
    const bool one_unit = number_.unit.empty() || number_.unit == end.unit;
    number_.runs_backwards =
        one_unit && roughly(number_, number_.exponent) >= roughly(end, end.exponent);
    if (number_.runs_backwards) return false;
    const MarkFit fit = number_.digits.fit & end.digits.fit;
    if (!fit.any()) return false;
    number_.digits.fit = fit;
    number_.is_range = true;
    if (number_.unit.empty()) number_.unit = end.unit;
    number_.annotation.text = at_.rest();
    at_.skip(at_.left());
    return true;
  }

  // 44 BC is before 9 AD.
  bool take_era() {
    const std::string_view era = at_.rest();
    const bool before = era == "BC" || era == "BCE" || era == "B.C.";
    if (signed_ || (!before && era != "AD" && era != "CE" && era != "A.D.")) return false;
    number_.negative = before;
    at_.skip(era.size());
    return true;
  }

  bool take_suffix(bool spaced) {
    if (bracket_open_ && at_.take(')')) {
      bracket_open_ = false;
      return true;
    }
    if (!percent_ && at_.take('%')) {
      percent_ = true;
      return true;
    }
    if (spaced && is_capital(at_.peek()) && take_era()) return true;
    const bool is_word = is_letter(at_.peek());
    const bool may_be_annotation = !is_word || (spaced && at_.left() > 3);
    if (may_be_annotation && !bracket_open_ &&
        (take_annotation(at_, number_.annotation) || take_range_end())) {
      return true;
    }
    if (!signed_ && take_minus()) {
      signed_ = number_.negative = true;
      at_.take_spaces();
      take_currency(0);
      return at_.done();  // "5-a" and "5 - low" are labels
    }
    if (at_.peek() == '+' && number_.annotation.text.empty()) {
      number_.annotation.text = "+";
      return at_.take('+');
    }
    if (take_currency(0) || at_.take_any({"/-", ":-"})) return true;
    if (!number_.unit.empty()) return false;
    number_.unit = take_unit(at_);
    number_.unit_is_attached = !spaced;
    return !number_.unit.empty();
  }

  std::string_view text_;
  Cursor at_;
  WrittenNumber& number_;
  bool ends_range_;
  int scale_ = 0;
  bool signed_ = false;
  bool bracket_open_ = false;
  bool percent_ = false;
};

}  // namespace

bool take_qualifier(Cursor& at, Annotation& annotation) {
  Cursor after = at;
  bool below = false;
  if (is_letter(at.peek())) {
    const std::string_view word = after.take_letters();
    const bool* found = kQualifiers.find(word);
    if (found == nullptr) return false;
    const bool has_more = after.take_without_case(" than") || after.take_without_case(" to");
    if (!has_more && equal_without_case(word, "up")) return false;
    below = *found;
    const bool has_dot = after.take('.');
    // C.1 and C 5 are labels.
    if ((!after.take_spaces() && !has_dot) || (word.size() == 1 && (!has_dot || word == "C")))
      return false;
  } else {
    below = after.take_any({"<=", "<", "≤"});
    if (!below && !after.take_any({"~", "=", ">=", ">", "≥", "≈"})) return false;
    after.take_spaces();
  }
  annotation = {after.since(at), below};
  at = after;
  return true;
}

bool take_annotation(Cursor& at, Annotation& annotation) {
  const std::string_view rest = at.rest();
  Cursor after = at;
  const bool below = after.take_any(
      {"or less", "or fewer", "or under", "or below", "or younger", "and under", "and below"});
  if (!below && !after.take_any({"or more", "or over", "or above", "or older", "or higher",
                                 "and over", "and above", "and up", "and older"})) {
    while (after.take('*') || after.take('?') || after.take('#') || after.take_any({"†", "‡"})) {
    }
    if (Cursor note = after; after.left() < rest.size() && note.take_spaces()) {
      if (is_letter(note.peek()) || note.peek() == '(') after.skip(after.left());  // a footnote
    } else if (after.take_any({"±", "+/-", "+-"})) {
      after.take_spaces();
      if (is_digit(after.peek())) after.skip(after.left());
    } else if ((after.peek() == '(' || after.peek() == '[') &&
               (rest.ends_with(')') || rest.ends_with(']'))) {
      after.skip(after.left());
    }
  }
  if (rest.empty() || !after.done() || rest == "±") return false;
  annotation = {rest, annotation.below || below};
  at = after;
  return true;
}

void append_annotation(Bytes& out, std::size_t begin, const Annotation& annotation) {
  if (annotation.text.empty()) return;
  nudge_decimal(out, begin, annotation.below);
  append_natural(out, annotation.text);
}

bool parse_number(std::string_view text, WrittenNumber& number) {
  return NumberScanner(text, number).scan();
}

}  // namespace rowsort::values

#include "keys/types/number_syntax.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <array>

namespace rowsort::keys {
namespace {

constexpr std::string_view kCapitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

constexpr auto kNumberOpenings = std::to_array<Opening>({
    // The bytes above ASCII start the currency symbols, the minus sign and the infinity sign.
    {"0123456789+-(.,$\xC2\xD6\xD8\xDF\xE0\xE1\xE2\xEA\xEF\xF0"},
    {"i", "n", "f"},
    {kCapitals, kCapitals, kCapitals, " "},
    {kCapitals, kCapitals, "$"},
    {kCapitals, "$"},
});

bool take_currency_symbol(Cursor& at) {
  if (is_ascii(at.peek())) return at.take('$');
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(at.rest().data());
  std::int32_t size = 0;
  UChar32 code = 0;
  U8_NEXT_UNSAFE(bytes, size, code);
  if (u_charType(code) != U_CURRENCY_SYMBOL) return false;
  at.skip(static_cast<std::size_t>(size));
  return true;
}

bool at_currency_symbol(Cursor at) { return take_currency_symbol(at); }

// One byte of a unit such as kg, km/h or °C.
bool take_unit_byte(Cursor& at) {
  const char c = at.peek();
  const bool continues_character = (c & 0xC0) == 0x80;
  const bool fits =
      is_ascii(c) ? is_letter(c) || c == '/'
                  : continues_character || (!at_currency_symbol(at) && !Cursor(at).take_space());
  if (fits) at.skip(1);
  return fits;
}

// One or two words, as in "sq ft". Digits belong to it only in m2 and m3.
std::string_view take_unit(Cursor& at) {
  constexpr std::size_t kLongest = 32;
  const Cursor start = at;
  const auto take_word = [&] {
    while (at.since(start).size() <= kLongest && take_unit_byte(at)) {
    }
  };
  take_word();
  if (at.since(start).empty()) return {};
  if (at.peek() == ' ' && is_letter(at.peek(1))) {
    at.skip(1);
    take_word();
  }
  const bool powered = at.since(start).ends_with('m') && (at.take('2') || at.take('3'));
  if (!powered) at.take('.');
  if (at.since(start).size() > kLongest) at = start;
  return at.since(start);
}

class NumberScanner {
 public:
  NumberScanner(std::string_view text, WrittenNumber& number) : at_(text), number_(number) {}

  bool scan() {
    while (!is_digit(at_.peek()) && take_prefix()) at_.take_spaces();
    if (!take_body()) return false;
    if (!at_.done()) take_scale();
    while (!at_.done()) {
      at_.take_spaces();
      if (!take_suffix()) return false;
    }
    return !bracket_open_;
  }

 private:
  bool take_minus() { return at_.take('-') || at_.take("−"); }

  bool take_sign() {
    if (signed_) return false;
    bracket_open_ = at_.take('(');
    number_.negative = bracket_open_ || take_minus();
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

  // The space is required, or INV-12 would be minus twelve.
  bool take_code() {
    Cursor after = at_;
    after.skip(3);
    if (!number_.unit.empty() || !after.take_space()) return false;
    number_.unit = at_.rest().substr(0, 3);
    at_ = after;
    return true;
  }

  bool take_prefix() {
    std::size_t capitals = 0;
    while (capitals < 3 && is_capital(at_.peek(capitals))) ++capitals;
    if (capitals == 3) return take_code();
    if (capitals > 0) return at_.peek(capitals) == '$' && take_currency(capitals);
    return take_currency(0) || take_sign();
  }

  bool take_infinity() {
    number_.infinite =
        at_.take_without_case("infinity") || at_.take_without_case("inf") || at_.take("∞");
    number_.fits_point = number_.fits_comma = number_.infinite;
    // "Info" is not an infinite number of o.
    return number_.infinite && (at_.done() || at_.peek() == ')' || at_.peek() == '%');
  }

  // A mark under which the digits end sooner cannot fit, since nothing may follow them with more.
  bool take_body() {
    Cursor after_comma = at_;
    number_.fits_point = take_magnitude(at_, '.', number_.under_point);
    if (!number_.under_point.marked && !number_.under_point.grouped && at_.peek() != ',') {
      if (!number_.fits_point) return take_infinity();
      number_.fits_comma = true;
      number_.under_comma = number_.under_point;
    } else if (take_magnitude(after_comma, ',', number_.under_comma)) {
      number_.fits_comma = after_comma.left() <= at_.left();
      number_.fits_point = number_.fits_point && at_.left() <= after_comma.left();
      if (number_.fits_comma) at_ = after_comma;
    }
    if (take_exponent()) {
      number_.fits_point = number_.fits_point && !number_.under_point.grouped;
      number_.fits_comma = number_.fits_comma && !number_.under_comma.grouped;
    }
    return number_.fits_point || number_.fits_comma;
  }

  bool take_exponent() {
    Cursor after = at_;
    if (!after.take('e') && !after.take('E')) return false;
    const bool negative = after.take('-') || after.take("−");
    if (!negative) after.take('+');
    if (!is_digit(after.peek())) return false;
    const std::string_view digits = without_leading_zeros(after.take_digits());
    number_.exponent_too_long = digits.size() > kMostExponentDigits;
    const auto size = static_cast<std::int64_t>(value_of(digits.substr(0, kMostExponentDigits)));
    number_.exponent = negative ? -size : size;
    at_ = after;
    return true;
  }

  // Without a currency symbol, K, M or B is left to be a unit.
  void take_scale() {
    Cursor after = at_;
    after.take_spaces();
    const std::size_t scale = std::string_view("KMB").find(after.peek());
    if (scale == std::string_view::npos || is_letter(after.peek(1))) return;
    after.skip(1);
    Cursor next = after;
    next.take_spaces();
    if (number_.currency.empty() && !at_currency_symbol(next)) return;
    number_.exponent += 3 * static_cast<std::int64_t>(scale + 1);
    at_ = after;
  }

  bool take_suffix() {
    if (bracket_open_ && at_.take(')')) {
      bracket_open_ = false;
      return true;
    }
    if (!signed_ && take_minus()) {
      signed_ = number_.negative = true;
      at_.take_spaces();
      take_currency(0);
      return at_.done();  // "5-a" and "5 - low" are labels
    }
    if (!percent_ && at_.take('%')) {
      percent_ = true;
      return true;
    }
    if (take_currency(0)) return true;
    if (!number_.unit.empty()) return false;
    number_.unit = take_unit(at_);
    return !number_.unit.empty();
  }

  Cursor at_;
  WrittenNumber& number_;
  bool signed_ = false;
  bool bracket_open_ = false;
  bool percent_ = false;
};

}  // namespace

bool parse_number(std::string_view text, WrittenNumber& number) {
  return NumberScanner(text, number).scan();
}

std::span<const Opening> number_openings() { return kNumberOpenings; }

}  // namespace rowsort::keys

#include "values/decimal.h"

#include <algorithm>
#include <cassert>

namespace rowsort::values {
namespace {

// Returns the thousands mark that it took, if any.
std::string_view take_thousands_mark(Cursor& at, char decimal_mark) {
  const Cursor start = at;
  if (!at.take(decimal_mark == '.' ? ',' : '.') && !at.take('\'') && !at.take('_') &&
      !at.take_space()) {
    at.take("’");
  }
  return at.since(start);
}

// Takes what follows the first group in 1,234,567, or in the Indian 12,34,567.
bool take_groups(Cursor& at, char decimal_mark, std::size_t first_size) {
  Cursor ahead = at;
  const std::string_view mark = take_thousands_mark(ahead, decimal_mark);
  if (mark.empty()) return false;
  const auto take_mark = [&](Cursor& from) {
    return mark.size() == 1 ? from.take(mark.front()) : from.take(mark);
  };
  std::size_t size = ahead.take_digits().size();
  if (size == 2 && first_size <= 2 && mark.front() == ',') {
    while (size == 2 && take_mark(ahead)) size = ahead.take_digits().size();
    if (size == 3) at = ahead;
    return size == 3;
  }
  if (size != 3) return false;
  do {
    at = ahead;
  } while (take_mark(ahead) && ahead.take_digits().size() == 3);
  return true;
}

bool take_under(Cursor& at, char mark, Magnitude& magnitude) {
  if (!take_magnitude(at, mark, magnitude)) return false;
  Cursor after = at;
  if (magnitude.fraction.empty() && (magnitude.marked || after.take(mark)) &&
      after.take_any({"--", "-", "–", "—"})) {
    magnitude.marked = true;
    at = after;
  }
  return true;
}

std::string_view without_trailing_zeros(std::string_view digits) {
  while (!digits.empty() && digits.back() == '0') digits.remove_suffix(1);
  return digits;
}

char* put_exponent(char* to, std::int64_t exponent) {
  const std::int64_t lead = kExponentZeroLead + exponent;
  *to++ = static_cast<char>(std::clamp<std::int64_t>(lead, kTinyLead, kHugeLead));
  if (lead > kTinyLead && lead < kHugeLead) return to;
  return put_big_endian(to, static_cast<std::uint64_t>(exponent + kExponentBias), 5);
}

// Writes the digits of both parts two to a byte, after a zero if `shifted`.
char* put_pairs(char* to, std::string_view whole, std::string_view fraction, bool shifted) {
  const auto put = [&](char tens, char ones) {
    *to++ = static_cast<char>(((tens - '0') * 10 + (ones - '0')) * 2 + 1);
  };
  char held = shifted ? '0' : '\0';
  for (const std::string_view part : {whole, fraction}) {
    if (part.empty()) continue;
    std::size_t done = 0;
    if (held != '\0') put(held, part[done++]);
    for (; done + 1 < part.size(); done += 2) put(part[done], part[done + 1]);
    held = done < part.size() ? part[done] : '\0';
  }
  if (held != '\0') put(held, '0');
  to[-1] = static_cast<char>(to[-1] & ~1);
  return to;
}

void append_ungrouped(Bytes& out, bool negative, std::string_view whole, std::string_view fraction,
                      std::int64_t exponent) {
  whole = without_leading_zeros(whole);
  // The value is 0.DIGITS times ten to the `point`.
  std::int64_t point = exponent + std::ssize(whole);
  if (whole.empty()) {
    const std::string_view significant = without_leading_zeros(fraction);
    point -= std::ssize(fraction) - std::ssize(significant);
    fraction = significant;
  }
  fraction = without_trailing_zeros(fraction);
  if (fraction.empty()) whole = without_trailing_zeros(whole);
  if (whole.empty() && fraction.empty()) {
    out.push_back(static_cast<char>(kZeroLead));
    return;
  }
  char* const begin = out.room((whole.size() + fraction.size()) / 2 + 8);
  const bool odd = point % 2 != 0;
  char* const end =
      put_pairs(put_exponent(begin, (point + (odd ? 1 : 0)) / 2), whole, fraction, odd);
  if (negative) invert(begin, end);
  out.end_at(end);
}

}  // namespace

bool take_magnitude(Cursor& at, char mark, Magnitude& magnitude) {
  const Cursor start = at;
  const std::string_view first = at.take_digits();
  magnitude.grouped = !at.done() && at.peek() != mark && !first.empty() && first.size() <= 3 &&
                      first.front() != '0' && take_groups(at, mark, first.size());
  magnitude.whole = at.since(start);
  // "5." is a number, but "5," is more likely part of a list.
  const bool may_end_at_mark = mark == '.' && !first.empty();
  magnitude.marked = (is_digit(at.peek(1)) || may_end_at_mark) && at.take(mark);
  magnitude.fraction = magnitude.marked ? at.take_digits() : std::string_view();
  return !first.empty() || magnitude.marked;
}

// A mark under which the digits end sooner cannot fit, since nothing may follow them with more.
bool take_digits(Cursor& at, Digits& digits) {
  Cursor after_comma = at;
  digits.fit.point = take_under(at, '.', digits.under_point);
  digits.fit.comma = false;
  const Magnitude& point = digits.under_point;
  if (point.marked && !point.grouped && point.fraction.size() != 3) return true;  // no thousands
  if (!point.marked && !point.grouped && at.peek() != ',') {
    digits.fit.comma = digits.fit.point;
    digits.under_comma = digits.under_point;
  } else if (take_under(after_comma, ',', digits.under_comma)) {
    digits.fit.comma = after_comma.left() <= at.left();
    digits.fit.point = digits.fit.point && at.left() <= after_comma.left();
    if (digits.fit.comma) at = after_comma;
  }
  return digits.fit.any();
}

double approximate(const Magnitude& magnitude) {
  double value = 0;
  double divisor = 1;
  for (const char c : magnitude.whole) value = is_digit(c) ? value * 10 + (c - '0') : value;
  for (const char c : magnitude.fraction.substr(0, 30)) {
    value = value * 10 + (c - '0');
    divisor *= 10;
  }
  return value / divisor;
}

void append_decimal(Bytes& out, bool negative, const Magnitude& magnitude, std::int64_t exponent) {
  if (!magnitude.grouped) {
    append_ungrouped(out, negative, magnitude.whole, magnitude.fraction, exponent);
    return;
  }
  fmt::basic_memory_buffer<char, 64> digits;
  digits.resize(magnitude.whole.size());
  std::size_t size = 0;
  for (const char c : magnitude.whole) {
    digits[size] = c;
    size += is_digit(c) ? 1 : 0;
  }
  append_ungrouped(out, negative, {digits.data(), size}, magnitude.fraction, exponent);
}

void append_infinity(Bytes& out, bool negative) {
  out.push_back(static_cast<char>(negative ? ~kInfinityLead : kInfinityLead));
}

// A pair of 00 never ends a decimal and no pair is above 99, which leaves room for both. Zero
// moves by less than the least exponent.
void nudge_decimal(Bytes& out, std::size_t begin, bool down) {
  const auto lead = static_cast<std::uint8_t>(out[begin]);
  const bool negative = lead == kZeroLead ? down : lead < kZeroLead;
  if (lead == kZeroLead) {
    out[begin] = static_cast<char>(kTinyLead);
    out.append(std::string_view("\0\0\0\0\0", 5));
  } else {
    if (negative) invert(&out[begin], out.end());
    const bool shrinks = down != negative;
    char& last = out[out.size() - 1];
    last = static_cast<char>(last + (shrinks ? -1 : 1));
    out.push_back(shrinks ? '\xFF' : '\0');
  }
  if (negative) invert(&out[begin], out.end());
}

bool ExactSum::align(const Magnitude& magnitude, std::uint64_t factor, unsigned places,
                     std::uint64_t& term) {
  if (magnitude.grouped || magnitude.whole.size() + magnitude.fraction.size() > 18) return false;
  term = value_of(magnitude.whole);
  for (const char c : magnitude.fraction) term = term * 10 + static_cast<unsigned>(c - '0');
  bool overflows = __builtin_mul_overflow(term, factor, &term);
  std::size_t term_places = places + magnitude.fraction.size();
  for (; term_places < small_places_; ++term_places) {
    overflows |= __builtin_mul_overflow(term, 10, &term);
  }
  std::uint64_t sum = small_;
  for (std::size_t i = small_places_; sum != 0 && i < term_places; ++i) {
    overflows |= __builtin_mul_overflow(sum, 10, &sum);
  }
  if (overflows) return false;
  small_ = sum;
  small_places_ = term_places;
  return true;
}

void ExactSum::add(const Magnitude& magnitude, std::uint64_t factor, unsigned places) {
  std::uint64_t term = 0;
  if (align(magnitude, factor, places, term) && small_ + term >= term) {
    small_ += term;
  } else {
    add_long(magnitude, factor, places);
  }
}

bool ExactSum::subtract(const Magnitude& magnitude, std::uint64_t factor) {
  std::uint64_t term = 0;
  if (!align(magnitude, factor, 0, term) || term > small_) return false;
  small_ -= term;
  return true;
}

// Long multiplication. Nine times kMaxFactor, a carry and a digit fit in 64 bits.
void ExactSum::add_long(const Magnitude& magnitude, std::uint64_t factor, std::size_t places) {
  assert(factor <= kMaxFactor);
  places += magnitude.fraction.size();
  if (places > fraction_digits_) {
    const std::size_t size = digits_.size();
    const std::size_t more = places - fraction_digits_;
    digits_.resize(size + more);
    std::copy_backward(digits_.begin(), digits_.begin() + size, digits_.end());
    std::fill_n(digits_.begin(), more, 0);
    fraction_digits_ += more;
  }
  std::size_t place = fraction_digits_ - places;
  std::uint64_t carry = 0;
  const auto add_at_next_place = [&](std::uint64_t amount) {
    if (place == digits_.size()) digits_.push_back(0);
    carry += amount + static_cast<std::uint64_t>(digits_[place]);
    digits_[place++] = static_cast<char>(carry % 10);
    carry /= 10;
  };
  for (const std::string_view part : {magnitude.fraction, magnitude.whole}) {
    for (auto c = part.rbegin(); c != part.rend(); ++c) {
      if (is_digit(*c)) add_at_next_place(static_cast<std::uint64_t>(*c - '0') * factor);
    }
  }
  while (carry != 0) add_at_next_place(0);
}

void ExactSum::move_to(Bytes& out, bool negative, std::int64_t exponent) {
  const fmt::format_int small(small_);
  const std::string_view whole(small.data(), small.size());
  if (digits_.size() == 0) {
    append_ungrouped(out, negative, whole, {}, exponent - static_cast<std::int64_t>(small_places_));
    return;
  }
  add_long({.whole = whole}, 1, small_places_);
  std::reverse(digits_.begin(), digits_.end());
  for (char& digit : digits_) digit = static_cast<char>(digit + '0');
  append_ungrouped(out, negative, {digits_.data(), digits_.size()}, {},
                   exponent - static_cast<std::int64_t>(fraction_digits_));
}

}  // namespace rowsort::values

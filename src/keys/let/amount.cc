// The only file that includes Intel's decimal library, whose headers define a great many macros.
#include "keys/let/amount.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "values/cursor.h"

// clang-format off
#include <bid_conf.h>
#include <bid_functions.h>
// clang-format on

namespace rowsort::keys {
namespace {

constexpr _IDEC_round kHalfEven = BID_ROUNDING_TO_NEAREST;

BID_UINT128 widened(const Amount& a) {
  if (a.form == Amount::kWide) return {{static_cast<std::uint64_t>(a.coefficient), a.high_bits}};
  _IDEC_flags unused = 0;
  const BID_UINT128 whole = bid128_from_int64(a.coefficient);
  return a.exponent == 0 ? whole : bid128_scalbn(whole, a.exponent, kHalfEven, &unused);
}

Amount wide(BID_UINT128 bits, _IDEC_flags flags = 0) {
  if (bid128_isNaN(bits) != 0) return Amount::missing();
  if ((flags & (BID_OVERFLOW_EXCEPTION | BID_UNDERFLOW_EXCEPTION)) != 0)
    return {.form = Amount::kOutOfRange};
  return {static_cast<std::int64_t>(bits.w[0]), bits.w[1], 0, Amount::kWide};
}

template <class Operation>
Amount work_widely(const Amount& a, const Amount& b, Operation operation) {
  if (a.form == Amount::kMissing || b.form == Amount::kMissing) return Amount::missing();
  if (!a.has_value() || !b.has_value()) return {.form = Amount::kOutOfRange};
  _IDEC_flags flags = 0;
  const BID_UINT128 result = operation(widened(a), widened(b), kHalfEven, &flags);
  return wide(result, flags);
}

}  // namespace

Amount Amount::infinity() { return wide(bid128_inf()); }

Amount Amount::of_digits(std::string_view digits, std::int64_t exponent) {
  constexpr std::size_t kSmallDigits = 18;
  constexpr std::size_t kDigitsToRound = 35;
  constexpr std::int64_t kMaxPower = 6000;
  digits = without_leading_zeros(digits);
  if (digits.empty()) return {};
  if (digits.size() <= kSmallDigits && std::abs(exponent) <= kMaxSmallExponent)
    return small(static_cast<std::int64_t>(value_of(digits)), static_cast<std::int32_t>(exponent));
  const std::int64_t power = exponent + std::ssize(digits);
  if (std::abs(power) > kMaxPower) return {.form = kOutOfRange};
  // The library takes only so many digits. One more stands for the rest.
  const bool has_more = digits.find_first_not_of('0', kDigitsToRound) != std::string_view::npos;
  std::string text =
      fmt::format("0.{}{}E{}", digits.substr(0, kDigitsToRound), has_more ? "1" : "", power);
  _IDEC_flags unused = 0;
  return wide(bid128_from_string(text.data(), kHalfEven, &unused));
}

Amount Amount::of_constant(std::string_view text) {
  Cursor at(text);
  const std::string_view whole = at.take_digits();
  at.take('.');
  const std::string_view fraction = at.take_digits();
  at.take_without_case("e");
  const bool is_tiny = at.take_sign();
  const auto power = static_cast<std::int64_t>(value_of(at.rest()));
  return of_digits(std::string(whole).append(fraction),
                   (is_tiny ? -power : power) - std::ssize(fraction));
}

Amount add_widely(const Amount& a, const Amount& b) { return work_widely(a, b, bid128_add); }
Amount multiply_widely(const Amount& a, const Amount& b) { return work_widely(a, b, bid128_mul); }
Amount negate_widely(const Amount& a) {
  return a.has_value() ? wide(bid128_negate(widened(a))) : a;
}

Amount divide(const Amount& a, const Amount& b) {
  if (b.has_value() && bid128_isZero(widened(b)) != 0) return Amount::missing();
  return work_widely(a, b, bid128_div);
}

Amount add_unaligned(const Amount& a, const Amount& b) {
  static constexpr auto kPowers = [] {
    std::array<std::int64_t, 19> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
  }();
  const std::int32_t exponent = std::min(a.exponent, b.exponent);
  const auto align = [&](const Amount& amount, std::int64_t& coefficient) {
    const auto places = static_cast<std::size_t>(amount.exponent - exponent);
    return amount.form == Amount::kSmall && places < kPowers.size() &&
           !__builtin_mul_overflow(amount.coefficient, kPowers[places], &coefficient);
  };
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t sum = 0;
  const bool is_small = align(a, x) && align(b, y) && !__builtin_add_overflow(x, y, &sum);
  return is_small ? Amount::small(sum, exponent) : add_widely(a, b);
}

Amount absolute(const Amount& a) {
  if (a.form == Amount::kWide) return wide(bid128_abs(widened(a)));
  return a.coefficient < 0 ? negate(a) : a;
}

AmountDigits::AmountDigits(const Amount& amount) {
  char* const end = text_.data() + text_.size();
  if (amount.form == Amount::kSmall) {
    std::to_chars(&text_[amount.coefficient < 0 ? 0 : 1], end, amount.coefficient);
    exponent_ = amount.exponent;
  } else {
    _IDEC_flags unused = 0;
    bid128_to_string(text_.data(), widened(amount), &unused);  // +125E-1, or -Inf
  }
  Cursor at({&text_[1], text_.size() - 1});
  size_ = at.take_digits().size();
  if (!at.take('E')) return;
  const bool is_tiny = at.take_sign();
  exponent_ = static_cast<std::int32_t>(value_of(at.take_digits())) * (is_tiny ? -1 : 1);
}

std::string AmountDigits::spelling() const {
  constexpr std::int64_t kMaxZeros = 12;
  if (size_ == 0) return is_negative() ? "-inf" : "inf";
  const std::size_t size = digits().find_last_not_of('0') + 1;
  if (size == 0) return "0";
  std::string text(digits().substr(0, size));
  const std::int64_t point = exponent_ + std::ssize(digits());
  const std::int64_t power = point - std::ssize(text);
  if (power > kMaxZeros || point < -kMaxZeros) {
    text += fmt::format("e{}", power);
  } else if (power >= 0) {
    text.append(static_cast<std::size_t>(power), '0');
  } else if (point > 0) {
    text = fmt::format("{}.{}", text.substr(0, static_cast<std::size_t>(point)),
                       text.substr(static_cast<std::size_t>(point)));
  } else {
    text = fmt::format("0.{:0>{}}", text, -power);
  }
  return fmt::format("{}{}", is_negative() ? "-" : "", text);
}

}  // namespace rowsort::keys

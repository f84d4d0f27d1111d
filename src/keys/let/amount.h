// The numbers of expressions: IEEE 754 decimal128, which has 34 digits and rounds half to even.
// Those that fit 64 bits are worked on as integers, which gives the same results sooner.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace rowsort::keys {

struct Amount {
  enum Form : std::uint8_t { kSmall, kWide, kMissing, kOutOfRange };

  // If it is small, it is `coefficient` times ten to the `exponent`. If it is wide, the first two
  // fields are the library's bits.
  std::int64_t coefficient = 0;
  std::uint64_t high_bits = 0;
  std::int32_t exponent = 0;
  Form form = kSmall;

  static constexpr Amount small(std::int64_t coefficient, std::int32_t exponent = 0) {
    return {coefficient, 0, exponent, kSmall};
  }
  static constexpr Amount missing() { return {.form = kMissing}; }
  static Amount infinity();
  // Any count of digits, times ten to the `exponent`.
  static Amount of_digits(std::string_view digits, std::int64_t exponent);
  // 12, 12.5, .5 or 1e-3.
  static Amount of_constant(std::string_view text);

  [[nodiscard]] bool has_value() const { return form <= kWide; }
};

// Far inside the library's range, so that small amounts never round.
inline constexpr std::int32_t kMaxSmallExponent = 1000;

// The plain twins, which always use the library. What has no value is passed on, and what has no
// answer, as 1/0, is missing.
Amount add_widely(const Amount& a, const Amount& b);
Amount multiply_widely(const Amount& a, const Amount& b);
Amount negate_widely(const Amount& a);
Amount divide(const Amount& a, const Amount& b);

Amount add_unaligned(const Amount& a, const Amount& b);

inline Amount add(const Amount& a, const Amount& b) {
  std::int64_t sum = 0;
  const bool is_small = (a.form | b.form) == Amount::kSmall && a.exponent == b.exponent &&
                        !__builtin_add_overflow(a.coefficient, b.coefficient, &sum);
  return is_small ? Amount::small(sum, a.exponent) : add_unaligned(a, b);
}

inline Amount multiply(const Amount& a, const Amount& b) {
  std::int64_t product = 0;
  const std::int32_t exponent = a.exponent + b.exponent;
  const bool is_small = (a.form | b.form) == Amount::kSmall && exponent <= kMaxSmallExponent &&
                        exponent >= -kMaxSmallExponent &&
                        !__builtin_mul_overflow(a.coefficient, b.coefficient, &product);
  return is_small ? Amount::small(product, exponent) : multiply_widely(a, b);
}

inline Amount negate(const Amount& a) {
  const bool is_small = a.form == Amount::kSmall && a.coefficient != INT64_MIN;
  return is_small ? Amount::small(-a.coefficient, a.exponent) : negate_widely(a);
}

inline Amount subtract(const Amount& a, const Amount& b) { return add(a, negate(b)); }

Amount absolute(const Amount& a);

// An amount that has a value, taken apart.
class AmountDigits {
 public:
  explicit AmountDigits(const Amount& amount);

  // Empty for an infinity.
  [[nodiscard]] std::string_view digits() const { return {&text_[1], size_}; }
  [[nodiscard]] bool is_negative() const { return text_[0] == '-'; }
  [[nodiscard]] std::int32_t exponent() const { return exponent_; }
  // For messages: 12.5, or 1e-40.
  [[nodiscard]] std::string spelling() const;

 private:
  std::array<char, 64> text_{};  // a sign, then the digits
  std::size_t size_ = 0;
  std::int32_t exponent_ = 0;
};

}  // namespace rowsort::keys

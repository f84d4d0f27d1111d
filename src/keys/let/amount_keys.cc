#include "keys/let/amount_keys.h"

#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "keys/encode/batch.h"
#include "values/date.h"

namespace rowsort::keys {
namespace {

// The inverse of the writers in sortable.h, decimal.h, clock.h and date.h, for one value.
class KeyReader {
 public:
  explicit KeyReader(const char* key) : at_(key) {}

  Amount take_decimal() {
    constexpr int kSmallPairs = 9;
    const bool negative = static_cast<std::uint8_t>(*at_) < values::kZeroLead;
    flip_ = negative ? 0xFF : 0;
    const unsigned lead = take_byte();
    if (lead == values::kZeroLead) return {};
    if (lead == values::kTinyLead || lead >= values::kHugeLead) [[unlikely]] {
      const Amount size = take_extreme(lead);
      return negative ? negate(size) : size;
    }
    const int point = static_cast<int>(lead) - values::kExponentZeroLead;
    const char* const pairs = at_;
    std::int64_t coefficient = 0;
    for (int count = 1; count <= kSmallPairs; ++count) {
      const unsigned byte = take_byte();
      coefficient = coefficient * 100 + pair_of(byte);
      if (is_last(byte))
        return Amount::small(negative ? -coefficient : coefficient, 2 * (point - count));
    }
    at_ = pairs;
    const Amount size = take_pairs(point);
    return negative ? negate(size) : size;
  }

  Amount take_date() {
    namespace chrono = std::chrono;
    const auto fields = static_cast<unsigned>(take_big_endian(3) - (values::kMinLead << 16));
    const chrono::sys_days day = chrono::year(static_cast<int>(fields >> 10) - 1) /
                                 chrono::month((fields >> 6) & 15) /
                                 chrono::day((fields >> 1) & 31);
    const Amount midnight =
        Amount::small(std::int64_t{day.time_since_epoch().count()} * values::kSecondsPerDay);
    return (fields & 1) == 0 ? midnight : add(midnight, take_seconds(3));
  }

  Amount take_time() {
    const std::uint64_t minutes = take_count();
    const Amount whole =
        multiply(Amount::small(static_cast<std::int64_t>(minutes / 2)), Amount::small(60));
    return (minutes & 1) == 0 ? whole : add(whole, take_seconds(1));
  }

 private:
  // An annotation such as "<" nudges a value down with a byte that stands for a pair of 100, or up
  // with one of 0. Either way the amount is the plain one.
  static constexpr unsigned kNudgedDown = 0xFF;
  [[nodiscard]] bool is_nudged_down(unsigned byte) const {
    return !is_last(byte) && (static_cast<std::uint8_t>(*at_) ^ flip_) == kNudgedDown;
  }
  static unsigned pair_of(unsigned byte) { return byte == kNudgedDown ? 100 : byte / 2; }
  static bool is_last(unsigned byte) { return (byte & 1) == 0 || byte == kNudgedDown; }

  unsigned take_byte() { return static_cast<std::uint8_t>(*at_++) ^ flip_; }

  std::uint64_t take_big_endian(std::size_t size) {
    std::uint64_t value = 0;
    for (; size > 0; --size) value = value << 8 | take_byte();
    return value;
  }

  std::uint64_t take_count() {
    const unsigned lead = take_byte();
    if (lead < values::kTwoByteLead) return lead - values::kMinLead;
    if (lead < values::kLengthLead) return (lead - values::kTwoByteLead) << 8 | take_byte();
    return take_big_endian(lead - values::kLengthLead);
  }

  Amount take_seconds(std::size_t size) {
    const auto seconds = static_cast<std::int64_t>(take_big_endian(size));
    if ((seconds & 1) == 0) return Amount::small(seconds / 2);
    const auto millis = static_cast<std::int64_t>(take_big_endian(2));
    const std::int64_t total = seconds / 2 * 1000 + millis / 2;
    if ((millis & 1) == 0) return Amount::small(total, -3);
    return Amount::small(total * 1'000'000 + static_cast<std::int64_t>(take_big_endian(3)), -9);
  }

  Amount take_extreme(unsigned lead) {
    if (lead == values::kInfinityLead) return Amount::infinity();
    const auto biased = static_cast<std::int64_t>(take_big_endian(5));
    return biased == 0 ? Amount{}
                       : take_pairs(biased - values::kExponentBias);  // zero, with an annotation
  }

  Amount take_pairs(std::int64_t point) {
    std::string digits;
    for (unsigned byte = 1; !is_last(byte);) {
      byte = take_byte();
      unsigned pair = byte / 2;
      if (is_nudged_down(byte)) {
        ++pair;
        byte = 0;
      }
      digits += {static_cast<char>('0' + pair / 10), static_cast<char>('0' + pair % 10)};
    }
    return Amount::of_digits(digits, 2 * point - std::ssize(digits));
  }

  const char* at_;
  unsigned flip_ = 0;
};

template <Amount (KeyReader::*Take)()>
void read_each(const KeyBytes& keys, std::span<Amount> amounts) {
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    KeyReader reader(&keys.bytes[keys.bounds[i]]);
    amounts[i] = is_value(keys, i) ? (reader.*Take)() : Amount::missing();
  }
}

// The four base-100 digits of a number below 10^8, with the first in the lowest byte.
std::uint64_t hundreds_of(std::uint64_t value) {
  const std::uint64_t halves = value / 10'000 | (value % 10'000) << 16;
  const std::uint64_t high = (halves & 0xFFFF) / 100 | (halves >> 16) / 100 << 16;
  return high | (halves - 100 * high) << 8;
}

// Null unless it has at most 15 digits, and a lead byte can hold its exponent.
char* put_small_amount(char* to, const Amount& amount) {
  constexpr std::int64_t kLimit15 = 1'000'000'000'000'000;
  constexpr std::uint64_t kHalf = 100'000'000;
  constexpr std::int32_t kMaxExponent = 80;
  if (amount.form != Amount::kSmall || amount.coefficient >= kLimit15 ||
      amount.coefficient <= -kLimit15 || std::abs(amount.exponent) > kMaxExponent) {
    return nullptr;
  }
  const auto size = static_cast<std::uint64_t>(std::abs(amount.coefficient)) *
                    ((amount.exponent & 1) != 0 ? 10 : 1);
  return values::put_decimal(to, amount.coefficient < 0,
                             hundreds_of(size / kHalf) | hundreds_of(size % kHalf) << 32,
                             static_cast<unsigned>(8 + (amount.exponent >> 1)));
}

void append_amount(Bytes& out, const Amount& amount) {
  const AmountDigits parts(amount);
  if (parts.digits().empty()) return values::append_infinity(out, parts.is_negative());
  values::append_decimal(out, parts.is_negative(), {.whole = parts.digits()}, parts.exponent());
}

}  // namespace

bool has_amounts(std::string_view type) {
  return type == "number" || type == "size" || type == "duration" || type == "date" ||
         type == "time";
}

void read_amounts(std::string_view type, const KeyBytes& keys, std::span<Amount> amounts) {
  if (type == "date") return read_each<&KeyReader::take_date>(keys, amounts);
  if (type == "time") return read_each<&KeyReader::take_time>(keys, amounts);
  read_each<&KeyReader::take_decimal>(keys, amounts);
}

std::size_t encode_amounts(std::span<const Amount> amounts, const ColumnKey& key, KeyBytes& out) {
  constexpr std::size_t kMaxBytes = 32;  // for 34 digits
  out.bytes.clear();
  out.bounds.resize(amounts.size() + 1);
  char* const begin = out.bytes.room(kMaxBytes * amounts.size());
  std::uint32_t* const bounds = out.bounds.data();
  char* to = begin;
  std::size_t missing = 0;
  bounds[0] = 0;
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    if (char* const end = put_small_amount(to, amounts[i])) {
      to = end;
    } else if (amounts[i].has_value()) {
      out.bytes.end_at(to);
      append_amount(out.bytes, amounts[i]);
      to = out.bytes.end();
    } else {
      *to++ = missing_byte(key);
      ++missing;
    }
    bounds[i + 1] = static_cast<std::uint32_t>(to - begin);
  }
  out.bytes.end_at(to);
  if (key.descending) values::invert(begin, to);
  return missing;
}

}  // namespace rowsort::keys

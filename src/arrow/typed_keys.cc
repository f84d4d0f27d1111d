#include "arrow/typed_keys.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>

#include "arrow/values.h"
#include "keys/encode/batch.h"
#include "values/sortable.h"

namespace rowsort::arrow {
namespace {

using values::kMaxLead;
using values::kMinLead;
using values::put_big_endian;

constexpr std::size_t kMaxTypedBytes = 1 + sizeof(WideInteger);

// An integer's lead is the whole of a small one, and otherwise gives its sign and its size. The
// outermost two are for those past 64 bits.
constexpr std::int64_t kMinSmall = -32;
constexpr std::int64_t kMaxSmall = 201;
constexpr std::int64_t kLeadOfZero = kMinLead + 9 - kMinSmall;
static_assert(kLeadOfZero + kMaxSmall + 9 == kMaxLead);

char* put_integer(char* to, std::int64_t value) {
  if (value >= kMinSmall && value <= kMaxSmall) {
    *to = static_cast<char>(kLeadOfZero + value);
    return to + 1;
  }
  const auto bits = static_cast<std::uint64_t>(value);
  const int size = 8 - std::countl_zero(value < 0 ? ~bits : bits) / 8;
  *to = static_cast<char>(kLeadOfZero + (value < 0 ? kMinSmall - size : kMaxSmall + size));
  return put_big_endian(to + 1, bits, size);
}

char* put_wide(char* to, const WideInteger& value) {
  const auto low = static_cast<std::int64_t>(value[0]);
  const std::uint64_t fill = low < 0 ? UINT64_MAX : 0;
  if (value == WideInteger{value[0], fill, fill, fill}) return put_integer(to, low);
  *to++ = static_cast<char>(is_negative(value) ? kMinLead : kMaxLead);
  for (std::size_t i = value.size(); i-- > 0;) to = put_big_endian(to, value[i], 8);
  return to;
}

char* put_unsigned(char* to, std::uint64_t value) {
  if (value <= INT64_MAX) return put_integer(to, static_cast<std::int64_t>(value));
  *to = static_cast<char>(kMaxLead);
  return put_big_endian(to + 1, value, 8);
}

char* put_float(char* to, double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value + 0.0);  // which turns -0 into 0
  *to = static_cast<char>(kLeadOfZero);
  return put_big_endian(to + 1, value < 0 ? ~bits : bits | std::uint64_t{1} << 63, 8);
}

// The lead keeps an empty string among the values.
char* put_string(char* to, std::string_view bytes) {
  *to++ = static_cast<char>(kLeadOfZero);
  for (const char c : bytes) to = values::put_escaped(to, c);
  *to = values::kEndOfString;
  return to + 1;
}

class TypedBatch {
 public:
  TypedBatch(const TypedValues& batch, keys::KeyBytes& out, keys::ColumnStats& stats)
      : key_(batch.key), slots_(batch.slots), out_(out), stats_(stats) {}

  // `put(to, slot)` returns the end of what it wrote, or null for a missing value. Between them,
  // they may write `more` than kMaxTypedBytes each.
  template <class Put>
  void write(Put put, std::size_t more = 0) {
    const char missing = keys::missing_byte(key_);
    out_.bytes.clear();
    out_.bounds.resize(slots_.size() + 1);
    char* const begin = out_.bytes.room(slots_.size() * kMaxTypedBytes + more);
    char* to = begin;
    std::uint32_t* bound = out_.bounds.data();
    *bound = 0;
    std::size_t nulls = 0;
    for (const Slot slot : slots_) {
      if (char* const end = slot == kNullSlot ? nullptr : put(to, slot)) {
        to = end;
      } else {
        *to++ = missing;
        ++nulls;
      }
      *++bound = static_cast<std::uint32_t>(to - begin);
    }
    out_.bytes.end_at(to);
    if (key_.descending) values::invert(begin, to);
    stats_.missing += nulls;
    stats_.values += slots_.size() - nulls;
  }

  template <class Signed>
  void write_integers(const ArrowArray& values, bool is_signed) {
    if (is_signed) {
      write([values](char* to, Slot slot) {
        return put_integer(to, value_at<Signed>(values, slot));
      });
    } else {
      write([values](char* to, Slot slot) {
        return put_unsigned(to, value_at<std::make_unsigned_t<Signed>>(values, slot));
      });
    }
  }

  void write_floats(const ValueType& type, const ArrowArray& values, Order order) {
    const auto beside_nulls = static_cast<char>(keys::missing_byte(key_) ^ 1);
    std::size_t nans = 0;
    write([&](char* to, Slot slot) -> char* {
      const double value = float_at(type, values, slot);
      if (!std::isnan(value)) return put_float(to, value);
      if (order == Order::kInferred) return nullptr;
      ++nans;
      *to = beside_nulls;
      return to + 1;
    });
    stats_.values -= nans;
    stats_.misfits += nans;
  }

  void write_strings(const ValueType& type, const ArrowArray& values) {
    std::size_t bytes = 0;
    for (const Slot slot : slots_) {
      if (slot != kNullSlot) bytes += string_at(type, values, slot).bytes.size();
    }
    write([&](char* to, Slot slot) { return put_string(to, string_at(type, values, slot).bytes); },
          2 * bytes);
  }

 private:
  const keys::ColumnKey& key_;
  std::span<const Slot> slots_;
  keys::KeyBytes& out_;
  keys::ColumnStats& stats_;
};

}  // namespace

void encode_typed(const TypedValues& batch, keys::KeyBytes& out, keys::ColumnStats& stats) {
  const ValueType& type = batch.source.column.type;
  const ArrowArray& values = batch.values;
  TypedBatch typed(batch, out, stats);
  if (type.is_ordered) {
    return typed.write([&](char* to, Slot slot) {
      const Slot rank = batch.source.ranks[slot - values.offset];
      return rank == kNullSlot ? nullptr : put_integer(to, rank);
    });
  }
  if (has_strings(type)) return typed.write_strings(type, values);
  if (type.storage == Storage::kFloat) return typed.write_floats(type, values, batch.order);
  const bool is_signed = type.storage == Storage::kSigned;
  switch (type.kind == Kind::kBoolean ? 0 : type.width) {  // any byte but 0 is true
    case 1:
      return typed.write_integers<std::int8_t>(values, is_signed);
    case 2:
      return typed.write_integers<std::int16_t>(values, is_signed);
    case 4:
      return typed.write_integers<std::int32_t>(values, is_signed);
    case 8:
      return typed.write_integers<std::int64_t>(values, is_signed);
    default:
      return typed.write(
          [&](char* to, Slot slot) { return put_wide(to, integer_at(type, values, slot)); });
  }
}

}  // namespace rowsort::arrow

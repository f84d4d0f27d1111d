#include "keys/types/alpha.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/simd.h"
#include "base/text.h"
#include "values/cursor.h"
#include "values/swar.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "keys/types/quick_alpha.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rowsort::keys::alpha::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR  // which cannot look up bytes

namespace hn = hwy::HWY_NAMESPACE;
// Signed, so that one comparison finds both controls and what is not ASCII.
using Tag = hn::CappedTag<std::int8_t, 32>;
using Vector = hn::Vec<Tag>;
constexpr std::size_t kStep = hn::MaxLanes(Tag());

alignas(16) constexpr auto kPrintableWeights = [] {
  std::array<std::int8_t, 128> weights{};
  for (std::size_t c = ' '; c < weights.size(); ++c) {
    weights[c] = static_cast<std::int8_t>(c == '0' ? 0 : kAsciiWeights[c]);
  }
  return weights;
}();

HWY_INLINE Vector all(int byte) { return hn::Set(Tag(), static_cast<std::int8_t>(byte)); }

HWY_INLINE Vector load_text(const char* from) {
  return hn::LoadU(Tag(), reinterpret_cast<const std::int8_t*>(from));
}

HWY_INLINE void store_text(char* to, Vector bytes) {
  hn::StoreU(bytes, Tag(), reinterpret_cast<std::int8_t*>(to));
}

HWY_INLINE std::uint64_t bits_of(hn::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(Tag(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

HWY_INLINE hn::Mask<Tag> within(Vector bytes, char first, char last) {
  return hn::Lt(hn::Add(bytes, all(0x80 - first)), all(0x80 + last - first + 1));
}

// The first bit that is set, but no further than the end of the cell or the vector.
HWY_INLINE std::size_t first_stop(std::uint64_t bits, const char* at, const char* end) {
  const std::size_t most = std::min(static_cast<std::size_t>(end - at), kStep);
  return static_cast<std::size_t>(std::countr_zero(bits | std::uint64_t{1} << most));
}

HWY_INLINE std::uint64_t in_cell(const char* at, const char* end) {
  return (std::uint64_t{1} << std::min(static_cast<std::size_t>(end - at), kStep)) - 1;
}

// Zero for a digit, and for any byte that is not printable ASCII.
HWY_INLINE Vector weigh(Vector bytes) {
  const Vector column = hn::And(bytes, all(15));
  Vector weights = all(0);
#pragma GCC unroll 6
  for (int row = ' '; row < 0x80; row += 16) {
    const Vector in_row =
        hn::TableLookupBytes(hn::LoadDup128(Tag(), &kPrintableWeights[row]), column);
    weights = hn::IfThenElse(hn::Gt(bytes, all(row - 1)), in_row, weights);
  }
  return weights;
}

// These take what is at `at`, and return null to decline the cell.

HWY_INLINE char* take_number(const char*& at, const char* end, char* to) {
  std::uint64_t digits = swar::load_digits(at);
  const std::size_t size = std::min<std::size_t>(swar::leading_digits(digits), end - at);
  if (size == 8 && is_digit(at[8])) [[unlikely]] {
    const std::string_view number = Cursor({at, end}).take_digits();
    at += number.size();
    bool is_cut = false;
    to = put_number(to, number, is_cut);
    return is_cut ? nullptr : to;
  }
  at += size;
  digits = swar::pairs_of(digits << (64 - 8 * size)) & 0x00FF00FF00FF00FF;
  digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
  return put_value(to, digits * (std::uint64_t{10'000} << 32 | 1) >> 32);
}

HWY_INLINE char* take_wide(const char*& at, const char* end, unsigned needed, char* to) {
  do {
    std::ptrdiff_t size = 0;
    UChar32 code = 0;
    U8_NEXT(reinterpret_cast<const std::uint8_t*>(at), size, end - at, code);
    if (code < 0) return nullptr;
    const Character character = Character::of(static_cast<char32_t>(code));
    if (!character.is(needed)) return nullptr;
    to = character.put(to);
    at += size;
  } while (!is_ascii(*at) && at < end);
  return to;
}

// These take a run of characters that weigh one byte each, up to a vector's length.

// `leads` are the bytes that start Latin letters. Each takes its letter's weight, and the byte
// after it is squeezed out.
HWY_INLINE char* take_latin(const char*& at, const char* end, hn::Mask<Tag> leads,
                            const LatinWeights& table, char* to) {
  const Vector bytes = load_text(at);
  const Vector next = load_text(at + 1);
  const Vector column = hn::And(next, all(15));
  // The bits of the row are the lead's lowest two, and two of the next byte's.
  const Vector row = hn::Or(hn::And(bytes, all(3)), hn::And(next, all(0xF0)));
  Vector accented = all(0);
#pragma GCC unroll 12
  for (std::size_t i = 0; i < table.size(); i += 16) {
    const std::size_t code = kFirstAccented + i;
    const Vector in_row = hn::TableLookupBytes(hn::LoadDup128(Tag(), &table[i]), column);
    const auto wanted = static_cast<int>((code >> 6 & 3) | 0x80 | (code & 0x30));
    accented = hn::IfThenElse(hn::Eq(row, all(wanted)), in_row, accented);
  }
  const Vector weights = hn::IfThenElse(leads, accented, weigh(bytes));
  const auto has_weight = hn::Ne(weights, all(0));
  const std::uint64_t starts = bits_of(has_weight);
  const std::uint64_t wide = starts & bits_of(leads);
  const std::uint64_t cut_off = wide & ~(in_cell(at, end) >> 1);
  const std::size_t size = first_stop(~(starts | wide << 1) | cut_off, at, end);
  hn::CompressStore(weights, has_weight, Tag(), reinterpret_cast<std::int8_t*>(to));
  at += size;
  return to + std::popcount(starts & ((std::uint64_t{1} << size) - 1));
}

HWY_INLINE char* take_ascii(const char*& at, const char* end, char* to) {
  const Vector weights = weigh(load_text(at));
  store_text(to, weights);
  const std::size_t size = first_stop(bits_of(hn::Eq(weights, all(0))), at, end);
  at += size;
  return to + size;
}

HWY_INLINE char* take_control(const char*& at, char* to) {
  if (values::needs_escape(*at)) return nullptr;
  *to = static_cast<char>(kAsciiWeights[static_cast<std::uint8_t>(*at++)]);
  return to + (*to != 0 ? 1 : 0);
}

HWY_INLINE char* put_weights(const char* at, const char* end, Reading reading, char* to) {
  const unsigned needed =
      Character::kAlone | Character::kNormal | (reading.ignores_case ? Character::kCaseless : 0);
  do {
    const char* const begin = at;
    const auto leads = within(load_text(at), '\xC3', '\xC5');
    if ((bits_of(leads) & in_cell(at, end)) != 0 && reading.is_utf8) {
      to = take_latin(at, end, leads, latin_weights(reading.ignores_case), to);
    } else {
      to = take_ascii(at, end, to);
    }
    if (at == end) break;
    if (at == begin + kStep) continue;
    if (is_digit(*at)) {
      to = take_number(at, end, to);
    } else if (is_ascii(*at)) {
      to = take_control(at, to);
    } else {
      to = reading.is_utf8 ? take_wide(at, end, needed, to) : nullptr;
    }
  } while (to != nullptr && at != end);
  return to;
}

HWY_INLINE char* put_rest(const char* at, const char* end, bool ignores_case, char* to) {
  char* const last = to + (end - at);
  for (; at < end; at += kStep, to += kStep) {
    const Vector bytes = load_text(at);
    const Vector fold = hn::IfThenElseZero(within(bytes, 'A', 'Z'), all(ignores_case ? 0x20 : 0));
    store_text(to, hn::Or(bytes, fold));
  }
  *last = values::kEndOfString;
  return last + 1;
}

HWY_INLINE char* put_tie_break(const char* at, const char* end, bool ignores_case, char* to) {
  const char* run = at;
  for (std::uint64_t after_digit = 0;; after_digit >>= kStep) {
    const Vector bytes = load_text(at);
    after_digit |= bits_of(within(bytes, '0', '9')) << 1;
    const std::uint64_t zeros = bits_of(hn::Eq(bytes, all('0'))) & ~after_digit;
    const std::size_t size = first_stop(~bits_of(within(bytes, ' ', '~')) | zeros, at, end);
    std::uint64_t capitals = ignores_case ? 0 : bits_of(within(bytes, 'A', 'Z'));
    for (capitals &= (std::uint64_t{1} << size) - 1; capitals != 0; capitals &= capitals - 1) {
      const char* const capital = at + std::countr_zero(capitals);
      to = put_deviation(to, capital - run, Deviation::kCapital);
      run = capital + 1;
    }
    at += size;
    if (at == end) return put_deviation(to, at - run, Deviation::kEnd);
    if (size < kStep) {
      return put_rest(at, end, ignores_case, put_deviation(to, at - run, deviation_of(*at)));
    }
  }
}

#endif

}  // namespace

std::size_t quick_alpha_kernel([[maybe_unused]] std::span<const std::string_view> cells,
                               [[maybe_unused]] Reading reading, [[maybe_unused]] Bytes& out,
                               [[maybe_unused]] std::uint32_t* ends) {
  std::size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  // Two bytes may have seven of weights, and two that break ties.
  constexpr std::size_t kMaxGrowth = 5;
  for (const std::string_view cell : cells) {
    if (cell.empty()) break;
    const char* const end = cell.data() + cell.size();
    char* to = put_weights(cell.data(), end, reading, out.room(kMaxGrowth * cell.size() + 3));
    if (to == nullptr) break;
    *to = kEndOfWeights;
    out.end_at(put_tie_break(cell.data(), end, reading.ignores_case, to + 1));
    ends[done++] = static_cast<std::uint32_t>(out.size());
  }
#endif
  return done;
}

}  // namespace rowsort::keys::alpha::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::keys::alpha {

std::size_t append_quickly(std::span<const std::string_view> cells, Reading reading, Bytes& out,
                           std::uint32_t* ends) {
  return ROWSORT_DISPATCH(quick_alpha_kernel)(cells, reading, out, ends);
}

}  // namespace rowsort::keys::alpha
#endif

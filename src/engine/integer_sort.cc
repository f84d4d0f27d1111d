// A radix sort from the most significant end. One pass spreads the integers over about as many
// digits as there are integers, which leaves each a few places from home; a second, with no branch
// that depends on them, takes it there. Crowded digits are sorted first, in the same way.
#include "engine/integer_sort.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/integer_sort.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rowsort::engine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Integer = std::uint64_t;
using Tag = hn::CappedTag<Integer, kSortMargin>;
constexpr std::size_t kLanes = hn::MaxLanes(Tag());

constexpr int kMostDigitBits = 12;
constexpr std::size_t kFew = 32;

// How many of the `Count` integers at `from` are below `integer`.
template <std::size_t Count>
HWY_INLINE std::size_t count_below(const Integer* from, Integer integer) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < Count; i += kLanes) {
    count += hn::CountTrue(Tag(), hn::Lt(hn::LoadU(Tag(), from + i), hn::Set(Tag(), integer)));
  }
  return count;
}

HWY_INLINE std::size_t count_above(const Integer* from, Integer integer) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < kSortMargin; i += kLanes) {
    count += hn::CountTrue(Tag(), hn::Lt(hn::Set(Tag(), integer), hn::LoadU(Tag(), from + i)));
  }
  return count;
}

// Each goes to the place that the count of those below it gives.
template <std::size_t Most>
HWY_INLINE void sort_few(Integer* integers, std::size_t count) {
  HWY_ALIGN std::array<Integer, Most> padded;
  for (std::size_t i = 0; i < Most; i += kLanes) {
    const auto is_real = hn::Lt(hn::Iota(Tag(), i), hn::Set(Tag(), count));
    const auto loaded = hn::LoadU(Tag(), integers + std::min(i, count));
    hn::Store(hn::IfThenElse(is_real, loaded, hn::Set(Tag(), UINT64_MAX)), Tag(), &padded[i]);
  }
  for (std::size_t i = 0; i < count; ++i) {
    integers[count_below<Most>(padded.data(), padded[i])] = padded[i];
  }
}

// No two integers that are more than kSortMargin apart may be out of order.
HWY_INLINE void sort_nearly_sorted(Integer* from, std::size_t count, Integer* to) {
  std::array<Integer, kSortMargin> before;
  std::array<Integer, kSortMargin> after;
  std::copy_n(from - kSortMargin, kSortMargin, before.data());
  std::copy_n(from + count, kSortMargin, after.data());
  std::fill_n(from - kSortMargin, kSortMargin, 0);
  std::fill_n(from + count, kSortMargin, UINT64_MAX);
  for (std::size_t i = 0; i < count; ++i) {
    const Integer integer = from[i];
    const std::size_t above = count_above(from + i - kSortMargin, integer);
    to[i - above + count_below<kSortMargin>(from + i + 1, integer)] = integer;
  }
  std::ranges::copy(before, from - kSortMargin);
  std::ranges::copy(after, from + count);
}

struct Spread {
  Integer least = UINT64_MAX;
  Integer most = 0;
  Integer descents = 0;
};

HWY_INLINE Spread measure(const Integer* integers, std::size_t count) {
  Spread spread{integers[0], integers[0]};
  for (std::size_t i = 1; i < count; ++i) {
    spread.least = std::min(spread.least, integers[i]);
    spread.most = std::max(spread.most, integers[i]);
    spread.descents += Integer{integers[i] < integers[i - 1]};
  }
  return spread;
}

// NOLINTNEXTLINE(misc-no-recursion): each level takes at least five of the 64 bits
void radix_sort(Integer* integers, std::size_t count, Integer index_bits, Integer* scratch) {
  if (count <= kSortMargin) return sort_few<kSortMargin>(integers, count);
  if (count <= kFew / 2) return sort_few<kFew / 2>(integers, count);
  if (count <= kFew) return sort_few<kFew>(integers, count);
  const Spread spread = measure(integers, count);
  if (spread.descents == 0) return;

  // The deal is stable, so no digit need reach into the index.
  const Integer least = spread.least & ~index_bits;
  const int digit_bits = std::min<int>(kMostDigitBits, std::bit_width(count));
  const int shift =
      std::max<int>(std::bit_width(spread.most - least) - digit_bits, std::bit_width(index_bits));
  const std::size_t digits = ((spread.most - least) >> shift) + 1;
  std::array<std::uint32_t, std::size_t{1} << kMostDigitBits> next;
  std::fill_n(next.data(), digits, 0);
  for (std::size_t i = 0; i < count; ++i) ++next[(integers[i] - least) >> shift];

  std::array<std::uint16_t, std::size_t{1} << kMostDigitBits> crowded;
  std::size_t crowded_count = 0;
  std::uint32_t placed = 0;
  for (std::size_t digit = 0; digit < digits; ++digit) {
    const std::uint32_t size = std::exchange(next[digit], placed);
    placed += size;
    crowded[crowded_count] = static_cast<std::uint16_t>(digit);
    crowded_count += size > kSortMargin + 1 ? 1 : 0;
  }
  for (std::size_t i = 0; i < count; ++i) {
    scratch[next[(integers[i] - least) >> shift]++] = integers[i];
  }

  for (const std::size_t digit : std::span(crowded.data(), crowded_count)) {
    const std::uint32_t begin = digit == 0 ? 0 : next[digit - 1];
    radix_sort(scratch + begin, next[digit] - begin, index_bits, integers + begin);
  }
  sort_nearly_sorted(scratch, count, integers);
}

}  // namespace

void sort_kernel(std::span<Integer> integers, Integer index_bits, Integer* scratch) {
  radix_sort(integers.data(), integers.size(), index_bits, scratch);
}

}  // namespace rowsort::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::engine {

void sort_integers(std::span<std::uint64_t> integers, std::uint64_t index_bits,
                   std::uint64_t* scratch) {
  ROWSORT_DISPATCH(sort_kernel)(integers, index_bits, scratch);
}

}  // namespace rowsort::engine
#endif

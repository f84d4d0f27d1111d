// take_pairs(). A block starts outside any word, so nothing is carried from one to the next.
#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/simd.h"
#include "format/log/pair_cells.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "format/log/quick_pairs.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

#include "base/masks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rowsort::format::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
namespace masks = rowsort::HWY_NAMESPACE;
using masks::bytes_equal;

HWY_INLINE std::uint64_t bytes_within(const char* block, std::uint8_t first, std::uint8_t last) {
  const masks::ByteTag tag;
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < masks::kBlock; i += masks::kByteLanes) {
    const auto above = hn::Sub(masks::load_bytes(block + i), hn::Set(tag, first));
    const auto most = hn::Set(tag, static_cast<std::uint8_t>(last - first));
    bits |= masks::mask_bits(hn::Eq(hn::Min(above, most), above)) << i;
  }
  return bits;
}

}  // namespace

// Stops before a word whose quotes are other than those of name="value".
std::size_t pairs_kernel(std::string_view& rest, SomePairs& pairs) {
  const char* const block = rest.data();
  const std::uint64_t past_end = rest.size() < masks::kBlock ? ~0ULL << rest.size() : 0;
  const std::uint64_t quotes = bytes_equal(block, '"') & ~past_end;
  const std::uint64_t quoted = masks::running_parity(quotes);  // up to each closing quote
  const std::uint64_t gaps =
      (bytes_equal(block, ' ') | bytes_equal(block, '\t') | past_end) & ~quoted;
  std::uint64_t starts = ~gaps & (gaps << 1 | 1);
  std::uint64_t ends = gaps & ~gaps << 1;

  const std::uint64_t hashes = bytes_equal(block, '#');
  const std::uint64_t in_name = (bytes_within(block, '-', '9') | bytes_within(block, '@', 'Z') |
                                 bytes_within(block, 'a', 'z') | bytes_within(block, 0x80, 0xFF) |
                                 bytes_equal(block, '_') | hashes) &
                                ~past_end;
  // The carry runs from the first byte of a name to the one after its last.
  const std::uint64_t named = starts & in_name & ~hashes & ~bytes_equal(block, '-');
  const std::uint64_t signs = (in_name + named) & ~in_name & bytes_equal(block, '=') & ~past_end;

  const std::uint64_t odd = (quotes & quoted & ~(signs << 1)) | (quotes & ~quoted & ~(gaps >> 1)) |
                            (quotes & bytes_equal(block, '\\') << 1);
  ends &= (odd & -odd) - 1;

  std::size_t count = 0;
  const char* end = block;
  for (; ends != 0; ends &= ends - 1, starts &= starts - 1) {
    const int at = std::countr_zero(starts);
    const char* const begin = block + at;
    const char* const sign = begin + std::countr_zero(signs >> at);
    end = block + std::countr_zero(ends);
    pairs[count++] =
        sign < end ? Pair{{begin, sign}, {sign + 1, end}} : Pair{{begin, begin}, {begin, end}};
  }
  rest.remove_prefix(static_cast<std::size_t>(end - block));
  return count;
}

}  // namespace rowsort::format::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::format {

std::size_t take_pairs(std::string_view& rest, SomePairs& pairs) {
  if (const std::size_t count = ROWSORT_DISPATCH(pairs_kernel)(rest, pairs)) return count;
  const std::optional<Pair> pair = take_pair(rest);
  if (pair) pairs[0] = *pair;
  return pair ? 1 : 0;
}

}  // namespace rowsort::format
#endif

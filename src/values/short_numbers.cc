// Each cell is one 64-bit lane, with its first byte lowest. decimal.h describes the key.
#include "values/short_numbers.h"

#include <algorithm>
#include <array>
#include <cassert>

#include "base/simd.h"
#include "values/decimal.h"
#include "values/swar.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "values/short_numbers.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rowsort::values::HWY_NAMESPACE {
namespace {

#if HWY_TARGET != HWY_SCALAR  // whose one lane cannot be seen as eight bytes

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<std::uint64_t, 8>;
using Words = hn::Vec<Tag>;
constexpr hn::Repartition<std::uint8_t, Tag> kBytes;
constexpr hn::Repartition<std::uint16_t, Tag> kHalves;

HWY_INLINE Words all(std::uint64_t word) { return hn::Set(Tag(), word); }
HWY_INLINE Words each_byte(std::uint8_t byte) { return all(swar::each_byte(byte)); }
HWY_INLINE Words ones_where(hn::Mask<Tag> mask) { return hn::VecFromMask(Tag(), mask); }
HWY_INLINE Words ones_if_zero(Words words) { return ones_where(hn::Eq(words, all(0))); }
// How many bytes have their lowest bit set.
HWY_INLINE Words count_odd_bytes(Words words) {
  return hn::SumsOf8(hn::BitCast(kBytes, words & each_byte(1)));
}

// The four base-100 digits of eight decimal ones, packed into the low bytes.
HWY_INLINE Words four_pairs(Words digits) {
  const auto halves = hn::BitCast(kHalves, digits);
  Words pairs = hn::BitCast(Tag(), hn::ShiftRight<8>(halves * hn::Set(kHalves, 10 * 256 + 1)));
  pairs = (pairs | hn::ShiftRight<8>(pairs)) & all(0x0000FFFF0000FFFF);
  return (pairs | hn::ShiftRight<16>(pairs)) & all(0xFFFFFFFF);
}

// As put_decimal(), into the key and the size of a ShortNumber.
HWY_INLINE Words make_key(Words negative, Words pairs, Words whole_pairs) {
  const auto is_zero = hn::Eq(pairs, all(0));
  const Words leading =
      count_odd_bytes(hn::ShiftRight<7>(hn::AndNot(pairs, pairs - all(1)))) & all(7);
  pairs = pairs >> hn::ShiftLeft<3>(leading);
  const Words later =
      hn::ShiftRight<8>(pairs) | hn::ShiftRight<16>(pairs) | hn::ShiftRight<24>(pairs);
  const Words more = hn::BitCast(Tag(), hn::Min(hn::BitCast(kBytes, later), hn::Set(kBytes, 1)));
  const Words lead = all(kExponentZeroLead) + whole_pairs - leading;
  const Words key = (lead | hn::ShiftLeft<8>(pairs + pairs + more)) ^ hn::ShiftRight<24>(negative);
  return hn::IfThenElse(is_zero, all(kZeroLead | 1ULL << 56),
                        key | hn::ShiftLeft<56>(count_odd_bytes(more) + all(2)));
}

// `used` has ones in the cell's bytes.
HWY_INLINE Words read(Words cell, Words used, char mark) {
  const auto negative = hn::Eq(cell & all(0xFF), all('-'));
  used = hn::IfThenElse(negative, hn::ShiftRight<8>(used), used);
  const Words text =
      (hn::IfThenElse(negative, hn::ShiftRight<8>(cell), cell) ^ each_byte('0')) & used;

  const Words strangers = ((text + each_byte(0x7F - 9)) | text) & each_byte(0x80);
  const Words at_mark = hn::ShiftRight<7>(strangers);
  const Words mark_byte = hn::ShiftLeft<8>(at_mark) - at_mark;
  const Words before = (at_mark - all(1)) & used;
  const Words after = hn::AndNot(before | mark_byte, used);
  const Words faults = ones_if_zero(before) | (strangers & (strangers - all(1))) |
                       ((text ^ each_byte(static_cast<std::uint8_t>(mark ^ '0'))) & mark_byte) |
                       (ones_if_zero(after) & at_mark);

  const Words whole = count_odd_bytes(before);
  const Words digits = (text & before) | hn::ShiftRight<8>(text & after);
  const Words key =
      make_key(ones_where(negative), four_pairs(digits << hn::ShiftLeft<3>(whole & all(1))),
               hn::ShiftRight<1>(whole + all(1)));
  const Words marked = hn::AndNot(ones_if_zero(at_mark), all(1ULL << 40));
  const Words doubtful =
      ones_if_zero((count_odd_bytes(after) ^ all(3)) | hn::ShiftRight<2>(whole)) &
      hn::AndNot(ones_if_zero(text & all(0xFF)), all(1ULL << 48));
  return (key | marked | doubtful) & ones_if_zero(faults);
}

#endif

}  // namespace

bool read_short_kernel([[maybe_unused]] std::span<const std::string_view> cells,
                       [[maybe_unused]] char mark, [[maybe_unused]] Buffer<ShortNumber>& numbers) {
#if HWY_TARGET == HWY_SCALAR
  return false;
#else
  static_assert(sizeof(ShortNumber) == sizeof(std::uint64_t));
  static constexpr auto kUsedBySize = [] {
    std::array<std::uint64_t, 9> used{};
    for (std::size_t size = 1; size <= 8; ++size) used[size] = swar::first_bytes(size);
    return used;
  }();
  constexpr std::size_t kGroup = 64;
  HWY_ALIGN std::array<std::uint64_t, kGroup> words{};
  HWY_ALIGN std::array<std::uint64_t, kGroup> used{};
  numbers.resize(cells.size());
  for (std::size_t first = 0; first < cells.size(); first += kGroup) {
    const std::size_t count = std::min(kGroup, cells.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view cell = cells[first + i];
      words[i] = load<std::uint64_t>(cell.data());
      used[i] = kUsedBySize[cell.size()];
    }
    // The last vector may end in the padding.
    for (std::size_t i = 0; i < count; i += hn::MaxLanes(Tag())) {
      const Words read_now = read(hn::Load(Tag(), &words[i]), hn::Load(Tag(), &used[i]), mark);
      hn::StoreU(hn::BitCast(kBytes, read_now), kBytes,
                 reinterpret_cast<std::uint8_t*>(&numbers[first + i]));
    }
  }
  return true;
#endif
}

}  // namespace rowsort::values::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::values {

bool read_short_numbers(std::span<const std::string_view> cells, char mark,
                        Buffer<ShortNumber>& numbers) {
  assert(std::ranges::all_of(cells, [](std::string_view cell) { return cell.size() <= 8; }));
  return ROWSORT_DISPATCH(read_short_kernel)(cells, mark, numbers);
}

}  // namespace rowsort::values
#endif

// Turns the scanner's bit masks into a batch's marks. Compiled once for each target.
#if defined(ROWSORT_FORMAT_MARKS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ROWSORT_FORMAT_MARKS_INL_H_
#undef ROWSORT_FORMAT_MARKS_INL_H_
#else
#define ROWSORT_FORMAT_MARKS_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <span>

#include "base/masks-inl.h"
#include "format/text/scanner.h"

HWY_BEFORE_NAMESPACE();
namespace rowsort::format::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using rowsort::HWY_NAMESPACE::kBlock;
using Bits = std::uint64_t;

// Room is made, and the batch's end looked for, once for this many bytes.
inline constexpr std::uint32_t kStride = 16 * kBlock;

// What one block holds.
struct Found {
  Bits marks;
  Bits row_ends;
};

// With no bit set, the answer is arbitrary. std::countr_zero() would branch on that, since it is
// compiled for the baseline.
HWY_INLINE std::uint32_t lowest_bit(Bits bits) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  return static_cast<std::uint32_t>(_tzcnt_u64(bits));
#else
  return static_cast<std::uint32_t>(__builtin_ctzll(bits | Bits{1} << 63));
#endif
}

// For each byte, the places of its set bits.
alignas(8) inline constexpr auto kPlaces = [] {
  std::array<std::array<std::uint8_t, 8>, 256> places{};
  for (unsigned byte = 0; byte < places.size(); ++byte) {
    for (unsigned bits = byte, i = 0; bits != 0; bits &= bits - 1) {
      places[byte][i++] = static_cast<std::uint8_t>(std::countr_zero(bits));
    }
  }
  return places;
}();

// Takes the same time for any number of bits.
HWY_INLINE void write_many_marks(std::uint32_t* out, std::uint32_t at, Bits bits) {
  const hn::CappedTag<std::uint32_t, 8> tag;
  const hn::Rebind<std::uint8_t, decltype(tag)> byte_tag;
  auto base = hn::Set(tag, at);
  HWY_UNROLL(8)
  for (int byte = 0; byte < 8; ++byte, bits >>= 8) {
    for (std::size_t lane = 0; lane < 8; lane += hn::MaxLanes(tag)) {
      const auto places = hn::PromoteTo(tag, hn::LoadU(byte_tag, &kPlaces[bits & 0xFF][lane]));
      hn::StoreU(hn::Add(base, places), tag, out + lane);
    }
    out += std::popcount(bits & 0xFF);
    base = hn::Add(base, hn::Set(tag, 8));
  }
}

// Both writers store `Step` entries whatever a block has, which is cheaper than a mispredicted
// exit.
template <int Step>
HWY_INLINE void write_marks(std::span<const Found> blocks, std::uint32_t at, RowBatch& batch) {
  std::uint32_t* out = batch.marks.room(kStride);
  for (const Found& block : blocks) {
    Bits bits = block.marks;
    std::uint32_t* const end = out + std::popcount(bits);
    if (end > out + Step) {
      write_many_marks(out, at, bits);
    } else {
      for (int i = 0; i < Step; ++i, bits &= bits - 1) out[i] = at + lowest_bit(bits);
    }
    out = end;
    at += kBlock;
  }
  batch.marks.end_at(out);
}

// Call it before write_marks().
template <int Step>
HWY_INLINE void write_row_marks(std::span<const Found> blocks, RowBatch& batch) {
  std::uint32_t* out = batch.row_marks.room(kStride);
  auto marks_before = static_cast<std::uint32_t>(batch.marks.size() - 1);
  for (auto [marks, row_ends] : blocks) {
    std::uint32_t* const end = out + std::popcount(row_ends);
    do {
      for (int i = 0; i < Step; ++i, row_ends &= row_ends - 1) {
        *out++ = marks_before + std::popcount(marks & (row_ends ^ (row_ends - 1)));
      }
    } while (out < end);
    out = end;
    marks_before += std::popcount(marks);
  }
  batch.row_marks.end_at(out);
}

// The `earlier` blocks of the batch show how many marks and rows to expect in one.
HWY_INLINE void write_found(std::span<const Found> blocks, std::uint32_t at, std::size_t earlier,
                            RowBatch& batch) {
  if (4 * batch.size() < 3 * earlier) {
    write_row_marks<1>(blocks, batch);
  } else if (2 * batch.size() < 3 * earlier) {
    write_row_marks<2>(blocks, batch);
  } else {
    write_row_marks<4>(blocks, batch);
  }
  if (batch.marks.size() < 3 * earlier) {
    write_marks<4>(blocks, at, batch);
  } else if (batch.marks.size() < 5 * earlier) {
    write_marks<8>(blocks, at, batch);
  } else {
    write_marks<0>(blocks, at, batch);
  }
}

}  // namespace rowsort::format::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

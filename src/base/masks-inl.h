// Comparisons of 64 bytes at a time, with one bit for each byte. Compiled once for each target.
#if defined(ROWSORT_BASE_MASKS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef ROWSORT_BASE_MASKS_INL_H_
#undef ROWSORT_BASE_MASKS_INL_H_
#else
#define ROWSORT_BASE_MASKS_INL_H_
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "base/bytes.h"

HWY_BEFORE_NAMESPACE();
namespace rowsort::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr std::uint32_t kBlock = 64;
using ByteTag = hn::CappedTag<std::uint8_t, kBlock>;
inline constexpr std::size_t kByteLanes = hn::MaxLanes(ByteTag());

template <class Tag>
HWY_INLINE hn::Vec<Tag> load_bytes(Tag tag, const char* from) {
  return hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(from));
}

template <class Tag>
HWY_INLINE std::uint64_t mask_bits(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(tag, mask, bits.data());
  return load<std::uint64_t>(bits.data());
}

// Bit i is set if block[i] is `byte`.
HWY_INLINE std::uint64_t bytes_equal(const char* block, char byte) {
  const auto wanted = hn::Set(ByteTag(), static_cast<std::uint8_t>(byte));
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < kBlock; i += kByteLanes) {
    bits |= mask_bits(ByteTag(), hn::Eq(load_bytes(ByteTag(), block + i), wanted)) << i;
  }
  return bits;
}

// Whether the `Size` bytes at `a` come before those at `b`, with no branch.
template <std::size_t Size>
HWY_INLINE bool bytes_precede(const char* a, const char* b) {
  const hn::CappedTag<std::uint8_t, Size> tag;
  std::uint64_t below = 0;
  std::uint64_t above = 0;
  for (std::size_t i = 0; i < Size; i += hn::Lanes(tag)) {
    below |= mask_bits(tag, hn::Lt(load_bytes(tag, a + i), load_bytes(tag, b + i))) << i;
    above |= mask_bits(tag, hn::Lt(load_bytes(tag, b + i), load_bytes(tag, a + i))) << i;
  }
  // Subtracting 1 sets the bits under the lowest one, and no other bit that `below` can have.
  return (below & (above - 1)) != 0;
}

}  // namespace rowsort::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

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

HWY_INLINE hn::Vec<ByteTag> load_bytes(const char* from) {
  return hn::LoadU(ByteTag(), reinterpret_cast<const std::uint8_t*>(from));
}

HWY_INLINE std::uint64_t mask_bits(hn::Mask<ByteTag> mask) {
  std::array<std::uint8_t, 8> bits{};
  hn::StoreMaskBits(ByteTag(), mask, bits.data());
  return load<std::uint64_t>(bits.data());
}

// Bit i is set if block[i] is `byte`.
HWY_INLINE std::uint64_t bytes_equal(const char* block, char byte) {
  const auto wanted = hn::Set(ByteTag(), static_cast<std::uint8_t>(byte));
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < kBlock; i += kByteLanes) {
    bits |= mask_bits(hn::Eq(load_bytes(block + i), wanted)) << i;
  }
  return bits;
}

HWY_INLINE bool has_either(const char* block, char first, char second) {
  const auto is_either = [&](hn::Vec<ByteTag> bytes) HWY_ATTR {
    return hn::Or(hn::Eq(bytes, hn::Set(ByteTag(), static_cast<std::uint8_t>(first))),
                  hn::Eq(bytes, hn::Set(ByteTag(), static_cast<std::uint8_t>(second))));
  };
  auto found = is_either(load_bytes(block));
  for (std::size_t i = kByteLanes; i < kBlock; i += kByteLanes) {
    found = hn::Or(found, is_either(load_bytes(block + i)));
  }
  return !hn::AllFalse(ByteTag(), found);
}

// Bit i becomes the parity of bits 0 to i.
HWY_INLINE std::uint64_t running_parity(std::uint64_t bits) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_SSE4
  const hn::Full128<std::uint64_t> tag;
  return hn::GetLane(hn::CLMulLower(hn::Set(tag, bits), hn::Set(tag, ~std::uint64_t{0})));
#else
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
#endif
}

}  // namespace rowsort::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

// Keys are read past their end. That is safe because none is a proper prefix of a splitter: either
// they differ before it ends, or the splitter ends first and only its zeros meet the extra bytes.
#include "engine/classifier.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/classifier.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

#include "base/masks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rowsort::engine::HWY_NAMESPACE {
namespace {

using rowsort::HWY_NAMESPACE::bytes_precede;
using Windows = Classifier::Windows;
constexpr std::size_t kLanes = Classifier::kLanes;

// A key's window, in the form that is quickest to compare.
template <std::size_t Width>
struct Probe {
  const char* window;

  static HWY_INLINE Probe of(const char* window) { return {window}; }
  [[nodiscard]] HWY_INLINE bool precedes(const char* splitter) const {
    return bytes_precede<Width>(window, splitter);
  }
};

template <>
struct Probe<8> {
  std::uint64_t word;

  static HWY_INLINE Probe of(const char* window) { return {load_ordered(window)}; }
  // The table holds these as integers.
  [[nodiscard]] HWY_INLINE bool precedes(const char* splitter) const {
    return word < load<std::uint64_t>(splitter);
  }
};

// The search may be wrong for a key without the prefix, or one that ties with a splitter that is
// cut.
template <std::size_t Width>
HWY_INLINE bool is_settled(const Windows& windows, std::string_view key, BucketId id) {
  const std::size_t skipped = windows.prefix.size();
  if (common_prefix(key.data(), windows.prefix.data(), skipped) < skipped) return false;
  if (Width < 64 || !windows.cuts_splitters || id == 0) return true;
  return bytes_precede<Width>(windows.table + (id - 1) * Width, key.data() + skipped);
}

template <std::size_t Width>
void search(const Windows windows, const KeyedRows rows, BucketId* ids) {
  const std::size_t buckets = windows.splitters->buckets();
  const auto skipped = static_cast<std::uint32_t>(windows.prefix.size());
  for (std::size_t first = 0; first < rows.size; first += kLanes) {
    std::array<Probe<Width>, kLanes> probes;
    std::array<const char*, kLanes> next;  // the first splitter that may be above the key
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      const std::size_t row = std::min(first + lane, rows.size - 1);
      probes[lane] = Probe<Width>::of(rows.keys +
                                      std::min(rows.key_begins[row] + skipped, rows.key_ends[row]));
      next[lane] = windows.table;
    }
    for (std::size_t open = buckets; open > 1; open -= open / 2) {
      const std::size_t step = open / 2 * Width;
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        next[lane] += step & (std::size_t{probes[lane].precedes(next[lane] + step - Width)} - 1);
      }
    }
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      ids[first + lane] =
          static_cast<BucketId>(static_cast<std::size_t>(next[lane] - windows.table) / Width);
    }
    if (skipped == 0 && !windows.cuts_splitters) continue;
    for (std::size_t row = first; row < std::min(first + kLanes, rows.size); ++row) {
      if (HWY_LIKELY(is_settled<Width>(windows, rows.key(row), ids[row]))) continue;
      ids[row] = windows.splitters->bucket_of(rows.key(row));
    }
  }
}

}  // namespace

void classify_kernel(const Windows& windows, const KeyedRows& rows, BucketId* ids) {
  switch (windows.width) {
    case 8:
      return search<8>(windows, rows, ids);
    case 16:
      return search<16>(windows, rows, ids);
    case 32:
      return search<32>(windows, rows, ids);
    default:
      return search<64>(windows, rows, ids);
  }
}

}  // namespace rowsort::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::engine {

Classifier::Classifier(const Splitters& splitters) : windows_{&splitters, {}} {
  constexpr std::size_t kWidest = 64;
  const std::size_t count = splitters.buckets() - 1;
  std::size_t longest = 0;
  for (std::size_t i = 0; i < count; ++i) longest = std::max(longest, splitters[i].size());
  if (longest > sizeof(std::uint64_t)) {
    const std::string_view first = splitters[0];
    const std::string_view last = splitters[count - 1];
    windows_.prefix = first.substr(
        0, common_prefix(first.data(), last.data(), std::min(first.size(), last.size())));
  }
  const std::size_t needed = longest - windows_.prefix.size();
  const std::size_t width = std::clamp(std::bit_ceil(needed), sizeof(std::uint64_t), kWidest);
  windows_.width = width;
  windows_.cuts_splitters = needed > width;

  // Aligned, so that no window straddles two cache lines.
  storage_.assign(count * width + kWidest, 0);
  char* const table =
      storage_.data() + (0 - std::bit_cast<std::uintptr_t>(storage_.data())) % kWidest;
  windows_.table = table;
  for (std::size_t i = 0; i < count; ++i) {
    char* const window = table + i * width;
    splitters[i].copy(window, width, windows_.prefix.size());
    if (width == sizeof(std::uint64_t)) store(window, load_ordered(window));
  }
}

void Classifier::classify(const KeyedRows& rows, BucketId* ids) const {
  ROWSORT_DISPATCH(classify_kernel)(windows_, rows, ids);
}

}  // namespace rowsort::engine
#endif

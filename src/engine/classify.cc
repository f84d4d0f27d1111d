// The search for each row's bucket. It is a binary search with no branch that depends on the keys.
//
// Keys are read past their end. That is safe because none is a proper prefix of a splitter: either
// they differ before it ends, or the splitter ends first and only its zeros meet the extra bytes.
#include <algorithm>
#include <array>
#include <bit>

#include "base/simd.h"
#include "engine/splitters.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/classify.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

#include "base/masks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace rowsort::engine::HWY_NAMESPACE {
namespace {

using rowsort::HWY_NAMESPACE::bytes_differ;
using rowsort::HWY_NAMESPACE::kBlock;
using Tables = Splitters::Tables;
constexpr std::size_t kLanes = Splitters::kLanes;

// Each probe holds a key, in the form that suits splitters up to some size.

struct OneWord {
  std::uint64_t word;

  static HWY_INLINE OneWord of(const char* key) { return {load_ordered(key)}; }
  [[nodiscard]] HWY_INLINE bool reaches(const Tables& tables, std::size_t i) const {
    return word >= tables.first_words[i];
  }
};

struct TwoWords {
  __extension__ using Wide = unsigned __int128;
  Wide words;

  static HWY_INLINE TwoWords of(const char* key) {
    return {(Wide{load_ordered(key)} << 64) | load_ordered(key + 8)};
  }
  [[nodiscard]] HWY_INLINE bool reaches(const Tables& tables, std::size_t i) const {
    return words >= ((Wide{tables.first_words[i]} << 64) | tables.second_words[i]);
  }
};

struct AnySize {
  const char* key;

  static HWY_INLINE AnySize of(const char* key) { return {key}; }
  [[nodiscard]] HWY_INLINE bool reaches(const Tables& tables, std::size_t i) const {
    const Splitters::Span span = tables.spans[i];
    const char* const splitter = tables.bytes + span.begin;
    std::size_t at = 0;
    std::uint64_t differing = bytes_differ(key, splitter);
    while (differing == 0 && at + kBlock < span.size) {
      at += kBlock;
      differing = bytes_differ(key + at, splitter + at);
    }
    at += std::countr_zero(differing | (std::uint64_t{1} << 63));
    return static_cast<unsigned char>(key[at]) >= static_cast<unsigned char>(splitter[at]);
  }
};

template <class Probe>
void search(const Tables tables, const KeyedRows& rows, BucketId* ids) {
  for (std::size_t first = 0; first < rows.size; first += kLanes) {
    std::array<Probe, kLanes> probes;
    std::array<std::size_t, kLanes> reached{};  // splitters known not to be above the key
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      probes[lane] = Probe::of(rows.keys + rows.key_begins[std::min(first + lane, rows.size - 1)]);
    }
    for (std::size_t open = tables.count + 1; open > 1; open -= open / 2) {
      const std::size_t half = open / 2;
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const std::size_t further = reached[lane] + half;
        reached[lane] += half & (0 - std::size_t{probes[lane].reaches(tables, further - 1)});
      }
    }
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      ids[first + lane] = static_cast<BucketId>(reached[lane]);
    }
  }
}

}  // namespace

void classify_kernel(const Tables& tables, const KeyedRows& rows, BucketId* ids) {
  if (tables.longest <= 8) {
    search<OneWord>(tables, rows, ids);
  } else if (tables.longest <= 16) {
    search<TwoWords>(tables, rows, ids);
  } else {
    search<AnySize>(tables, rows, ids);
  }
}

}  // namespace rowsort::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::engine {

void Splitters::classify(const KeyedRows& rows, BucketId* ids) const {
  const Tables tables{spans_.size(),        longest_,      first_words_.data(),
                      second_words_.data(), bytes_.data(), spans_.data()};
  ROWSORT_DISPATCH(classify_kernel)(tables, rows, ids);
}

}  // namespace rowsort::engine
#endif

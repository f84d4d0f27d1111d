#include "engine/integer_sort.h"

#include <algorithm>
#include <array>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/integer_sort.cc"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
#include <hwy/highway.h>

#ifdef ROWSORT_LINK_HIGHWAY
#include <hwy/contrib/sort/vqsort.h>
#else
#include <hwy/contrib/sort/traits-inl.h>
#include <hwy/contrib/sort/vqsort-inl.h>
#endif

HWY_BEFORE_NAMESPACE();
namespace rowsort::engine::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

#if defined(ROWSORT_LINK_HIGHWAY)
void sort_many(std::span<std::uint64_t> integers) {
  hwy::Sorter()(integers.data(), integers.size(), hwy::SortAscending());
}
#elif HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SSE4
void sort_many(std::span<std::uint64_t> integers) { std::ranges::sort(integers); }
#else
// Highway 1.0.3's Sort() asks the kernel for a seed on each call. This is its body, without that.
void sort_many(std::span<std::uint64_t> integers) {
  using Order = hn::detail::TraitsLane<hn::detail::OrderAscending<std::uint64_t> >;
  constexpr std::size_t kScratch = hwy::SortConstants::BufNum<std::uint64_t>(HWY_LANES(uint64_t));
  HWY_ALIGN std::array<std::uint64_t, kScratch> scratch;
  hn::detail::Generator random(integers.size());
  hn::detail::Recurse(hn::SortTag<std::uint64_t>(), hn::detail::SharedTraits<Order>(),
                      integers.data(), integers.data() + integers.size(), integers.size(),
                      scratch.data(), random, 2 * hwy::CeilLog2(integers.size()) + 4);
}
#endif

// Each goes to the place given by the count of those below it, so no branch depends on the data.
template <std::size_t Most>
HWY_INLINE void sort_few(std::span<std::uint64_t> integers) {
  const hn::CappedTag<std::uint64_t, 8> tag;
  HWY_ALIGN std::array<std::uint64_t, Most> padded;
  for (std::size_t i = 0; i < Most; i += hn::Lanes(tag)) {
    const auto is_real = hn::Lt(hn::Iota(tag, i), hn::Set(tag, integers.size()));
    const auto loaded = hn::LoadU(tag, integers.data() + i);
    hn::Store(hn::IfThenElse(is_real, loaded, hn::Set(tag, UINT64_MAX)), tag, &padded[i]);
  }
  for (std::size_t i = 0; i < integers.size(); ++i) {
    const auto integer = hn::Set(tag, padded[i]);
    std::size_t below = 0;
    for (std::size_t j = 0; j < Most; j += hn::Lanes(tag)) {
      below += hn::CountTrue(tag, hn::Lt(hn::Load(tag, &padded[j]), integer));
    }
    integers[below] = padded[i];
  }
}

}  // namespace

void sort_kernel(std::span<std::uint64_t> integers) {
  if (integers.size() <= 8) {
    sort_few<8>(integers);
  } else if (integers.size() <= 24) {
    sort_few<24>(integers);
  } else if (!std::ranges::is_sorted(integers)) {
    sort_many(integers);
  }
}

}  // namespace rowsort::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowsort::engine {

void sort_integers(std::span<std::uint64_t> integers) { ROWSORT_DISPATCH(sort_kernel)(integers); }

}  // namespace rowsort::engine
#endif

// Run-time choice among the kernels that Highway compiles for each instruction set.
//
// Highway's own dispatch lives in its shared library, which in version 1.0.3 calibrates a timer
// for 4 ms as it loads: longer than a small sort takes. So only its headers are used.
// Include this before any of them.
#pragma once

#include <array>
#include <cstddef>

#if defined(__x86_64__)
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE4 | HWY_EMU128 | HWY_SCALAR))
#define HWY_COMPILE_ALL_ATTAINABLE
#else
#define HWY_COMPILE_ONLY_STATIC
#endif

namespace rowsort::simd {

// Each includes those before it. The baseline is what the compiler assumes: NEON on ARM64.
enum class Target { kBaseline, kSse4, kAvx2, kAvx512 };

// The best that this CPU has.
Target best();

Target current();

// For tests. `target` must not be above best(), and no sort may be running.
void use(Target target);

// `kernels` has one entry for each Target, null where it was not compiled.
template <class Kernel>
Kernel pick(const std::array<Kernel, 4>& kernels) {
  auto index = static_cast<std::size_t>(current());
  while (kernels[index] == nullptr) --index;
  return kernels[index];
}

}  // namespace rowsort::simd

#define ROWSORT_DISPATCH(kernel)                                                       \
  ::rowsort::simd::pick<decltype(&HWY_STATIC_DISPATCH(kernel))>(                       \
      {&HWY_STATIC_DISPATCH(kernel), HWY_CHOOSE_SSE4(kernel), HWY_CHOOSE_AVX2(kernel), \
       HWY_CHOOSE_AVX3(kernel)})

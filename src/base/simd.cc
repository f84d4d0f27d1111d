#include "base/simd.h"

namespace rowsort::simd {
namespace {

Target& chosen() {
  static Target target = best();
  return target;
}

}  // namespace

Target best() {
#if defined(__x86_64__)
#define ROWSORT_HAS(feature) (__builtin_cpu_supports(feature) != 0)
  __builtin_cpu_init();
  if (!(ROWSORT_HAS("sse4.2") && ROWSORT_HAS("pclmul") && ROWSORT_HAS("aes"))) {
    return Target::kBaseline;
  }
  if (!(ROWSORT_HAS("avx2") && ROWSORT_HAS("bmi") && ROWSORT_HAS("bmi2") && ROWSORT_HAS("fma"))) {
    return Target::kSse4;
  }
  if (!(ROWSORT_HAS("avx512f") && ROWSORT_HAS("avx512vl") && ROWSORT_HAS("avx512dq") &&
        ROWSORT_HAS("avx512bw") && ROWSORT_HAS("avx512cd"))) {
    return Target::kAvx2;
  }
#undef ROWSORT_HAS
  return Target::kAvx512;
#else
  return Target::kBaseline;
#endif
}

Target current() { return chosen(); }

void use(Target target) { chosen() = target; }

}  // namespace rowsort::simd

#pragma once

#include <gtest/gtest.h>

#include "base/simd.h"

namespace rowsort::testing {

// Runs `test` once for each instruction set that this CPU has.
template <class Test>
void on_each_target(Test test) {
  for (int target = 0; target <= static_cast<int>(simd::best()); ++target) {
    SCOPED_TRACE("target " + std::to_string(target));
    simd::use(static_cast<simd::Target>(target));
    test();
  }
}

}  // namespace rowsort::testing

#include "io/compression/codec.h"

#include "base/fail.h"

namespace rowsort::io {

void require_resources(bool obtained) {
  if (obtained) return;
  fail(kLimit,
       "out of memory: the compression library needs some beyond the budget. Give a smaller "
       "--memory, or fewer --threads.");
}

}  // namespace rowsort::io

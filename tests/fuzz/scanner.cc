// The SIMD scanner must find what its plain twin finds, on every instruction set.
#include <cstdlib>

#include "base/simd.h"
#include "support/scanned.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rowsort;  // NOLINT(google-build-using-namespace)
  if (size < 2) return 0;
  const table::Dialect dialect{.delimiter = ",\t \n"[data[0] % 4],
                               .quote = data[0] % 32 < 28 ? '"' : '\0'};
  const std::uint32_t batch_rows = data[1] + 1U;
  const std::string_view text(reinterpret_cast<const char*>(data) + 2, size - 2);
  const auto expected = testing::scan_all(table::scan_plainly, dialect, text, batch_rows);
  for (int target = 0; target <= static_cast<int>(simd::best()); ++target) {
    simd::use(static_cast<simd::Target>(target));
    if (testing::scan_all(table::scan, dialect, text, batch_rows) != expected) std::abort();
  }
  return 0;
}

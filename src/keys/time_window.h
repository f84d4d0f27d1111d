// --since and --until: which rows are kept, by the bytes of a date key.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/fields.h"
#include "keys/encode/encoder.h"
#include "keys/infer/column_stats.h"
#include "keys/key.h"

namespace rowsort::keys {

struct TimeWindow {
  // As `date` encodes them; empty for none.
  std::string since;
  std::string until;
  bool has_years = true;
  bool assumes_utc = false;  // nothing says which zone a bound is in

  // Appends 1 for each of the key's cells that is a date in the window, and 0 for any other.
  void mark(const KeyBytes& dates, bool descending, Buffer<std::uint8_t>& kept) const;
  // Returns the warnings, and throws if the key's dates cannot be compared with the bounds.
  [[nodiscard]] std::vector<std::string> diagnose(std::string_view table, const ColumnKey& key,
                                                  const ResolvedType& type,
                                                  const ColumnStats& stats) const;

  ROWSORT_FIELDS(since, until, has_years, assumes_utc)
};

}  // namespace rowsort::keys

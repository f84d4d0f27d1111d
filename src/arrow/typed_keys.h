// Key bytes for values that have an order of their own, with no detour through text.
#pragma once

#include <span>

#include "arrow/column.h"
#include "keys/encode/encoder.h"

namespace rowsort::arrow {

// Replaces the content of `out`. Nulls and NaN are missing. The values of an ordered dictionary go
// by `ranks`, which has one for each of its places.
void encode_typed(const keys::ColumnKey& key, const ValueType& type, const ArrowArray& values,
                  std::span<const Slot> ranks, std::span<const Slot> slots, keys::KeyBytes& out);

}  // namespace rowsort::arrow

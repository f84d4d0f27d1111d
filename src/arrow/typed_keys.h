// Key bytes for values that have an order of their own, with no detour through text.
#pragma once

#include <span>

#include "arrow/frame_plan.h"
#include "keys/encode/encoder.h"

namespace rowsort::arrow {

// Some values of one key.
struct TypedValues {
  const keys::ColumnKey& key;
  const KeyColumn& source;
  Order order;
  const ArrowArray& values;
  std::span<const Slot> slots;
};

// Replaces the content of `out`, and counts the values. In the stored order, NaN is a misfit.
void encode_typed(const TypedValues& batch, keys::KeyBytes& out, keys::ColumnStats& stats);

}  // namespace rowsort::arrow

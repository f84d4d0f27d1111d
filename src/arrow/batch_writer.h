// Sorted, packed rows as record batches.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "arrow/packing/rows.h"
#include "ops/sinks.h"
#include "ops/writer.h"

namespace rowsort::arrow {

// A batch ends when it reaches either.
struct BatchSize {
  std::int64_t rows = 0;
  std::uint64_t bytes = 0;
};

// May take the batch, which can then outlive the sort and be released on any thread.
using TakeBatch = std::function<void(ArrowArray& batch)>;

// A batch has `columns`, and then one of 64-bit integers for each that the selection adds. None
// spans two parts of a split. The references must outlive it.
std::unique_ptr<ops::Writer> make_batch_writer(std::span<const PackedColumn> columns,
                                               Dictionaries& dictionaries,
                                               const ops::Selection& selection, BatchSize size,
                                               const TakeBatch& take);

}  // namespace rowsort::arrow

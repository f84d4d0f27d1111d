// The extractor of computed keys. It works out each term for a whole batch before the next.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "keys/encode/row_encoder.h"

namespace rowsort::keys {

// What is known of a batch besides its cells.
struct RowPlaces {
  std::size_t size = 0;
  std::uint64_t base = 0;  // as in Cells
  const std::uint32_t* row_begins = nullptr;
  const values::LocalZone* zone = nullptr;
  std::uint64_t rows_before = 0;
  std::uint64_t row_step = 1;  // in a sample, how many rows each stands for
};

// It passes on the cells of the keys that are columns. Each thread needs its own.
class Evaluator : public Extractor {
 public:
  // The arguments must last while cells are extracted. `stats` have an entry for each key, and
  // gain what the operands and the amounts show. With none, only text is worked out, as for a
  // profile.
  virtual void start(Extractor& columns, const RowPlaces& rows, std::span<ColumnStats> stats) = 0;
  // Frees what long rows made it allocate.
  virtual void shrink() = 0;
};

// Null if the plan has no terms. It must outlive the evaluator.
std::unique_ptr<Evaluator> make_evaluator(const KeyPlan& plan);

}  // namespace rowsort::keys

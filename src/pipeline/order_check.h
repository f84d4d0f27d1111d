// --check: finds the first row that is out of order, and says why it is.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ops/sinks.h"
#include "pipeline/source.h"
#include "rowsort/report.h"

namespace rowsort::pipeline {

// A row is out of order if its key is below the one before it; or equal to it, under --unique.
class OrderCheck {
 public:
  // `content` tells the rows of a tie apart, if the selection compares rows.
  OrderCheck(const ops::Selection& selection, ops::RowContent content, Monitor& monitor);

  // For one scan.
  [[nodiscard]] sorting::Consumers add();
  [[nodiscard]] std::optional<Inversion> finish();

 private:
  class Comparer;

  void find_repeats(const sorting::KeyedBatch& rows);
  void end_tie();

  sorting::Demand demand_;
  bool refuses_ties_;
  std::optional<ops::DistinctRows> tie_;  // instead, if rows that tie may differ
  std::optional<Inversion> first_;
  std::optional<Inversion> first_repeat_;
  std::string last_key_;
  std::optional<std::uint64_t> last_offset_;
};

// Names the row and the key that decides.
Disorder describe_disorder(const RowSet& rows, Inversion inversion, Monitor& monitor);
// For a row that should come where the earlier one stands, for the sake of a tree.
Disorder describe_misplaced(const RowSet& rows, Inversion inversion);

}  // namespace rowsort::pipeline

#pragma once

#include <cstdint>
#include <optional>

#include "engine/forest.h"
#include "engine/layout.h"
#include "engine/plan.h"
#include "engine/row_sample.h"
#include "rowsort/report.h"

namespace rowsort::engine {

// The order of a tree by id and parent. A second pass then sorts the rows with their ranks as keys.
class ParentTree {
 public:
  // Empties `nodes`. Throws for a repeated id or a cycle, and adds a warning for orphans.
  ParentTree(Nodes& nodes, const Plan& plan, const Layout& layout, std::uint64_t row_limit,
             Report& report);

  // The first row that is not where it should be.
  [[nodiscard]] std::optional<Disorder> disorder(const Plan& plan, const Layout& layout,
                                                 std::uint64_t row_limit) const;

  // The plan's selection, with its limit in rows rather than roots.
  [[nodiscard]] const Selection& selection() const { return selection_; }
  [[nodiscard]] std::uint64_t resident_bytes() const;
  [[nodiscard]] Forecast forecast(std::size_t buckets, std::uint64_t table_bytes) const;
  // Stages that give each row its rank as its key, and pass it on to `next`.
  [[nodiscard]] StageFactory ranked(const StageFactory& next) const;

 private:
  class Ranker;

  io::Buffer<std::uint64_t> places_;
  io::Buffer<std::uint32_t> ranks_;
  Selection selection_;
  std::optional<Inversion> inversion_;
  bool inverts_siblings_ = false;
};

}  // namespace rowsort::engine

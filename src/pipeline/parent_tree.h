// The order of a tree by id and parent. A second scan then sorts the rows with their ranks as keys.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/monitor.h"
#include "pipeline/forest.h"
#include "pipeline/source.h"
#include "rowsort/report.h"
#include "sort/sorter.h"

namespace rowsort::pipeline {

class ParentTree {
 public:
  // `nodes` are those of all the rows. It throws for a repeated id or a cycle. The references must
  // outlive it.
  ParentTree(Nodes nodes, const RowSet& rows, std::uint64_t roots, Monitor& monitor);

  // Of any orphans.
  [[nodiscard]] const std::optional<std::string>& warning() const { return warning_; }
  // The first row that is not where it should be.
  [[nodiscard]] std::optional<Disorder> disorder() const;
  // The rows that the first `roots` roots and their descendants take.
  [[nodiscard]] std::uint64_t limited_rows() const { return limited_rows_; }

  // That of the rows, less the memory that the ranks take.
  [[nodiscard]] Tuning tuning() const;
  [[nodiscard]] sorting::Estimate estimate() const;
  // Consumers that give each row its rank as its key, and pass it on to `next`.
  [[nodiscard]] sorting::Consumers ranked(const sorting::Consumers& next) const;

 private:
  class Ranker;

  const RowSet& rows_;
  Monitor& monitor_;
  std::optional<std::string> warning_;
  Buffer<std::uint64_t> offsets_;
  Buffer<std::uint32_t> ranks_;
  std::uint64_t limited_rows_ = 0;
  std::optional<Inversion> inversion_;
  bool inverts_siblings_ = false;
};

}  // namespace rowsort::pipeline

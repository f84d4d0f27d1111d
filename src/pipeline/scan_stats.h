// What some rows showed as they were read. Stats add up, so the rows may be cut anywhere.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "base/fields.h"
#include "format/format.h"
#include "keys/infer/column_stats.h"

namespace rowsort::pipeline {

// Two rows that are out of order.
struct Inversion {
  std::uint64_t earlier_offset;
  std::uint64_t offset;
};

inline void keep_first(std::optional<Inversion>& first, const std::optional<Inversion>& other) {
  if (other && (!first || other->offset < first->offset)) first = other;
}

struct ScanStats {
  std::uint64_t rows = 0;
  format::Anomalies anomalies{};
  format::Anomaly remarks{};
  // Only of one split on a cluster, and not added up.
  std::string remark_text{};
  std::uint32_t input = 0;
  std::uint32_t first_partition = UINT32_MAX;  // that has any of its rows

  std::vector<keys::ColumnStats> columns;  // for each key
  std::vector<std::uint8_t> has_column;    // likewise
  // The first row that had to move above a sibling within its subtree. A cluster has no use for it.
  std::optional<Inversion> inversion;

  explicit ScanStats(std::size_t keys = 0) : columns(keys), has_column(keys) {}

  // In place, since those of very many keys are large.
  void clear() {
    rows = 0;
    anomalies = {};
    remarks = {};
    std::ranges::fill(columns, keys::ColumnStats());
    std::ranges::fill(has_column, 0);
    inversion.reset();
  }

  void add(const ScanStats& later) {
    rows += later.rows;
    remarks.add(later.remarks);
    for (std::size_t i = 0; i < anomalies.size(); ++i) anomalies[i].add(later.anomalies[i]);
    for (std::size_t key = 0; key < columns.size(); ++key) {
      columns[key].add(later.columns[key]);
      has_column[key] |= later.has_column[key];
    }
    keep_first(inversion, later.inversion);
  }

  ROWSORT_FIELDS(rows, anomalies, remarks, remark_text, input, first_partition, columns, has_column)
};

}  // namespace rowsort::pipeline

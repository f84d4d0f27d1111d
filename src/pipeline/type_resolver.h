// Decides which scans it takes to be sure of the keys' types. The caller runs them:
//
//   while (auto mode = resolver.next_scan()) resolver.take(scan(*mode), plan);
//
// The first encodes keys under the sample's types, and usually proves them. If it does not, a
// second profiles the doubtful keys, and a third encodes again if that changed a type. A key whose
// cells are computed from that one's may then need more.
#pragma once

#include <optional>
#include <vector>

#include "pipeline/scan_stats.h"
#include "pipeline/source.h"

namespace rowsort::pipeline {

class TypeResolver {
 public:
  explicit TypeResolver(bool profiles_every_key = false)
      : profiles_every_key_(profiles_every_key) {}

  [[nodiscard]] std::optional<ScanMode> next_scan() const { return next_; }
  void take(ScanStats stats, keys::KeyPlan& plan);

  // Once no scan is left: all that is known of the rows.
  [[nodiscard]] const ScanStats& encoded() const { return encoded_; }
  [[nodiscard]] const keys::ColumnStats* profiled(std::size_t key) const {
    return profiled_[key] ? &*profiled_[key] : nullptr;
  }

 private:
  void take_encoded(ScanStats stats, const keys::KeyPlan& plan);

  bool profiles_every_key_;
  std::optional<ScanMode> next_ = ScanMode{.keys = true};
  ScanStats encoded_;
  std::vector<std::optional<keys::ColumnStats>> profiled_;
  std::vector<bool> is_confirmed_;
};

}  // namespace rowsort::pipeline

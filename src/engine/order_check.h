#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "engine/layout.h"
#include "engine/plan.h"
#include "engine/records.h"
#include "engine/stage.h"
#include "rowsort/report.h"

namespace rowsort::engine {

// Finds the first row whose key is below the one before it; or equal to it, under --unique.
class OrderCheck {
 public:
  explicit OrderCheck(bool unique) : unique_(unique) {}

  // For one pass.
  std::unique_ptr<Stage> stage();

  [[nodiscard]] const std::optional<Inversion>& first() const { return first_; }

 private:
  class Comparer;

  bool unique_;
  std::optional<Inversion> first_;
  std::string last_key_;
  std::optional<std::uint64_t> last_place_;
};

// Names the row and the key that decides.
Disorder describe_disorder(const Plan& plan, const Layout& layout, Inversion inversion,
                           std::uint64_t row_limit);

// For a row that should come where the one at `earlier_place` stands, for the sake of a tree.
Disorder describe_misplaced(const Layout& layout, Inversion inversion);

}  // namespace rowsort::engine

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "engine/findings.h"
#include "engine/plan.h"

namespace rowsort::engine {

// All that is known of a table's rows. It starts from a pass under the sample's readings.
class Evidence {
 public:
  explicit Evidence(Findings encoded)
      : encoded_(std::move(encoded)), surveyed_(encoded_.tallies.size()) {}

  // The keys whose readings the pass did not prove. They must be surveyed.
  [[nodiscard]] std::vector<std::size_t> unconfirmed(const Plan& plan) const;

  // Takes a survey of those keys. Returns whether it changed a reading; the pass must then be run
  // again, and given to take_second_pass().
  bool take_survey(const std::vector<std::size_t>& which, Findings survey, Plan& plan);
  void take_second_pass(Findings encoded);

  [[nodiscard]] const Findings& encoded() const { return encoded_; }
  [[nodiscard]] const keys::Tally* surveyed(std::size_t key) const {
    const auto& tally = surveyed_[key];
    return tally ? &*tally : nullptr;
  }

 private:
  Findings encoded_;
  std::vector<std::optional<keys::Tally>> surveyed_;
};

}  // namespace rowsort::engine

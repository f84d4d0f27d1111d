#include "engine/evidence.h"

#include "keys/inference.h"

namespace rowsort::engine {

std::vector<std::size_t> Evidence::unconfirmed(const Plan& plan) const {
  std::vector<std::size_t> which;
  for (std::size_t key = 0; key < plan.keys.size(); ++key) {
    if (!keys::confirms(plan.keys[key], plan.rules, plan.readings[key], encoded_.tallies[key])) {
      which.push_back(key);
    }
  }
  return which;
}

bool Evidence::take_survey(const std::vector<std::size_t>& which, Findings survey, Plan& plan) {
  bool changed = false;
  for (const std::size_t key : which) {
    keys::Reading reading = keys::choose(plan.keys[key], plan.rules, survey.tallies[key]);
    changed |= reading != plan.readings[key];
    plan.readings[key] = std::move(reading);
    surveyed_[key] = std::move(survey.tallies[key]);
  }
  return changed;
}

// The other keys keep the tallies that confirmed them.
void Evidence::take_second_pass(Findings encoded) {
  for (std::size_t key = 0; key < surveyed_.size(); ++key) {
    if (surveyed_[key]) encoded_.tallies[key] = std::move(encoded.tallies[key]);
  }
}

}  // namespace rowsort::engine

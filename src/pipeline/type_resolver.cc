#include "pipeline/type_resolver.h"

#include <utility>

#include "keys/infer/inference.h"

namespace rowsort::pipeline {

void TypeResolver::take_encoded(ScanStats stats, const keys::KeyPlan& plan) {
  if (profiled_.empty()) {
    encoded_ = stats;
    profiled_.resize(plan.keys.size());
    is_confirmed_.resize(plan.keys.size());
  }
  encoded_.inversion = stats.inversion;
  for (std::size_t key = 0; key < plan.keys.size(); ++key) {
    if (is_confirmed_[key]) continue;  // it keeps the stats that confirmed it
    encoded_.columns[key] = std::move(stats.columns[key]);
    if (profiled_[key]) continue;
    // Numbers that were rewritten to suit a comma are no evidence for it.
    const bool is_biased = plan.has_own_numbers && plan.types[key].decimal == ',';
    is_confirmed_[key] = !plan.keys[key].own_type.empty() ||
                         (!profiles_every_key_ && !is_biased &&
                          keys::confirms(plan.keys[key], plan.rules_of(key), plan.types[key],
                                         encoded_.columns[key]));
    if (is_confirmed_[key]) continue;
    if (!next_) next_.emplace();
    next_->profiled.push_back(key);
  }
}

void TypeResolver::take(ScanStats stats, keys::KeyPlan& plan) {
  const ScanMode mode = std::exchange(next_, std::nullopt).value();
  if (mode.keys) return take_encoded(std::move(stats), plan);
  bool changes_text = false;
  for (const std::size_t key : mode.profiled) {
    keys::ResolvedType type = keys::choose(plan.keys[key], plan.rules_of(key), stats.columns[key]);
    if (type != plan.types[key]) {
      next_ = {.keys = true};
      changes_text |= plan.keys[key].use == keys::ColumnKey::Use::kPresence;
    }
    plan.types[key] = std::move(type);
    profiled_[key] = std::move(stats.columns[key]);
  }
  // What is computed follows from the types of its operands.
  for (std::size_t key = 0; next_ && key < plan.keys.size(); ++key) {
    if (!plan.keys[key].term) continue;
    is_confirmed_[key] = false;
    if (changes_text) profiled_[key].reset();
  }
}

}  // namespace rowsort::pipeline

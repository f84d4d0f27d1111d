#include "pipeline/request.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/fail.h"
#include "pipeline/groups.h"

namespace rowsort::pipeline {

keys::KeyPlan plan_keys(const Request& request, std::vector<keys::ColumnKey> columns) {
  keys::KeyPlan plan;
  plan.rules = request.rules;
  plan.keys = std::move(columns);
  plan.sort_keys = plan.keys.size();
  plan.types.resize(plan.keys.size());
  for (keys::ColumnKey& key : plan.keys) key.descending = key.descending != request.reverse;
  for (keys::ColumnKey& key : std::span(plan.keys).first(
           request.keys.empty() ? std::min<std::size_t>(1, plan.sort_keys) : plan.sort_keys)) {
    if (key.type.name.empty() && !key.term) key.type = request.key_type;
  }
  plan_groups(request, plan);
  return plan;
}

void warn_if_all_missing(std::string_view table, const keys::KeyPlan& plan, std::size_t index,
                         const keys::ColumnStats& stats, Report& report) {
  const keys::ColumnKey& key = plan.keys[index];
  // With nothing else to go by, a column of N/A is inferred as text.
  const bool is_inferred = key.type.name.empty() && !plan.rules_of(index).nothing_is_missing;
  const std::uint64_t filled =
      is_inferred ? stats.examined + stats.unexamined : stats.values + stats.misfits;
  if (filled > 0 || stats.values + stats.missing == 0) return;
  report.warnings.push_back(fmt::format(
      "{}: {} is missing in every row, so it orders nothing. {}", table, keys::label(key),
      key.term && !plan.terms[*key.term].is_text
          ? "One missing operand makes the result missing; to count it "
            "as 0, write coalesce(COLUMN, 0)."
          : "Check that it is the key you meant."));
}

void enforce_strict(const Request& request, const Report& report) {
  if (request.strict && !report.warnings.empty()) {
    fail(kInput, "{} (This is an error because of --strict.)", report.warnings.front());
  }
}

}  // namespace rowsort::pipeline

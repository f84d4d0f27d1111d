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

void refuse_taken_names(const ops::Selection& selection, std::string_view table,
                        std::span<const std::string> names) {
  for (const auto& [option, name] : selection.added_columns()) {
    if (std::ranges::find(names, trim(name)) == names.end()) continue;
    fail(kUsage, "{}: there is already a column {}. Name the new one with --{}=NAME.", table,
         in_quotes(name), option);
  }
}

void refuse_redefinitions(const keys::Definitions& let, std::string_view table,
                          std::span<const std::string> names) {
  for (const std::string& name : let.names) {
    if (std::ranges::count(names, name) == 0) continue;
    fail(kUsage, "{}: it already has a column {}. Give --let another name.", table,
         in_quotes(name));
  }
}

void enforce_strict(const Request& request, const Report& report) {
  if (request.strict && !report.warnings.empty()) {
    fail(kInput, "{} (This is an error because of --strict.)", report.warnings.front());
  }
}

}  // namespace rowsort::pipeline

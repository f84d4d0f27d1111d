#include "pipeline/key_report.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "keys/let/binder.h"

namespace rowsort::pipeline {
namespace {

bool is_computed_amount(const keys::KeyPlan& plan, const keys::ColumnKey& key) {
  return key.term && !plan.terms[*key.term].is_text;
}

void refuse_overflow(const keys::ColumnKey& key, const keys::ColumnStats& stats,
                     const keys::Locate& locate) {
  const keys::Example* const first = stats.first(keys::CommonStat::kMisfit);
  if (first == nullptr) return;
  fail(kLimit,
       "{}: {} needs a number beyond 1e6000 or below 1e-6000 here, which are the limits of --let.",
       locate(first->offset), keys::label(key));
}

// A column may be both a key and an operand.
void add_warnings(std::vector<std::string> warnings, bool is_operand, Report& report) {
  for (std::string& warning : warnings) {
    if (is_operand && std::ranges::count(report.warnings, warning) > 0) continue;
    report.warnings.push_back(std::move(warning));
  }
}

// If a key that the user gave has no cell that could order the rows.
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
      is_computed_amount(plan, key) ? "One missing operand makes the result missing; to count it "
                                      "as 0, write coalesce(COLUMN, 0)."
                                    : "Check that it is the key you meant."));
}

bool is_constant(const keys::KeyPlan& plan, std::size_t root) {
  using Op = keys::Term::Op;
  std::vector<bool> constants;
  const auto is_known = [&](std::size_t term) -> bool { return constants[term]; };
  for (const keys::Term& term : std::span(plan.terms).first(root + 1)) {
    const auto read = term.op == Op::kRead ? plan.keys[term.key].term : std::nullopt;
    const bool varies = term.op == Op::kColumn || term.op == Op::kRow ||
                        (term.op == Op::kRead && !(read && is_known(*read)));
    constants.push_back(!varies && std::ranges::all_of(term.arguments, is_known));
  }
  return constants.back();
}

void report_computed(const Request& request, const keys::KeyPlan& plan, const ScanStats& stats,
                     Report& report) {
  const std::vector<std::string_view> measures = keys::find_measures(plan, stats.columns);
  for (std::size_t i = 0; i < plan.sort_keys; ++i) {
    if (plan.keys[i].term && is_constant(plan, *plan.keys[i].term)) {
      report.warnings.push_back(
          fmt::format("{} uses no column, so it changes nothing. In --let, a column's name takes "
                      "double quotes, "
                      "as in \"2024\" or \"unit price\".",
                      keys::label(plan.keys[i])));
    }
    if (!is_computed_amount(plan, plan.keys[i])) continue;
    report.keys[i].type = measures[plan.keys[i].term.value_or(0)];
    report.keys[i].detail = "computed";
  }
  const std::vector<std::string>& names = request.let.names;
  const keys::KeyRequest split(request.selection.split_by);
  if (names.empty() || request.keys.found_in(names) + split.found_in(names) > 0) return;
  report.warnings.push_back(
      fmt::format("no key uses what --let defines, so it changes nothing. Add -k {}.",
                  keys::spelling({.name = names.back()})));
}

std::vector<std::string> warnings_of(const ScannedKeys& scanned, std::size_t key) {
  if (scanned.diagnose) return scanned.diagnose(key);
  const keys::KeyPlan& plan = scanned.plan;
  return keys::diagnose(plan.keys[key], plan.rules_of(key), plan.types[key],
                        scanned.types.encoded().columns[key], scanned.types.profiled(key),
                        scanned.locate);
}

}  // namespace

void report_keys(const ScannedKeys& scanned, Report& report) {
  const keys::KeyPlan& plan = scanned.plan;
  const ScanStats& stats = scanned.types.encoded();
  for (std::size_t i = 0; i < plan.keys.size(); ++i) {
    const keys::ColumnKey& key = plan.keys[i];
    const bool sorts = i < plan.sort_keys;
    if (!sorts && key.use != keys::ColumnKey::Use::kAmount) continue;
    const keys::ColumnStats& column = stats.columns[i];
    if (is_computed_amount(plan, key)) {
      refuse_overflow(key, column, scanned.locate);
    } else {
      add_warnings(warnings_of(scanned, i), !sorts, report);
    }
    if (!sorts) continue;
    if (!scanned.request.keys.empty()) warn_if_all_missing(scanned.table, plan, i, column, report);
    report.keys.push_back(
        keys::describe(key, plan.rules_of(i), plan.types[i], column, scanned.types.profiled(i)));
    if (key.term) report.keys.back().position = 0;
  }
  report_computed(scanned.request, plan, stats, report);
}

}  // namespace rowsort::pipeline

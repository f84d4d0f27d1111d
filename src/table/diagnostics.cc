#include "table/diagnostics.h"

#include "base/fail.h"
#include "base/suggestion.h"
#include "keys/infer/inference.h"
#include "keys/let/binder.h"
#include "table/planner.h"

namespace rowsort::table {
namespace {

// With no name to go by, why the row that was taken for the header may be data.
std::string sign_of_data(const keys::KeyPlan& plan, const format::Head& head) {
  for (std::size_t key = 0; key < plan.keys.size(); ++key) {
    const keys::ColumnKey& column = plan.keys[key];
    if (column.term) continue;
    if (keys::is_typed_value(column, plan.rules, plan.types[key], column.name)) {
      return fmt::format("{} is a {} like the cells below it", in_quotes(column.name),
                         plan.types[key].type);
    }
  }
  return head.header->sign_of_data;
}

void report_header(const pipeline::Request& request, const Layout& layout,
                   const keys::KeyPlan& plan, Report& report) {
  const format::Header& header = *layout.format->head().header;
  const TextSource& input = layout.sources.front();
  report.header_line = input.line_at(header.begin);
  if (request.hints.header_rows || header.is_certain) return;
  if (header.rival) {
    return report.warnings.push_back(fmt::format(
        "{}:{}: this row is the header, as it holds the keys, but line {} fills as many cells. "
        "Everything above the header stays on top. Use --header-rows N to say how many rows do.",
        input.name(), report.header_line, input.line_at(*header.rival)));
  }
  if (hints_for(request).names > 0 || layout.data_bytes() == 0) return;
  if (const std::string sign = sign_of_data(plan, layout.format->head()); !sign.empty()) {
    report.warnings.push_back(fmt::format(
        "{}:{}: {} is taken for the header and stays on top, but {}. Use -H if there is no header, "
        "or --header-rows {} if this is one.",
        input.name(), report.header_line, in_quotes(header.text), sign, header.row + 1));
  }
}

bool is_computed_amount(const keys::KeyPlan& plan, const keys::ColumnKey& key) {
  return key.term && !plan.terms[*key.term].is_text;
}

void refuse_overflow(const keys::ColumnKey& key, const keys::ColumnStats& stats,
                     const format::Locate& locate) {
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

// A list promises no types. Its later words only break ties, and words may follow its values.
std::vector<std::string> diagnose_key(const format::Head& head, const keys::KeyPlan& plan,
                                      std::size_t index, const pipeline::TypeResolver& types,
                                      const format::Locate& locate) {
  const keys::ColumnKey& key = plan.keys[index];
  const bool is_listed = head.is_list && key.use == keys::ColumnKey::Use::kOrder && !key.term;
  if (is_listed && key.column > 0) return {};
  keys::ColumnStats stats = types.encoded().columns[index];
  if ((is_listed || key.type.is_lenient) &&
      keys::are_stray_words(key, plan.rules_of(index), plan.types[index], stats)) {
    stats.misfits = 0;
  }
  return keys::diagnose(key, plan.rules_of(index), plan.types[index], stats, types.profiled(index),
                        locate);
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

void report_computed(const pipeline::Request& request, const keys::KeyPlan& plan,
                     const pipeline::ScanStats& stats, Report& report) {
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

void report_keys(const pipeline::Request& request, const Layout& layout, const keys::KeyPlan& plan,
                 const pipeline::TypeResolver& types, const format::Locate& locate,
                 Report& report) {
  const format::Head& head = layout.format->head();
  const pipeline::ScanStats& stats = types.encoded();
  for (std::size_t i = 0; i < plan.keys.size(); ++i) {
    const keys::ColumnKey& key = plan.keys[i];
    if (stats.rows > 0 && !key.term && stats.has_column[i] == 0) {
      fail(kUsage, "{}: no row has the field {}{}", layout.first_name, in_quotes(key.name),
           head.columns > 0 ? "." : suggestion(key.name, head.names));
    }
    const bool sorts = i < plan.sort_keys;
    if (!sorts && key.use != keys::ColumnKey::Use::kAmount) continue;
    const keys::ColumnStats& column = stats.columns[i];
    if (is_computed_amount(plan, key)) {
      refuse_overflow(key, column, locate);
    } else {
      add_warnings(diagnose_key(head, plan, i, types, locate), !sorts, report);
    }
    if (!sorts) continue;
    if (!request.keys.empty()) {
      pipeline::warn_if_all_missing(layout.first_name, plan, i, column, report);
    }
    report.keys.push_back(
        keys::describe(key, plan.rules_of(i), plan.types[i], column, types.profiled(i)));
    if (head.columns == 0 || key.term) report.keys.back().position = 0;
  }
}

void report_window(const Layout& layout, const keys::KeyPlan& plan,
                   const pipeline::ScanStats& stats, Report& report) {
  if (!plan.window || stats.rows == 0) return;
  const std::optional<std::size_t> key = plan.window_key();
  if (!key) {
    fail(kUsage,
         "{}: --since and --until go by the first key that is a date, and none is. Add one, as in "
         "-k NAME:date, or -k 'NAME:date(%s)' for a count from 1970.",
         layout.first_name);
  }
  add_warnings(plan.window->diagnose(layout.first_name, plan.keys[*key], plan.types[*key],
                                     stats.columns[*key]),
               false, report);
}

}  // namespace

void require_keys(const pipeline::Request& request, const Layout& layout,
                  const keys::KeyPlan& plan) {
  for (std::size_t i = request.keys.empty() ? plan.sort_keys : 0; i < plan.keys.size(); ++i) {
    if (!plan.keys[i].term) layout.format->require_column(plan.keys[i].column);
  }
}

Report diagnose(const pipeline::Request& request, const Layout& layout, const keys::KeyPlan& plan,
                const pipeline::TypeResolver& types, const format::Locate& locate) {
  const format::Head& head = layout.format->head();
  const pipeline::ScanStats& stats = types.encoded();
  Report report;
  report.rows = stats.rows;
  report.format = head.format;
  report.evidence =
      request.job.empty() ? head.evidence : "it has the shape of the job " + request.job;
  report.runner_up = head.runner_up;
  report.encoding = layout.encoding.name;
  report.header_rows = head.top_rows;
  report.footer_rows = layout.footer_rows;
  report.columns = head.columns;
  report.column_names = head.names;
  if (head.header) report_header(request, layout, plan, report);
  for (const format::Doubt& doubt : head.doubts) {
    report.warnings.push_back(layout.sources.front().locate(doubt.offset) + ": " + doubt.text);
  }
  if (auto warning = layout.footer_warning()) report.warnings.push_back(std::move(*warning));
  format::Findings findings{stats.anomalies, locate, report, {{layout.first_name, &head}}};
  for (const TextSource& source : layout.sources) {
    if (source.format == layout.format) continue;
    findings.heads.push_back({source.name(), &source.format->head(), source.first_offset});
  }
  layout.format->describe(findings);

  report_keys(request, layout, plan, types, locate, report);
  report_computed(request, plan, stats, report);
  report_window(layout, plan, stats, report);
  pipeline::enforce_strict(request, report);
  return report;
}

}  // namespace rowsort::table

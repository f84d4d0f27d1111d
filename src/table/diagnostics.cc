#include "table/diagnostics.h"

#include <algorithm>
#include <iterator>

#include "base/fail.h"
#include "keys/infer/inference.h"
#include "pipeline/key_report.h"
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

void require_fields(const pipeline::Request& request, const Layout& layout,
                    const keys::KeyPlan& plan, const pipeline::ScanStats& stats) {
  const format::Head& head = layout.format->head();
  for (std::size_t i = 0; stats.rows > 0 && i < plan.keys.size(); ++i) {
    const keys::ColumnKey& key = plan.keys[i];
    if (key.term || stats.has_column[i] != 0) continue;
    fail(kUsage, "{}: no row has the field {}{}", layout.first_name, in_quotes(key.name),
         head.columns > 0 ? "." : request.keys.advice_on(key.name, head.names, request.let.names));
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
  std::ranges::move(plan.window->diagnose(layout.first_name, plan.keys[*key], plan.types[*key],
                                          stats.columns[*key]),
                    std::back_inserter(report.warnings));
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
  std::ranges::move(layout.footer_warnings(), std::back_inserter(report.warnings));
  format::Findings findings{stats.anomalies, locate, report, {{layout.first_name, &head}}};
  for (const TextSource& source : layout.sources) {
    if (source.format == layout.format) continue;
    findings.heads.push_back({source.name(), &source.format->head(), source.first_offset});
  }
  layout.format->describe(findings);

  require_fields(request, layout, plan, stats);
  const auto warnings_of = [&](std::size_t key) {
    return diagnose_key(head, plan, key, types, locate);
  };
  pipeline::report_keys({request, layout.first_name, plan, types, locate, warnings_of}, report);
  if (head.columns == 0) {
    for (KeyReport& key : report.keys) key.position = 0;
  }
  report_window(layout, plan, stats, report);
  pipeline::enforce_strict(request, report);
  return report;
}

}  // namespace rowsort::table

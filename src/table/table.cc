#include "table/table.h"

#include <optional>
#include <utility>

#include "format/text/window.h"
#include "pipeline/driver.h"
#include "table/diagnostics.h"
#include "table/document.h"
#include "table/planner.h"
#include "table/text_writer.h"

namespace rowsort::table {
namespace {

pipeline::Driver make_driver(const Table& table, const Layout& layout) {
  const pipeline::Request& request = table.request;
  return {plan_rows(request, layout, request.budget, layout.data_bytes()),
          selection_for(request, layout), table.monitor, content_to_compare(request, layout)};
}

Report report_on(const Table& table, const Layout& layout, const pipeline::Driver& driver) {
  Report report = diagnose(table.request, layout, driver.rows().key, driver.types(),
                           [&](std::uint64_t offset) { return driver.rows().locate(offset); });
  if (auto warning = driver.warning()) report.warnings.push_back(std::move(*warning));
  enforce_strict(table.request, report);
  return report;
}

std::optional<Report> sort_layout(const Table& table, const Layout& layout, GrowingPipe* pipe,
                                  TableTarget& target) {
  auto head_start = pipe != nullptr ? pipe->hand_over(layout) : std::nullopt;
  pipeline::Driver driver = make_driver(table, layout);
  if (!driver.sort(std::move(head_start))) return std::nullopt;
  Report report = report_on(table, layout, driver);
  report.rows_written =
      driver.write(*target.open_writer({table.request, layout, driver.rows().key, driver.remarks(),
                                        driver.types().encoded().anomalies}));
  return report;
}

std::optional<Report> check_layout(const Table& table, const Layout& layout) {
  pipeline::Driver driver = make_driver(table, layout);
  if (!driver.check()) return std::nullopt;
  Report report = report_on(table, layout, driver);
  report.disorder = driver.disorder();
  return report;
}

std::optional<Report> explain_layout(const Table& table, const Layout& layout) {
  pipeline::Driver driver = make_driver(table, layout);
  if (!driver.profile()) return std::nullopt;
  Report report = report_on(table, layout, driver);
  const bool is_misread = format::is_misread([&] {
    for (const TextSource& source : layout.sources) {
      table.monitor.poll();
      auto input = source.format->explain({source.input, source.begin, source.end},
                                          driver.rows().tuning.row_limit);
      if (input) report.inputs.push_back(std::move(*input));
    }
  });
  return is_misread ? std::nullopt : std::optional(std::move(report));
}

// Runs `work` if there are rows; and again, under a second detection, if they contradict the first.
Report with_layout(const Table& table, const TableWork& work, TableTarget* target = nullptr) {
  format::Hints hints = hints_for(table.request);
  for (const bool is_retry : {false, true}) {
    hints.is_retry = is_retry;
    hints.may_guess = !is_retry;
    const Layout layout = lay_out(table.inputs, hints, tune(table.request.budget).codec_threads);
    if (layout.sources.empty()) return {};
    if (!layout.next_table.empty()) return work_on_document(table, layout, hints, work, target);
    if (std::optional<Report> report = work(table, layout, target)) return std::move(*report);
  }
  refuse_changed(table);
}

}  // namespace

Report sort(const Table& table, GrowingPipe* pipe, TableTarget& target) {
  const auto work = [&](const Table& one, const Layout& layout, TableTarget* its_target) {
    return sort_layout(one, layout, its_target == &target ? pipe : nullptr, *its_target);
  };
  return with_layout(table, work, &target);
}

Report check(const Table& table) {
  return with_layout(table, [](const Table& one, const Layout& layout, TableTarget*) {
    return check_layout(one, layout);
  });
}

Report explain(const Table& table) {
  return with_layout(table, [](const Table& one, const Layout& layout, TableTarget*) {
    return explain_layout(one, layout);
  });
}

}  // namespace rowsort::table

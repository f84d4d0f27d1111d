#include "api/pipeline.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <optional>
#include <vector>

#include "api/document.h"
#include "api/opened_table.h"
#include "api/selection.h"
#include "api/sort_table.h"
#include "base/fail.h"
#include "format/formats.h"
#include "format/text/lines.h"
#include "io/output/destination.h"
#include "ops/order_check.h"
#include "ops/parent_tree.h"
#include "ops/presorted.h"
#include "plan/diagnostics.h"
#include "plan/planner.h"

namespace rowsort::api {
namespace {

Report check_table(plan::Table& table) {
  if (!table.key().has_parent_column()) return ops::check_order(table);
  const ops::ParentTree tree(table);
  Report report = tree.report();
  report.disorder = tree.disorder();
  return report;
}

Report explain_table(plan::Table& table) {
  if (table.key().has_parent_column()) return ops::ParentTree(table, true).report();
  return table.read([](const sorting::Estimate&) { return nullptr; }, true);
}

// Runs `work` on the table, if it has rows; and again if they overrule the format's detection.
Report with_table(OpenedTable& opened, bool writes, const TableWork& work) {
  format::Hints hints = plan::hints_for(opened.request);
  for (;; hints.is_retry = true) {
    try {
      plan::Layout layout = plan::lay_out(opened.inputs(), hints);
      if (layout.ranges.empty()) return {};
      if (opened.inputs().size() > 1) layout.require_one_table();
      if (layout.next_table.empty()) {
        plan::Table table(opened.request, std::move(layout), opened.monitor);
        return work(table);
      }
      // All are read first, so that a fault in the last leaves no output.
      if (writes) with_each_table(opened, hints, check_table);
      return with_each_table(opened, hints, work);
    } catch (const format::Misread&) {
      if (hints.is_retry) throw;
    }
  }
}

template <class Work>
Report with_one_error_type(Work work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    fail(kLimit, "out of memory. Give a smaller --memory.");
  }
}

Report read_only(const std::vector<Source>& sources, const Options& options,
                 const AdjustTuning& adjust, Report (*work)(plan::Table&)) {
  return with_one_error_type([&] {
    OpenedTable opened(sources, nullptr, options, adjust);
    opened.open(false);
    return with_table(opened, false, work);
  });
}

}  // namespace

Report sort(const std::vector<Source>& sources, const Target& target, const Options& options,
            const AdjustTuning& adjust) {
  return with_one_error_type([&] {
    OpenedTable opened(sources, &target, options, adjust);
    io::refuse_binary_name(target, sources);
    opened.request.hints.is_overwritten = io::is_a_source(target, sources);
    auto output = io::open_output(target, sources, tune(opened.request.budget).codec_threads,
                                  &opened.monitor);
    options.presorted ? opened.open_streams() : opened.open(true);
    const io::Input& first = opened.first_with_rows();
    output = io::encode_output(std::move(output), first.encoding());
    // With no rows, there is at most a byte order mark to keep.
    if (!plan::has_rows(first)) format::copy_bytes({&first, 0, first.size()}, *output);
    Report report = options.presorted ? ops::merge_presorted(opened.request, opened.inputs(),
                                                             opened.monitor, *output)
                                      : with_table(opened, true, [&](plan::Table& table) {
                                          return sort_table(table, opened.head_start(), *output);
                                        });
    if (auto warning = io::text_name_warning(target, sources, report)) {
      report.warnings.push_back(std::move(*warning));
      plan::enforce_strict(opened.request, report);  // a file is all or nothing
    }
    opened.monitor.poll();
    output->commit();
    return report;
  });
}

Report check(const std::vector<Source>& sources, const Options& options,
             const AdjustTuning& adjust) {
  refuse_results(options, "--check");
  return read_only(sources, options, adjust, check_table);
}

Report explain(const std::vector<Source>& sources, const Options& options,
               const AdjustTuning& adjust) {
  return read_only(sources, options, adjust, explain_table);
}

}  // namespace rowsort::api

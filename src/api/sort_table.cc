#include "api/sort_table.h"

#include <memory>
#include <optional>
#include <utility>

#include "ops/frame.h"
#include "ops/parent_tree.h"
#include "ops/patched_copy.h"
#include "ops/row_references.h"
#include "ops/sinks.h"
#include "plan/added_columns.h"

namespace rowsort::api {
namespace {

// Writes what stays on top at once, then the rows that its sink gets, and on commit() the rest.
class TableWriter {
 public:
  TableWriter(const plan::Table& table, const plan::Selection& selection, Report report,
              io::Output& output)
      : report_(std::move(report)),
        writes_all_(!selection.unique && !selection.limit),
        appender_(plan::make_appender(selection, table.layout())) {
    const plan::Layout& layout = table.layout();
    if (writes_all_ && layout.format->head().part_begin == 0) {
      output.expect(layout.ranges.front().data.begin + layout.data_bytes());
    }
    frame_ = ops::open_frame({table.request(), layout, table.key(), table.remarks()},
                             table.stats().anomalies, appender_.get(), output);
    sink_ = ops::make_sink(selection,
                           {ops::content_to_compare(table.request(), layout), appender_.get(),
                            table.counts_subtrees()},
                           table.monitor(), *frame_, report_.rows_written);
  }

  sorting::Sink& sink() { return *sink_; }

  Report commit() {
    frame_->commit();
    if (writes_all_) report_.rows_written = report_.rows;  // the sink may have seen subtrees
    return std::move(report_);
  }

 private:
  Report report_;
  bool writes_all_;
  std::unique_ptr<format::CellAppender> appender_;
  std::unique_ptr<io::Output> frame_;
  std::unique_ptr<sorting::Sink> sink_;
};

// Under a limit, the sorter may have kept too few rows. The table is then scanned again.
void drain(sorting::Sorter& sorter, plan::Table& table, const scan::ScanMode& mode,
           const sorting::Consumers& add, sorting::Sink& sink) {
  sorter.drain(sink);
  sink.end_ties();
  if (sink.is_full() || !sorter.start_rest()) return;
  table.scan(mode, add);
  sorter.finish();
  sorter.drain(sink);
  sink.end_ties();
}

Report sort_tree(plan::Table& table, io::Output& output) {
  const ops::ParentTree tree(table);
  sorting::Sorter sorter(ops::demand_of(tree.selection()), tree.tuning(), table.monitor());
  const sorting::Consumers add = tree.ranked(sorter.add());
  sorter.start(tree.estimate());
  table.scan({}, add);
  sorter.finish();

  TableWriter writer(table, tree.selection(), tree.report(), output);
  drain(sorter, table, {}, add, writer.sink());
  return writer.commit();
}

// Returns nothing, and has written nothing, if the rows are too far from sorted.
std::optional<Report> sort_by_patching(plan::Table& table, io::Output& output) {
  if (!ops::may_patch(table)) return std::nullopt;
  std::optional<sorting::StrayFinder> finder;
  Report report;
  try {
    report =
        table.read([&](const sorting::Estimate&) { return finder.emplace(table.tuning()).add(); });
  } catch (const sorting::TooManyStrays&) {
    return std::nullopt;
  }
  if (table.stats().remarks.count > 0) return std::nullopt;  // a patch would leave them in place

  TableWriter writer(table, table.request().selection, std::move(report), output);
  if (finder) ops::copy_patched(table, finder->finish(), writer.sink());
  return writer.commit();
}

Report sort_rows(plan::Table& table, sorting::Sorter& sorter, io::Output& output) {
  const bool by_reference = ops::sorts_references(table);
  sorting::Consumers add = by_reference ? ops::by_reference(sorter.add()) : sorter.add();
  table.sample_for_buckets();
  Report report = table.read([&](sorting::Estimate estimate) {
    if (by_reference) estimate.stored_bytes -= table.tuning().table_bytes;
    sorter.start(std::move(estimate));
    return add;
  });
  sorter.finish();

  TableWriter writer(table, table.request().selection, std::move(report), output);
  const auto references = by_reference ? ops::dereference(table.layout(), writer.sink()) : nullptr;
  drain(sorter, table, {.keys = true}, add, references ? *references : writer.sink());
  return writer.commit();
}

}  // namespace

Report sort_table(plan::Table& table, HeadStart& head_start, io::Output& output) {
  if (const auto sorter = head_start.hand_over(table)) return sort_rows(table, *sorter, output);
  if (table.key().has_parent_column()) return sort_tree(table, output);
  if (std::optional<Report> report = sort_by_patching(table, output)) return std::move(*report);
  sorting::Sorter sorter(ops::demand_of(table.request().selection), table.tuning(),
                         table.monitor());
  return sort_rows(table, sorter, output);
}

}  // namespace rowsort::api

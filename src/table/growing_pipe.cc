#include "table/growing_pipe.h"

#include <algorithm>
#include <utility>

#include "format/formats.h"
#include "table/planner.h"

namespace rowsort::table {

GrowingPipe::GrowingPipe(const pipeline::Request& request, Monitor& monitor, bool partitions)
    : request_(request),
      monitor_(monitor),
      limits_(tune(request.budget)),
      partitions_(partitions && request.budget.threads > 1) {}

// A row that starts this near the end of what has arrived may not be whole.
std::uint64_t GrowingPipe::margin() const {
  return partitions_ ? limits_.head_start_bytes / 8 : limits_.row_limit + 64 * kKiB;
}

void GrowingPipe::take(std::unique_ptr<io::Input> so_far) {
  if (task_ && !task_.poll()) return;
  collect(true);
  const std::uint64_t due = layout_.sources.empty()
                                ? std::max(limits_.head_start_bytes, 2 * margin())
                                : scanned_.end + margin() + limits_.head_start_bytes / 4;
  if (has_given_up_ || so_far->size() < due) return;
  task_ = pool_.submit(
      [this, input = std::shared_ptr(std::move(so_far))](unsigned) { holds_ = scan(*input); });
  if (pool_.grow(request_.budget.threads > 1 ? 1 : 0) == 0) collect(true);
}

void GrowingPipe::end() {
  collect(false);
  pool_.close();
}

// The whole table is read for any other fault, since this one may come of its being cut short.
void GrowingPipe::collect(bool is_arriving) {
  if (!task_) return;
  try {
    if (!format::is_misread([&] { task_.wait(); }) && holds_) return;
  } catch (const format::BadRow& fault) {
    const bool may_be_footer = !layout_.sources.empty() &&
                               format::format_named(layout_.format->head().format).has_long_footer;
    if (is_arriving && !partitions_ && fault.kind() == Error::Kind::kLimit && !may_be_footer) throw;
  } catch (const Error&) {
    // Handled below.
  }
  has_given_up_ = !partitions_;
  start_again();
}

void GrowingPipe::start_again() {
  partitions_ = false;
  layout_ = {};
  rows_ = {};
  sorter_.reset();
}

void GrowingPipe::plan(const io::Input& so_far) {
  format::Hints hints = hints_for(request_);
  hints.reach = so_far.size();
  hints.footer_rows = 0;
  layout_ = Layout::detect(so_far, hints);
  layout_.add(so_far, true, hints);
  layout_.unite(hints);

  // The size is not known, and too many buckets cost less than too few.
  const std::uint64_t likely_bytes = 32 * limits_.head_start_bytes;
  Budget budget = request_.budget;
  budget.spooled = limits_.spool_bytes;
  rows_ = plan_rows(request_, layout_, budget, likely_bytes);
  scanned_ = {pipeline::ScanStats(rows_.key.keys.size()), layout_.sources[0].begin};
  guess_types(sample_rows(rows_, rows_.tuning.first_sample_buckets), rows_);
  if (!partitions_) return;

  // Under --zone, what comes later may tell which of two hours an entry is in.
  if (!rows_.key.is_of_rows_alone() || rows_.traits().nest || !hints.zones.empty() ||
      strategy_for(rows_) != pipeline::Strategy::kBuckets) {
    return start_again();
  }
  pipeline::Sample sample = sample_rows(rows_, likely_buckets(rows_));
  sample.table_bytes = likely_bytes;
  sorting::Estimate estimated = estimate(sample, rows_);
  if (sorting::seems_nearly_sorted(estimated.keys, rows_.tuning)) return start_again();
  sorter_ =
      std::make_unique<sorting::Sorter>(demand_of(request_.selection), rows_.tuning, monitor_);
  sorter_->start(std::move(estimated));
}

// Returns whether the guess still holds.
bool GrowingPipe::scan(const io::Input& so_far) {
  if (layout_.sources.empty()) plan(so_far);
  if (layout_.sources.empty()) return true;

  TextSource& source = layout_.sources[0];
  source.input = &so_far;
  source.end = so_far.size();
  // A short task is soon over when the input ends, or the user cancels.
  source.stop =
      std::min(left_after(so_far.size(), margin()), scanned_.end + 2 * limits_.head_start_bytes);
  pipeline::RowSet rows = rows_;
  rows.tuning.threads = std::max(rows.tuning.threads - 1, 1U);  // one is reading
  Monitor quiet(no_callbacks_);
  const pipeline::ScanResult more = scan_rows(rows,
                                              {.mode = pipeline::ScanMode{.keys = partitions_},
                                               .consumers = partitions_ ? sorter_->add() : nullptr,
                                               .from = scanned_.end},
                                              quiet);
  scanned_.stats.add(more.stats);
  scanned_.end = more.end;
  return more.ending == pipeline::Ending::kComplete && more.end < so_far.size();
}

std::optional<pipeline::HeadStart> GrowingPipe::hand_over(const Layout& layout) {
  std::optional<pipeline::HeadStart> head_start;
  const TextSource& whole = layout.sources[0];
  if (sorter_ && layout_.format->head() == layout.format->head() &&
      layout_.sources[0].format->head() == whole.format->head() &&
      layout_.sources[0].begin == whole.begin && scanned_.end <= whole.stop &&
      scanned_.stats.remarks.count == 0) {
    head_start = {rows_.tuning, rows_.key.types, std::move(sorter_), std::move(scanned_)};
  }
  start_again();
  return head_start;
}

}  // namespace rowsort::table

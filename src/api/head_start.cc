#include "api/head_start.h"

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

#include "ops/row_references.h"
#include "ops/sinks.h"
#include "plan/planner.h"
#include "scan/scan.h"

namespace rowsort::api {

HeadStart::HeadStart(const plan::Request& request, Monitor& monitor, bool partitions)
    : request_(request),
      monitor_(monitor),
      limits_(tune(request.budget)),
      partitions_(partitions && request.budget.threads > 1) {}

// A row that starts this near the end of what has arrived may not be whole.
std::uint64_t HeadStart::margin() const {
  return partitions_ ? limits_.head_start_bytes / 8 : limits_.row_limit + 64 * kKiB;
}

void HeadStart::take(std::unique_ptr<io::Input> so_far) {
  if (job_.valid() && job_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
  collect();
  const std::uint64_t due = plan_ ? scanned_.end + margin() + limits_.head_start_bytes / 4
                                  : std::max(limits_.head_start_bytes, 2 * margin());
  if (has_given_up_ || so_far->size() < due) return;
  const bool is_alone = request_.budget.threads == 1;
  try {
    job_ = std::async(is_alone ? std::launch::deferred : std::launch::async,
                      [this, input = std::shared_ptr(std::move(so_far))] { work(*input); });
  } catch (const std::system_error&) {
    has_given_up_ = true;  // the system has no thread to give
  }
  if (is_alone) collect();
}

// The whole table is read for any other fault, since this one may come of its being cut short.
void HeadStart::collect() {
  if (!job_.valid()) return;
  try {
    job_.get();
    return;
  } catch (const format::BadRow& fault) {
    const bool may_be_footer = plan_ && plan_->format->head().has_long_footer;
    if (!partitions_ && fault.kind() == Error::Kind::kLimit && !may_be_footer) throw;
  } catch (const Error&) {
    // Handled below.
  } catch (const format::Misread&) {
    // Likewise.
  }
  has_given_up_ = !partitions_;
  stop_partitioning();
}

void HeadStart::stop_partitioning() {
  partitions_ = false;
  plan_.reset();
  sorter_.reset();
}

void HeadStart::begin(const io::Input& so_far) {
  format::Hints hints = plan::hints_for(request_);
  hints.footer_rows = 0;
  plan::Layout layout = plan::Layout::detect(so_far, hints);
  layout.add(so_far, true, hints);
  Monitor quiet(no_callbacks_);
  plan::Table table(request_, std::move(layout), quiet);
  plan_ = table.plan();
  data_begin_ = table.layout().ranges[0].data.begin;
  scanned_ = {scan::ScanStats(table.key().keys.size()), data_begin_};
  // The size is not known, and too many buckets cost less than too few.
  const std::uint64_t likely_bytes = 32 * limits_.head_start_bytes;
  Budget budget = request_.budget;
  budget.spooled = limits_.spool_bytes;
  tuning_ = plan_->tune(budget, likely_bytes);
  if (!partitions_) return;
  if (!table.key().is_of_rows_alone() || table.key().has_parent_column() ||
      table.layout().format->nests() || ops::sorts_references(table) ||
      sorting::seems_nearly_sorted(table.estimate().keys, tuning_)) {
    return stop_partitioning();
  }

  plan::Sample sample =
      plan::sample_rows(*plan_->format, table.layout().ranges,
                        plan::likely_buckets(plan_->format->head(), tuning_), tuning_);
  sample.table_bytes = likely_bytes;
  sorter_ =
      std::make_unique<sorting::Sorter>(ops::demand_of(request_.selection), tuning_, monitor_);
  sorter_->start(plan::estimate(sample, tuning_, *plan_));
}

void HeadStart::work(const io::Input& so_far) {
  if (!plan_) begin(so_far);
  if (!plan_) return;
  // A short job is soon over when the input ends, or the user cancels.
  const std::uint64_t from = scanned_.end;
  const scan::InputRange range{
      {&so_far, from, so_far.size()},
      std::min(left_after(so_far.size(), margin()), from + 2 * limits_.head_start_bytes)};
  Monitor quiet(no_callbacks_);
  Tuning tuning = tuning_;
  tuning.threads = std::max(tuning.threads - 1, 1U);  // one is reading
  const scan::ScanResult result =
      scan::scan_rows(*plan_, {&range, 1}, {.keys = partitions_}, tuning, quiet,
                      partitions_ ? sorter_->add() : nullptr);
  if (result.end >= so_far.size()) throw format::Misread();
  scanned_.stats.add(result.stats);
  scanned_.end = result.end;
}

std::unique_ptr<sorting::Sorter> HeadStart::hand_over(plan::Table& table) {
  if (!partitions_) return nullptr;
  collect();
  const scan::InputRange& range = table.layout().ranges[0];
  std::unique_ptr<sorting::Sorter> sorter;
  if (sorter_ && plan_->format->head() == table.layout().format->head() &&
      plan_->key.types == table.key().types && range.data.begin == data_begin_ &&
      scanned_.end <= range.stop && scanned_.stats.remarks.count == 0 &&
      !ops::sorts_references(table) && sorter_->suits(table.estimate().keys)) {
    sorter = std::move(sorter_);
    table.resume({std::move(scanned_), sorter->add(), tuning_});
  }
  stop_partitioning();
  return sorter;
}

}  // namespace rowsort::api

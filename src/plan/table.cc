#include "plan/table.h"

#include <utility>

#include "plan/planner.h"
#include "scan/scan.h"

namespace rowsort::plan {

// Profiling is slow and serial, so the first sample is small.
Table::Table(const Request& request, Layout layout, Monitor& monitor)
    : request_(request),
      monitor_(monitor),
      layout_(std::move(layout)),
      plan_(make_plan(request, layout_)),
      tuning_(plan_.tune(request.budget, layout_.data_bytes())),
      sample_(sample_rows(*plan_.format, layout_.ranges, tuning_.first_sample_buckets, tuning_)) {
  if (sample_.text.empty()) {
    guess_types(sample_first_row(*plan_.format, layout_.ranges, tuning_), tuning_, plan_);
  } else {
    guess_types(sample_, tuning_, plan_);
  }
}

void Table::sample_for_buckets() {
  const std::size_t buckets = likely_buckets(plan_.format->head(), tuning_);
  if (buckets <= tuning_.first_sample_buckets) return;
  sample_ = sample_rows(*plan_.format, layout_.ranges, buckets, tuning_);
}

scan::ScanStats Table::scan(scan::ScanMode mode, const sorting::Consumers& consumers) {
  monitor_.begin(scans_++ == 0 ? "reading" : "reading again", layout_.data_bytes());
  mode.counts_subtrees = counts_subtrees();
  return scan::scan_rows(plan_, layout_.ranges, mode, tuning_, monitor_, consumers).stats;
}

std::vector<keys::RowEncoder::Part> Table::explain_row(std::uint64_t offset) const {
  std::uint64_t rows_before = 0;
  if (plan_.key.numbers_rows()) {
    std::vector<scan::InputRange> above = layout_.ranges;
    for (scan::InputRange& range : above)
      range.stop = std::min(range.stop, left_after(offset, range.first_offset));
    rows_before = scan::scan_rows(plan_, above, {}, tuning_, monitor_, nullptr).stats.rows;
  }
  return scan::explain_row(plan_, layout_.rows_at(offset), tuning_, rows_before);
}

void Table::resume(Resumption resumption) {
  resumption.tuning.table_bytes = tuning_.table_bytes;
  tuning_ = resumption.tuning;
  resumption_ = std::move(resumption);
}

scan::ScanMode Table::keeping_remarks(scan::ScanMode mode) {
  if (!mode.keys) return mode;
  remarks_ = std::make_unique<Remarks>(tuning_.temp_dir);
  mode.take_remarks = std::bind_front(&Remarks::add, remarks_.get());
  return mode;
}

scan::ScanStats Table::scan_rest(Resumption done) {
  scan::InputRange rest = layout_.ranges[0];
  rest.data.begin = done.scanned.end;
  ++scans_;
  monitor_.begin("reading", rest.size());
  done.scanned.stats.add(scan::scan_rows(plan_, {&rest, 1}, keeping_remarks({.keys = true}),
                                         tuning_, monitor_, done.consumers)
                             .stats);
  return std::move(done.scanned.stats);
}

Report Table::read(const Start& start, bool profiles_every_key) {
  types_ = TypeResolver(profiles_every_key);
  if (resumption_) types_.take(scan_rest(*std::exchange(resumption_, std::nullopt)), plan_.key);
  while (const auto mode = types_.next_scan()) {
    const auto consumers = mode->keys ? start(estimate()) : nullptr;
    scan::ScanStats stats = scan(keeping_remarks(*mode), consumers);
    types_.take(std::move(stats), plan_.key);
  }
  sample_ = {};
  return diagnose(request_, layout_, plan_.key, types_,
                  [&](std::uint64_t offset) { return layout_.locate(offset); });
}

}  // namespace rowsort::plan

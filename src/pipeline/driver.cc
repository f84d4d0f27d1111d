#include "pipeline/driver.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "pipeline/order_check.h"
#include "pipeline/rereading.h"
#include "pipeline/source_marks.h"

namespace rowsort::pipeline {

Strategy strategy_for(const RowSet& rows) {
  if (rows.key.has_parent_column()) return Strategy::kRanks;
  const RowTraits traits = rows.traits();
  const bool are_long = traits.mean_bytes >= rows.tuning.min_referenced_row;
  return traits.reread && are_long ? Strategy::kReferences : Strategy::kBuckets;
}

Driver::Driver(RowSet rows, ops::Selection selection, Monitor& monitor, ops::RowContent content)
    : rows_(std::move(rows)),
      selection_(std::move(selection)),
      monitor_(monitor),
      content_(std::move(content)),
      strategy_(strategy_for(rows_)),
      remarks_(rows_.tuning.temp_dir, rows_.key.rules.encoding) {
  if (!rows_.key.keys.empty()) guess_types(sample(0), rows_);
}

bool Driver::sort(std::optional<HeadStart> head_start) {
  if (strategy_ == Strategy::kRanks) return link_tree() && partition_by_rank();

  if (head_start && takes_over(*head_start)) {
    ScanResult rest =
        scan({.mode = ScanMode{.keys = true}, .consumers = add_, .from = head_start->scanned.end});
    if (rest.ending == Ending::kMisread) return false;
    head_start->scanned.stats.add(rest.stats);
    types_.take(std::move(head_start->scanned.stats), rows_.key);
    sample_ = {};
    return partition();
  }
  head_start.reset();

  if (may_patch()) {
    const Ending ending = prove_types(
        0, [&](const auto&) { return checksums_.noting(strays_.emplace(rows_.tuning).add()); });
    if (ending == Ending::kMisread) return false;
    // A patch would leave remarks in place.
    if (ending == Ending::kComplete && types_.encoded().remarks.count == 0) {
      strategy_ = Strategy::kPatches;
      return true;
    }
    strays_.reset();
    checksums_ = {};
    types_ = TypeResolver();
  }

  cut_long_keys();
  if (rereads_window() || maps_source()) strategy_ = Strategy::kReferences;
  make_sorter(rows_.tuning);
  return partition();
}

bool Driver::start_parts(std::uint64_t bytes) {
  if (estimate_for(0).keys.drifts()) return false;
  const double growth = static_cast<double>(bytes) / static_cast<double>(rows_.size());
  rows_.tuning.table_bytes = bytes;
  sorting::Estimate whole = estimate_for(likely_buckets(rows_));
  sample_ = {};
  whole.scale *= growth;
  whole.stored_bytes = static_cast<std::uint64_t>(growth * static_cast<double>(whole.stored_bytes));
  make_sorter(rows_.tuning);
  sorter_->start(std::move(whole));
  return true;
}

// Its progress is that of the stream, which the caller knows.
void Driver::add_part(std::vector<const RowSource*> sources) {
  rows_.sources = std::move(sources);
  const Options polling{.cancelled = [&] { return monitor_.poll_quietly(), false; }};
  Monitor quiet(polling);
  const Scan part{.mode = ScanMode{.keys = true}, .consumers = add_, .rows_before = parts_.rows};
  parts_.add(scan_rows(rows_, part, quiet).stats);
}

void Driver::finish_parts() {
  types_.take(std::move(parts_), rows_.key);
  sorter_->finish();
}

bool Driver::may_patch() {
  const Tuning& tuning = rows_.tuning;
  return strategy_ == Strategy::kBuckets && rows_.traits().reread &&
         tuning.table_bytes >= tuning.min_patched_bytes && rows_.key.is_of_rows_alone() &&
         !ops::demand_of(selection_).boundaries && !selection_.has_window &&
         !selection_.marks_sources && sorting::seems_nearly_sorted(estimate_for(0).keys, tuning);
}

// Unless a key must end with its noted sizes, or with its row.
void Driver::cut_long_keys() {
  constexpr std::size_t kFewBuckets = 8;
  Tuning& tuning = rows_.tuning;
  const RowTraits traits = rows_.traits();
  const sorting::Demand demand = ops::demand_of(selection_);
  if (traits.mean_bytes < tuning.min_cut_row || rows_.size() < tuning.min_cut_bytes ||
      traits.key_tails || demand.groups || demand.orders_ties || !rows_.key.is_of_rows_alone()) {
    return;
  }
  const std::size_t size =
      tuning.key_prefix_bytes != 0
          ? tuning.key_prefix_bytes
          : KeyPrefixes::size_for(estimate(sample_rows(rows_, kFewBuckets), rows_).keys);
  if (size == 0) return;
  rows_.prefixes =
      std::make_shared<KeyPrefixes>(size, rows_.size() / traits.mean_bytes, tuning.memory / 8);
  tuning.memory -= rows_.prefixes->resident_bytes();
}

// If the window's rows might spill, and are so few that reading them again adds little.
bool Driver::rereads_window() {
  if (!selection_.has_window || strategy_ != Strategy::kBuckets || !rows_.traits().reread)
    return false;
  const std::uint64_t bytes = estimate_for(likely_buckets(rows_)).stored_bytes;
  return bytes > rows_.tuning.memory / 4 && bytes < rows_.size() / 16;
}

// If its rows are wide, and it fits the budget beside their keys. Under a limit or a window, few
// rows are held anyway.
bool Driver::maps_source() {
  Tuning& tuning = rows_.tuning;
  const RowTraits traits = rows_.traits();
  if (strategy_ != Strategy::kBuckets || rows_.sources.size() > 1 || !traits.reread ||
      traits.mean_bytes < tuning.min_mapped_row || rows_.size() < tuning.min_mapped_bytes ||
      selection_.limit || selection_.has_window || selection_.marks_sources) {
    return false;
  }
  const std::uint64_t mapped = rows_.sources[0]->stop;
  const std::uint64_t held = estimate(sample(0), rows_, /*by_reference=*/true).stored_bytes;
  if (mapped + 2 * (held + tuning.buffer_bytes) > tuning.memory) return false;
  mapping_ = rows_.sources[0]->map(tuning.threads);
  if (mapping_) tuning.memory -= mapped;
  return mapping_ != nullptr;
}

// Unless the whole input shows that the guess was a poor one.
bool Driver::takes_over(HeadStart& head_start) {
  if (strategy_ != Strategy::kBuckets || head_start.types != rows_.key.types ||
      !head_start.sorter->suits(estimate_for(0).keys)) {
    return false;
  }
  head_start.tuning.table_bytes = rows_.tuning.table_bytes;
  rows_.tuning = head_start.tuning;
  sorter_ = std::move(head_start.sorter);
  add_ = sorter_->add();
  return true;
}

void Driver::make_sorter(Tuning tuning) {
  if (strategy_ == Strategy::kReferences) tuning.memory -= rereading_bytes();
  sorting::Demand demand = ops::demand_of(selection_);
  demand.key_tails = rows_.traits().key_tails;
  sorter_ = std::make_unique<sorting::Sorter>(demand, tuning, monitor_);
  add_ = sorter_->add();
  if (strategy_ == Strategy::kReferences) {
    add_ = by_reference(add_);
  } else if (selection_.marks_sources) {
    add_ = marking_sources(rows_, counts_subtrees(), add_);
  }
  if (rows_.prefixes) add_ = rows_.prefixes->cutting(add_);
  const bool may_read_again = strategy_ == Strategy::kReferences || rows_.prefixes;
  if (may_read_again && rows_.traits().reread) add_ = checksums_.noting(add_);
}

bool Driver::partition() {
  const Ending ending = prove_types(likely_buckets(rows_), [&](sorting::Estimate estimate) {
    if (rows_.prefixes) rows_.prefixes->forget();
    sorter_->start(std::move(estimate));
    return add_;
  });
  if (ending == Ending::kMisread) return false;
  if (!rows_.prefixes || rows_.prefixes->settle()) {
    sorter_->finish();
    return true;
  }
  make_sorter(rows_.tuning);  // the sample needs the memory of its rows
  sorter_->start(estimate_for(likely_buckets(rows_)));
  sample_ = {};
  scan_again({.keys = true});
  return true;
}

bool Driver::link_tree() {
  Nodes nodes(0);
  const Ending ending = prove_types(0, [&](const sorting::Estimate& estimate) {
    nodes = Nodes(rows_.tuning.tree_limit);
    return nodes.collect(estimate, rows_.tuning.table_bytes);
  });
  if (ending == Ending::kMisread) return false;
  tree_.emplace(std::move(nodes), rows_, selection_.limit.value_or(0), monitor_);
  return true;
}

bool Driver::partition_by_rank() {
  if (selection_.limit) selection_.limit = tree_->limited_rows();
  make_sorter(tree_->tuning());
  add_ = tree_->ranked(add_);
  sorter_->start(tree_->estimate());
  scan_again({});
  return true;
}

bool Driver::check() {
  if (strategy_ == Strategy::kRanks) return link_tree();
  std::optional<OrderCheck> order;
  const Ending ending = prove_types(
      0, [&](const auto&) { return order.emplace(selection_, content_, monitor_).add(); });
  if (ending == Ending::kMisread) return false;
  inversion_ = order->finish();
  keep_first(inversion_, types_.encoded().inversion);
  return true;
}

bool Driver::profile() {
  types_ = TypeResolver(true);
  if (strategy_ == Strategy::kRanks) return link_tree();
  return prove_types(0, [](const auto&) { return nullptr; }) == Ending::kComplete;
}

Ending Driver::prove_types(std::size_t buckets, const Start& start) {
  while (const auto mode = types_.next_scan()) {
    const sorting::Consumers consumers = mode->keys ? start(estimate_for(buckets)) : nullptr;
    sample_ = {};  // the rows need its memory, and it is seldom taken again
    ScanResult result = scan({*mode, consumers});
    if (result.ending != Ending::kComplete) return result.ending;
    types_.take(std::move(result.stats), rows_.key);
  }
  return Ending::kComplete;
}

ScanResult Driver::scan(Scan scan) {
  monitor_.begin(std::exchange(has_scanned_, true) ? "reading again" : "reading",
                 left_after(rows_.size(), left_after(scan.from, rows_.sources[0]->begin)));
  scan.mode.counts_subtrees = counts_subtrees();
  if (scan.mode.keys && types_.next_scan()) {
    remarks_.clear();
    scan.take_remarks = std::bind_front(&Remarks::add, &remarks_);
  }
  return scan_rows(rows_, scan, monitor_);
}

// Fills the sorter with rows that have been accepted before.
void Driver::scan_again(const ScanMode& mode) {
  if (scan({mode, add_}).ending != Ending::kComplete) {
    fail(kInput, "{}: it changed while it was being read.", rows_.sources[0]->name());
  }
  sorter_->finish();
}

// Guessing types is slow and serial, so the first sample is small. It grows only for choosing
// buckets.
const Sample& Driver::sample(std::size_t buckets) {
  buckets = std::max(buckets, rows_.tuning.first_sample_buckets);
  if (buckets > sample_.buckets) sample_ = sample_rows(rows_, buckets);
  return sample_;
}

sorting::Estimate Driver::estimate_for(std::size_t buckets) {
  const Tuning& tuning = rows_.tuning;
  const bool is_one_bucket = tuning.threads == 1 && tuning.table_bytes < tuning.bucket_bytes / 4;
  if (is_one_bucket) return {.keys = {}, .stored_bytes = 2 * tuning.table_bytes};
  return estimate(sample(buckets), rows_, strategy_ == Strategy::kReferences);
}

// Under a limit, the sinks see subtrees but must count rows.
bool Driver::counts_subtrees() const { return selection_.limit && rows_.traits().nest; }

std::optional<std::string> Driver::warning() const {
  return tree_ ? tree_->warning() : std::nullopt;
}

std::optional<Disorder> Driver::disorder() const {
  if (tree_) return tree_->disorder();
  if (!inversion_) return std::nullopt;
  return describe_disorder(rows_, *inversion_, monitor_);
}

std::uint64_t Driver::write(ops::Writer& writer) {
  const ops::SinkChain sinks(selection_, content_, counts_subtrees(), monitor_, writer);
  writer.start(selection_.keeps_all() ? std::optional(rows_.size()) : std::nullopt);
  if (strategy_ == Strategy::kPatches) {
    write_patched(rows_, strays_->finish(), monitor_, sinks.first());
  } else if (strategy_ == Strategy::kReferences) {
    drain(*dereference(rows_, selection_.marks_sources, rereading_bytes(), sinks.first()));
  } else {
    drain(sinks.first());
  }
  checksums_.verify(rows_, monitor_);
  writer.finish();
  // The writer may have seen subtrees.
  return selection_.keeps_all() ? types_.encoded().rows : writer.rows();
}

// Under a limit, the sorter may have kept too few rows. They are then scanned again.
void Driver::drain(sorting::Sink& sink) {
  for (;; scan_again({.keys = !tree_})) {
    sorter_->drain(sink);
    sink.end_ties();
    if (sink.is_full() || !sorter_->start_rest()) return;
  }
}

}  // namespace rowsort::pipeline

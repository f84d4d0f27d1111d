#include "frames/argsort.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <random>
#include <utility>

#include "frames/row_content.h"
#include "keys/infer/inference.h"
#include "ops/sinks.h"
#include "plan/diagnostics.h"

namespace rowsort::frames {
namespace {

// Reads up to about `rows` rows, a few at a time from all over the table.
void read_frame_sample(FrameReader& reader, std::uint64_t table_rows, std::uint64_t rows) {
  constexpr std::uint64_t kRowsPerWindow = 4;
  const std::uint64_t step = std::max(table_rows / (rows / kRowsPerWindow + 1), kRowsPerWindow);
  std::minstd_rand jitter;  // unseeded, since runs are meant to repeat
  for (std::uint64_t at = 0; at < table_rows && !reader.is_full(); at += step) {
    const std::uint64_t begin = at + jitter() % (step - kRowsPerWindow + 1);
    if (begin < table_rows) reader.read(begin, std::min(begin + kRowsPerWindow, table_rows));
  }
}

void guess_frame_types(FramePlan& plan, const Tuning& tuning) {
  constexpr std::uint64_t kRows = 512;
  keys::KeyPlan& key = plan.key;
  scan::ScanMode mode;
  for (std::size_t i = 0; i < key.keys.size(); ++i) {
    key.types[i] = keys::choose(key.keys[i], key.rules, {});
    if (!plan.sources[i].is_typed) mode.profiled.push_back(i);
  }
  FrameReader reader(plan, tuning, mode);
  read_frame_sample(reader, plan.rows, kRows);
  for (const std::size_t i : mode.profiled) {
    key.types[i] = keys::choose(key.keys[i], key.rules, reader.stats().columns[i]);
  }
}

sorting::Estimate estimate_frame(const FramePlan& plan, Tuning tuning, std::uint64_t rows) {
  const scan::ScanMode mode{.keys = true};
  tuning.keyed_bytes = tuning.sample_bytes;
  FrameReader reader(plan, tuning, mode);
  read_frame_sample(reader, plan.rows, rows);
  const sorting::KeyedBatch sample = reader.rows();
  sorting::Estimate estimate;
  std::uint64_t stored = 0;
  for (std::size_t i = 0; i < sample.size; ++i) {
    const std::string_view key = sample.key(i);
    estimate.keys.add(key, sorting::sorting_cost(key.size(), sizeof(RowNumber)));
    stored += sorting::stored::kShortHeader + key.size() + sizeof(RowNumber);
  }
  estimate.scale = static_cast<double>(plan.rows) / static_cast<double>(sample.size);
  estimate.stored_bytes = static_cast<std::uint64_t>(estimate.scale * static_cast<double>(stored));
  return estimate;
}

// What the workers of one scan share.
struct FrameScan {
  const FramePlan& plan;
  const Tuning& tuning;
  const scan::ScanMode& mode;
  Monitor& monitor;
  std::uint64_t chunk_rows;
  scan::ScanStats stats{plan.sources.size()};  // only in a worker's turn
  WorkerGroup workers{};
  Sequencer turns{workers};
};

class FrameWorker : public Worker {
 public:
  FrameWorker(FrameScan& scan, std::unique_ptr<sorting::BatchConsumer> consumer)
      : scan_(scan), reader_(scan.plan, scan.tuning, scan.mode), consumer_(std::move(consumer)) {}

  bool claim(std::uint64_t ticket) override { return ticket * scan_.chunk_rows < scan_.plan.rows; }

  // Usually the chunk is read whole before its turn, and copied after it.
  void work(std::uint64_t ticket) override {
    std::uint64_t row = ticket * scan_.chunk_rows;
    const std::uint64_t end = std::min(row + scan_.chunk_rows, scan_.plan.rows);
    while (row < end) {
      reader_.clear();
      const std::uint64_t begin = std::exchange(row, reader_.read(row, end));
      const sorting::KeyedBatch rows = reader_.rows();
      consumer_->prepare(rows);
      scan_.turns.await(ticket);
      scan_.stats.add(reader_.stats());
      consumer_->accept(rows);
      if (row == end) scan_.turns.pass();
      consumer_->finish(rows);
      scan_.monitor.advance(row - begin);
    }
  }

 private:
  FrameScan& scan_;
  FrameReader reader_;
  std::unique_ptr<sorting::BatchConsumer> consumer_;
};

scan::ScanStats scan_frame(FrameScan&& scan, const sorting::Consumers& consumers) {
  scan.monitor.begin("reading", scan.plan.rows);
  scan.workers.run(scan.tuning.threads, [&] {
    return std::make_unique<FrameWorker>(scan, scan.mode.keys
                                                   ? consumers(scan.workers)
                                                   : std::make_unique<sorting::BatchConsumer>());
  });
  return std::move(scan.stats);
}

class OrderOutput : public io::Output {
 public:
  explicit OrderOutput(RowNumber* order) : next_(reinterpret_cast<char*>(order)) {}

  void write(std::string_view bytes) override { next_ = std::ranges::copy(bytes, next_).out; }
  void commit() override {}

 private:
  char* next_;
};

std::vector<std::string> frame_warnings(const plan::Request& request, const FramePlan& plan,
                                        const plan::TypeResolver& types) {
  Report report;
  const keys::KeyPlan& key = plan.key;
  for (std::size_t i = 0; i < key.keys.size(); ++i) {
    for (std::string& warning :
         keys::diagnose(key.keys[i], key.rules, key.types[i], types.encoded().columns[i],
                        types.profiled(i), [&](std::uint64_t row) { return plan.locate(row); })) {
      report.warnings.push_back(std::move(warning));
    }
    if (request.keys.empty()) continue;
    plan::warn_if_all_missing(plan.name, key, i, types.encoded().columns[i], report);
  }
  plan::enforce_strict(request, report);
  return std::move(report.warnings);
}

}  // namespace

Ordering argsort(const plan::Request& request, FramePlan& plan, Monitor& monitor,
                 std::span<RowNumber> order) {
  constexpr std::uint64_t kFirstSampleRows = 256;
  constexpr std::uint64_t kRowsPerBucket = 12;
  if (plan.rows == 0) return {};
  // The rows have no size but that of their records.
  Workload workload{.keys = plan.sources.size()};
  Tuning tuning = tune(request.budget, workload);
  guess_frame_types(plan, tuning);
  workload.bytes = estimate_frame(plan, tuning, kFirstSampleRows).stored_bytes;
  workload.mean_row_bytes = workload.bytes / plan.rows + 1;
  tuning = tune(request.budget, workload);
  const std::uint64_t chunk_rows = tuning.chunk_bytes / workload.mean_row_bytes + 1;
  const std::uint64_t cost =
      plan.rows * sorting::sorting_cost(workload.mean_row_bytes, 0) / tuning.bucket_bytes;
  const std::uint64_t sample_rows =
      kFirstSampleRows + kRowsPerBucket * std::min<std::uint64_t>(cost, tuning.max_buckets);

  sorting::Sorter sorter(ops::demand_of(request.selection), tuning, monitor);
  const auto scan = [&](const scan::ScanMode& mode) {
    return scan_frame({plan, tuning, mode, monitor, chunk_rows}, sorter.add());
  };
  plan::TypeResolver types;
  while (const auto mode = types.next_scan()) {
    if (mode->keys) sorter.start(estimate_frame(plan, tuning, sample_rows));
    types.take(scan(*mode), plan.key);
  }
  Ordering ordering{.warnings = frame_warnings(request, plan, types)};
  sorter.finish();

  OrderOutput output(order.data());
  const auto sink = ops::make_sink(request.selection,
                                   {request.selection.compares_rows ? row_content(plan) : nullptr},
                                   monitor, output, ordering.rows);
  sorter.drain(*sink);
  sink->end_ties();
  if (!sink->is_full() && sorter.start_rest()) {
    scan({.keys = true});
    sorter.finish();
    sorter.drain(*sink);
  }
  return ordering;
}

}  // namespace rowsort::frames

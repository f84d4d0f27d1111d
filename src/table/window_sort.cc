#include "table/window_sort.h"

#include <memory>
#include <utility>

#include "base/fail.h"
#include "pipeline/source_marks.h"
#include "table/planner.h"
#include "table/streamed_table.h"
#include "table/text_writer.h"

namespace rowsort::table {
namespace {

class WindowReader : public Worker {
 public:
  WindowReader(StreamedTable& table, std::unique_ptr<sorting::BatchConsumer> consumer,
               Monitor& monitor)
      : table_(table), readers_(table.rows), consumer_(std::move(consumer)), monitor_(monitor) {}

  bool claim(std::uint64_t source) override { return source < table_.streams.size(); }

  void work(std::uint64_t source) override {
    while (table_.read(source, 128 * kKiB, readers_, monitor_)) {
      const sorting::KeyedBatch& rows = readers_.keyed.rows();
      if (rows.size == 0) continue;
      consumer_->prepare(rows);
      consumer_->accept(rows);
      consumer_->finish(rows);
    }
    table_.row_streams[source].drop_all_rows();
  }

 private:
  StreamedTable& table_;
  StreamedTable::Readers readers_;
  std::unique_ptr<sorting::BatchConsumer> consumer_;
  Monitor& monitor_;
};

struct SortedWindow {
  std::unique_ptr<StreamedTable> table;
  std::unique_ptr<sorting::Sorter> sorter{};
  Report report{};
};

std::optional<SortedWindow> read_window(const Table& given) {
  SortedWindow window{StreamedTable::open(given.request, given.inputs, given.monitor)};
  if (!window.table || window.table->rows.key.shuffle_seed) return std::nullopt;
  StreamedTable& table = *window.table;
  const ops::Selection selection = selection_for(given.request, table.layout);
  // With no sample there is one bucket, and one thread has all the memory for it.
  Tuning tuning = table.rows.tuning;
  tuning.buffer_bytes /= std::exchange(tuning.threads, 1);
  window.sorter = std::make_unique<sorting::Sorter>(demand_of(selection), tuning, given.monitor);
  window.sorter->start(sorting::Estimate());
  sorting::Consumers add = window.sorter->add();
  if (selection.marks_sources) add = pipeline::marking_sources(table.rows, false, add);

  given.monitor.begin("reading", 0);
  WorkerGroup workers;
  workers.run(1,
              [&] { return std::make_unique<WindowReader>(table, add(workers), given.monitor); });
  window.sorter->finish();
  table.end_streams(true);
  if (!table.types.are_final()) return std::nullopt;
  window.report = table.types.report();
  return window;
}

}  // namespace

std::optional<Report> sort_window(const Table& table, TableTarget& target) {
  std::optional<SortedWindow> window;
  try {
    window = read_window(table);
  } catch (const Error& error) {
    if (error.kind() != kInput && error.kind() != kUsage && error.kind() != kLimit) throw;
  }
  if (!window) return std::nullopt;

  const StreamedTable& read = *window->table;
  const std::unique_ptr<ops::Writer> writer = target.open_writer(read.contents(table.request));
  const ops::SinkChain sinks(selection_for(table.request, read.layout),
                             content_to_compare(table.request, read.layout), false, table.monitor,
                             *writer);
  writer->start(std::nullopt);
  window->sorter->drain(sinks.first());
  sinks.first().end_ties();
  writer->finish();
  window->report.rows_written = writer->rows();
  return std::move(window->report);
}

}  // namespace rowsort::table

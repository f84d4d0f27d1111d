#include "pipeline/scan.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>

#include "pipeline/shuffler.h"

namespace rowsort::pipeline {
namespace {

// The rows of a source that start from `begin` up to `stop`.
struct Chunk {
  const RowSource* source = nullptr;
  std::uint64_t begin = 0;
  std::uint64_t stop = 0;
  bool is_first = true;  // of its source, so it starts with a row
};

Chunk part_to_scan(const RowSource& source, const Scan& scan) {
  return {&source, std::max(source.begin, left_after(scan.from, source.first_offset)),
          std::min(source.stop, left_after(scan.until, source.first_offset))};
}

// What the workers of one scan share.
struct ScanState {
  std::span<const RowSource* const> unclaimed;
  Chunk rest;         // of the last source that was claimed
  ScanResult result;  // only in a worker's turn
  std::uint64_t counted_rows = 0;
  std::uint64_t counted_end = 0;
  std::atomic<Ending> ending = Ending::kComplete;
  WorkerGroup workers{};
  Sequencer turns{workers};
  // For row(), chunks take an earlier turn too, in which their rows are counted.
  Sequencer counting_turns{workers};

  [[nodiscard]] bool goes_on() const { return ending == Ending::kComplete; }
};

class ChunkWorker : public Worker {
 public:
  ChunkWorker(const Scan& scan, ScanState& all, const ReadPlan& plan, Monitor& monitor,
              std::unique_ptr<sorting::BatchConsumer> consumer)
      : scan_(scan),
        all_(all),
        chunk_bytes_(plan.tuning.chunk_bytes),
        monitor_(monitor),
        readers_(plan),
        consumer_(std::move(consumer)) {
    if (plan.mode.keys && plan.key.numbers_rows()) {
      counters_.emplace(ReadPlan{plan.key, plan.tuning, bounds_only_});
    }
  }

  bool claim(std::uint64_t /*ticket*/) override {
    for (; all_.rest.begin >= all_.rest.stop; all_.unclaimed = all_.unclaimed.subspan(1)) {
      if (all_.unclaimed.empty()) return false;
      all_.rest = part_to_scan(*all_.unclaimed.front(), scan_);
    }
    chunk_ = all_.rest;
    all_.rest.begin = chunk_.stop = std::min(chunk_.stop, chunk_.begin + chunk_bytes_);
    all_.rest.is_first = false;
    return all_.goes_on();
  }

  void work(std::uint64_t ticket) override {
    const std::uint64_t bytes = chunk_.stop - chunk_.begin;
    reader_ = &chunk_.source->reader(readers_);
    // Rows that could not be counted ahead are counted as they are read, in the chunk's turn.
    const bool is_uncounted = counters_ && !count_ahead(ticket);
    const std::optional<std::uint64_t> guess = is_uncounted ? std::nullopt : read_ahead(ticket);

    all_.turns.await(ticket);
    const bool has_accepted = all_.goes_on() && take_turn(guess);
    all_.result.end = reader_->position();
    if (is_uncounted) pass_count(reader_->rows_before(), reader_->position());
    all_.turns.pass();

    if (has_accepted) finish();
    monitor_.advance(bytes);
  }

 private:
  void open(RowReader& reader, bool starts_with_row) const {
    starts_with_row ? reader.open(chunk_.begin, chunk_.stop)
                    : reader.open_guessing(chunk_.begin, chunk_.stop);
    reader.number_rows(rows_before_);
  }

  // Learns where the chunk's rows start and how many come before them. It keeps the counting turn,
  // and returns false, after a wrong guess, a fault or a long row.
  bool count_ahead(std::uint64_t ticket) {
    RowReader& counter = chunk_.source->reader(counters_.value());
    std::uint64_t begin = 0;
    std::uint64_t rows = 0;
    const auto fault = format::try_rows([&] {
      open(counter, chunk_.is_first);
      begin = counter.position();
      do {
        counter.read(nullptr);
        rows += counter.stats().rows;
      } while (!counter.done() && counter.rows().size > 0);
    });
    all_.counting_turns.await(ticket);
    rows_before_ = all_.counted_rows;
    if (!chunk_.is_first) chunk_.begin = all_.counted_end;
    if (fault || !counter.done() || begin != chunk_.begin) return false;
    pass_count(rows_before_ + rows, counter.position());
    return true;
  }

  void pass_count(std::uint64_t rows, std::uint64_t end) {
    all_.counted_rows = rows;
    all_.counted_end = end;
    all_.counting_turns.pass();
  }

  // Returns where it took the first row to start, or nothing if that led to a fault.
  std::optional<std::uint64_t> read_ahead(std::uint64_t ticket) {
    const bool is_turn = all_.turns.has_reached(ticket);
    if (!all_.goes_on()) return std::nullopt;
    if (is_turn && !chunk_.is_first) chunk_.begin = all_.result.end;
    std::uint64_t begin = 0;
    const auto fault = format::try_rows([&] {
      open(*reader_, is_turn || chunk_.is_first || counters_);
      begin = reader_->position();
      reader_->read(nullptr);
    });
    if (fault) return std::nullopt;
    prepare();
    return begin;
  }

  // Usually the chunk has been read whole. Returns whether its last rows were accepted, whose last
  // step runs outside the turn.
  bool take_turn(std::optional<std::uint64_t> guess) {
    if (!chunk_.is_first) chunk_.begin = all_.result.end;
    if (guess != chunk_.begin) {
      open(*reader_, true);
      read_in_turn();
    }
    for (; all_.goes_on(); read_in_turn()) {
      accept();
      if (!all_.goes_on() || (reader_->done() && !reader_->has_grown())) return true;
      finish();
      if (reader_->has_grown()) reader_->shrink();
    }
    return false;
  }

  void read_in_turn() {
    const auto make_room = [&](std::uint64_t bytes) { consumer_->make_room(bytes); };
    if (format::is_misread([&] { reader_->read(make_room); })) {
      all_.ending = Ending::kMisread;
    } else if (consumer_->has_given_up()) {
      all_.ending = Ending::kGivenUp;
    } else {
      prepare();
    }
  }

  void prepare() {
    if (reader_->rows().size > 0) consumer_->prepare(reader_->rows());
  }

  void accept() {
    const std::string_view remarks = reader_->remarks();
    if (reader_->rows().size == 0 && remarks.empty()) return;
    all_.result.stats.add(reader_->stats());
    if (!remarks.empty() && scan_.take_remarks) scan_.take_remarks(*chunk_.source, remarks);
    if (reader_->rows().size > 0) consumer_->accept(reader_->rows());
    if (consumer_->has_given_up()) all_.ending = Ending::kGivenUp;
  }

  void finish() {
    if (reader_->rows().size > 0) consumer_->finish(reader_->rows());
  }

  const Scan& scan_;
  ScanState& all_;
  std::uint64_t chunk_bytes_;
  Monitor& monitor_;
  ReaderCache readers_;
  std::unique_ptr<sorting::BatchConsumer> consumer_;
  const ScanMode bounds_only_;
  std::optional<ReaderCache> counters_;
  Chunk chunk_;
  RowReader* reader_ = nullptr;  // of that
  std::uint64_t rows_before_ = 0;
};

// Makes chunks small enough that their keys fit the readers' buffers.
void fit_chunks(double keyed_bytes_per_byte, Tuning& tuning) {
  constexpr double kMargin = 1.25;
  const double fitting = static_cast<double>(tuning.keyed_bytes) / (kMargin * keyed_bytes_per_byte);
  if (fitting < static_cast<double>(tuning.chunk_bytes)) {
    tuning.chunk_bytes = 1 + static_cast<std::uint64_t>(fitting);
  }
}

}  // namespace

ScanResult scan_rows(const RowSet& rows, const Scan& scan, Monitor& monitor) {
  Tuning tuning = rows.tuning;
  if (scan.mode.keys && rows.keyed_bytes_per_byte > 0)
    fit_chunks(rows.keyed_bytes_per_byte, tuning);
  const sorting::Consumers make = scan.mode.keys && rows.key.shuffle_seed && scan.consumers
                                      ? shuffled(rows.key, scan.rows_before, scan.consumers)
                                      : scan.consumers;
  ScanState all{rows.sources,
                {},
                {ScanStats(rows.key.keys.size()), part_to_scan(*rows.sources.back(), scan).begin},
                scan.rows_before};
  all.workers.run(tuning.threads, [&] {
    return std::make_unique<ChunkWorker>(
        scan, all, ReadPlan{rows.key, tuning, scan.mode}, monitor,
        make ? make(all.workers) : std::make_unique<sorting::BatchConsumer>());
  });
  all.result.ending = all.ending;
  return std::move(all.result);
}

std::vector<keys::RowEncoder::Part> explain_row(const RowSet& rows, std::uint64_t offset,
                                                Monitor& monitor) {
  const ScanMode skim{.skims = true};
  ReaderCache cache({rows.key, rows.tuning, skim});
  const RowSource& source = rows.source_at(offset);
  RowReader& reader = source.reader(cache);
  reader.open(offset - source.first_offset, offset - source.first_offset + 1);
  reader.read([](std::uint64_t) {});
  if (rows.key.numbers_rows()) {
    reader.number_rows(scan_rows(rows, {.until = offset}, monitor).stats.rows);
  }
  return reader.explain_first_row();
}

}  // namespace rowsort::pipeline

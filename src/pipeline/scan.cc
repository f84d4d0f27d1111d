#include "pipeline/scan.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>

#include "base/cpu_time.h"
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
  std::atomic<Ending> ending = Ending::kComplete;
  WorkerGroup workers{};
  Sequencer turns{workers};

  [[nodiscard]] bool goes_on() const { return ending == Ending::kComplete; }
};

class ChunkWorker : public Worker {
 public:
  ChunkWorker(const Scan& scan, ScanState& all, const ReadPlan& plan, Monitor& monitor,
              std::unique_ptr<sorting::BatchConsumer> consumer)
      : scan_(scan),
        all_(all),
        chunk_bytes_(plan.tuning.chunk_bytes),
        numbers_rows_(plan.mode.keys && plan.key.numbers_rows()),
        monitor_(monitor),
        readers_(plan),
        consumer_(std::move(consumer)) {}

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
    // A key that holds its row's number must wait for the rows before it.
    const std::optional<std::uint64_t> guess = numbers_rows_ ? std::nullopt : read_ahead(ticket);

    all_.turns.await(ticket);
    const bool has_accepted = all_.goes_on() && take_turn(guess);
    all_.result.end = reader_->position();
    all_.turns.pass();

    if (has_accepted) finish();
    chunk_.source->scanned_to(chunk_.stop);
    monitor_.advance(bytes);
  }

 private:
  // Returns where it took the first row to start, or nothing if that led to a fault.
  std::optional<std::uint64_t> read_ahead(std::uint64_t ticket) {
    const bool is_turn = all_.turns.has_reached(ticket);
    if (!all_.goes_on()) return std::nullopt;
    if (is_turn && !chunk_.is_first) chunk_.begin = all_.result.end;
    std::uint64_t begin = 0;
    const auto fault = format::try_rows([&] {
      is_turn || chunk_.is_first ? reader_->open(chunk_.begin, chunk_.stop)
                                 : reader_->open_guessing(chunk_.begin, chunk_.stop);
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
    const CountedAs turn(Activity::kTurn);
    if (!chunk_.is_first) chunk_.begin = all_.result.end;
    if (guess != chunk_.begin) {
      reader_->open(chunk_.begin, chunk_.stop);
      reader_->number_rows(scan_.rows_before + all_.result.stats.rows);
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
    if (reader_->rows().size == 0 && reader_->stats().rows == 0 && remarks.empty()) return;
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
  bool numbers_rows_;
  Monitor& monitor_;
  ReaderCache readers_;
  std::unique_ptr<sorting::BatchConsumer> consumer_;
  Chunk chunk_;
  RowReader* reader_ = nullptr;  // of that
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
  // A chunk is read with the byte before it, and AMD's CPUs copy at a third of their speed when
  // that is a page's last.
  if (tuning.chunk_bytes % (4 * kKiB) == 0) tuning.chunk_bytes -= 192;
  const sorting::Consumers make = scan.mode.keys && rows.key.shuffle_seed && scan.consumers
                                      ? shuffled(rows.key, scan.rows_before, scan.consumers)
                                      : scan.consumers;
  ScanState all{rows.sources,
                {},
                {ScanStats(rows.key.keys.size()), part_to_scan(*rows.sources.back(), scan).begin}};
  all.workers.run(tuning.threads, [&] {
    return std::make_unique<ChunkWorker>(
        scan, all, ReadPlan{rows.key, tuning, scan.mode, rows.prefixes.get()}, monitor,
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

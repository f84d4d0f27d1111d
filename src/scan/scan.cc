#include "scan/scan.h"

#include <algorithm>
#include <memory>
#include <optional>

#include "scan/shuffler.h"

namespace rowsort::scan {
namespace {

// What the workers of one scan share.
struct Scan {
  std::span<const InputRange> unclaimed;
  std::uint64_t claimed_bytes = 0;  // of the first of those
  ScanResult result;                // only in a worker's turn
  WorkerGroup workers{};
  Sequencer turns{workers};
  // For row(), chunks take an earlier turn too, in which their rows are counted.
  Sequencer counting_turns{workers};
  std::uint64_t counted_rows = 0;
  std::uint64_t counted_end = 0;
};

class ChunkWorker : public Worker {
 public:
  ChunkWorker(Scan& scan, const Plan& plan, const Tuning& tuning, const ScanMode& mode,
              Monitor& monitor, std::unique_ptr<sorting::BatchConsumer> consumer)
      : scan_(scan),
        chunk_bytes_(tuning.chunk_bytes),
        mode_(mode),
        monitor_(monitor),
        reader_(plan, tuning, mode),
        consumer_(std::move(consumer)) {
    if (mode.keys && plan.key.numbers_rows()) counter_.emplace(plan, tuning, bounds_only_);
  }

  bool claim(std::uint64_t /*ticket*/) override {
    for (; !scan_.unclaimed.empty(); scan_.unclaimed = scan_.unclaimed.subspan(1)) {
      chunk_ = scan_.unclaimed.front();
      is_first_ = scan_.claimed_bytes == 0;
      chunk_.data.begin += scan_.claimed_bytes;
      chunk_.stop = std::min(chunk_.stop, chunk_.data.begin + chunk_bytes_);
      scan_.claimed_bytes += chunk_.size();
      if (chunk_.size() > 0) return true;
      scan_.claimed_bytes = 0;
    }
    return false;
  }

  void work(std::uint64_t ticket) override {
    const std::uint64_t bytes = chunk_.size();
    // Rows that could not be counted ahead are counted as they are read, in the chunk's turn.
    const bool is_uncounted = counter_ && !count_ahead(ticket);
    const std::optional<std::uint64_t> guess = is_uncounted ? std::nullopt : read_ahead(ticket);
    scan_.turns.await(ticket);
    if (!is_first_) chunk_.data.begin = scan_.result.end;
    if (guess != chunk_.data.begin) {
      reader_.open(chunk_);
      reader_.number_rows(rows_before_);
      read_in_turn();
    }
    // Usually the chunk has been read whole, and its last step runs outside the turn.
    for (accept(); !reader_.done() || reader_.has_grown(); accept()) {
      finish();
      if (reader_.has_grown()) reader_.shrink();
      read_in_turn();
    }
    scan_.result.end = reader_.position();
    if (is_uncounted) pass_count(reader_.rows_before(), reader_.position());
    scan_.turns.pass();
    finish();
    monitor_.advance(bytes);
  }

 private:
  // Learns where the chunk's rows start and how many come before them. It keeps the counting turn,
  // and returns false, after a wrong guess, a fault or a long row.
  bool count_ahead(std::uint64_t ticket) {
    ChunkReader& counter = counter_.value();
    std::uint64_t begin = 0;
    std::uint64_t rows = 0;
    const auto fault = format::try_rows([&] {
      is_first_ ? counter.open(chunk_) : counter.open_guessing(chunk_);
      begin = counter.position();
      do {
        counter.read(nullptr);
        rows += counter.stats().rows;
      } while (!counter.done() && counter.rows().size > 0);
    });
    scan_.counting_turns.await(ticket);
    rows_before_ = scan_.counted_rows;
    if (!is_first_) chunk_.data.begin = scan_.counted_end;
    if (fault || !counter.done() || begin != chunk_.data.begin) return false;
    pass_count(rows_before_ + rows, counter.position());
    return true;
  }

  void pass_count(std::uint64_t rows, std::uint64_t end) {
    scan_.counted_rows = rows;
    scan_.counted_end = end;
    scan_.counting_turns.pass();
  }

  // Returns where it took the first row to start, or nothing if that led to a fault.
  std::optional<std::uint64_t> read_ahead(std::uint64_t ticket) {
    std::uint64_t begin = 0;
    const auto fault = format::try_rows([&] {
      const bool is_turn = scan_.turns.has_reached(ticket);
      if (is_turn && !is_first_) chunk_.data.begin = scan_.result.end;
      is_turn || is_first_ || counter_ ? reader_.open(chunk_) : reader_.open_guessing(chunk_);
      reader_.number_rows(rows_before_);
      begin = reader_.position();
      reader_.read(nullptr);
    });
    if (fault) return std::nullopt;
    prepare();
    return begin;
  }

  void read_in_turn() {
    reader_.read([&](std::uint64_t bytes) { consumer_->make_room(bytes); });
    prepare();
  }

  void prepare() {
    if (reader_.rows().size > 0) consumer_->prepare(reader_.rows());
  }
  void accept() {
    const std::string_view remarks = reader_.remarks();
    if (reader_.rows().size == 0 && remarks.empty()) return;
    scan_.result.stats.add(reader_.stats());
    if (!remarks.empty() && mode_.take_remarks) mode_.take_remarks(*chunk_.data.input, remarks);
    if (reader_.rows().size > 0) consumer_->accept(reader_.rows());
  }
  void finish() {
    if (reader_.rows().size > 0) consumer_->finish(reader_.rows());
  }

  Scan& scan_;
  std::uint64_t chunk_bytes_;
  const ScanMode& mode_;
  Monitor& monitor_;
  ChunkReader reader_;
  std::unique_ptr<sorting::BatchConsumer> consumer_;
  const ScanMode bounds_only_;
  std::optional<ChunkReader> counter_;
  std::uint64_t rows_before_ = 0;
  InputRange chunk_;
  bool is_first_ = false;  // of its range, so it starts with a row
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

ScanResult scan_rows(const Plan& plan, std::span<const InputRange> ranges, const ScanMode& mode,
                     Tuning tuning, Monitor& monitor, const sorting::Consumers& consumers) {
  if (mode.keys && plan.keyed_bytes_per_byte > 0) fit_chunks(plan.keyed_bytes_per_byte, tuning);
  Scan scan{ranges, 0, {ScanStats(plan.key.keys.size()), ranges.back().data.begin}};
  const sorting::Consumers make = mode.keys && plan.key.shuffle_seed && consumers
                                      ? shuffled(plan.key, mode.rows_before, consumers)
                                      : consumers;
  scan.counted_rows = mode.rows_before;
  scan.workers.run(tuning.threads, [&] {
    return std::make_unique<ChunkWorker>(
        scan, plan, tuning, mode, monitor,
        make ? make(scan.workers) : std::make_unique<sorting::BatchConsumer>());
  });
  return std::move(scan.result);
}

}  // namespace rowsort::scan

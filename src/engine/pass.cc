#include "engine/pass.h"

#include <algorithm>
#include <atomic>

namespace rowsort::engine {
namespace {

class Chunks {
 public:
  struct Chunk {
    Stretch stretch;
    bool is_first;  // of its input, so it starts with a row
  };

  Chunks(std::span<const Stretch> stretches, std::uint64_t size)
      : stretches_(stretches), size_(size) {
    for (const Stretch& stretch : stretches) {
      const std::uint64_t bytes = stretch.stop - std::min(stretch.stop, stretch.data.begin);
      firsts_.push_back(firsts_.back() + (bytes + size - 1) / size);
    }
  }

  [[nodiscard]] std::uint64_t size() const { return firsts_.back(); }

  Chunk operator[](std::uint64_t index) const {
    const auto first = --std::ranges::upper_bound(firsts_, index);
    Stretch stretch = stretches_[first - firsts_.begin()];
    stretch.data.begin += (index - *first) * size_;
    stretch.stop = std::min(stretch.stop, stretch.data.begin + size_);
    return {stretch, index == *first};
  }

 private:
  std::span<const Stretch> stretches_;
  std::uint64_t size_;
  std::vector<std::uint64_t> firsts_{0};  // each stretch's first chunk, then the count of chunks
};

class Worker {
 public:
  Worker(ChunkReader& reader, Stage& stage, Turns& turns, PassResult& result)
      : reader_(reader), stage_(stage), turns_(turns), result_(result) {}

  void work(std::uint64_t ticket, Chunks::Chunk chunk) {
    const std::optional<std::uint64_t> guess = read_ahead(ticket, chunk);
    turns_.await(ticket);
    if (!chunk.is_first) chunk.stretch.data.begin = result_.end;
    if (guess != chunk.stretch.data.begin) {
      reader_.open(chunk.stretch);
      read_in_turn();
    }
    // Usually the chunk has been read whole, and its last step runs outside the turn.
    for (accept(); !reader_.done() || reader_.has_grown(); accept()) {
      finish();
      if (reader_.has_grown()) reader_.shrink();
      read_in_turn();
    }
    result_.end = reader_.position();
    turns_.pass();
    finish();
  }

 private:
  // Returns where it took the first row to start, or nothing if that led to a fault.
  std::optional<std::uint64_t> read_ahead(std::uint64_t ticket, Chunks::Chunk chunk) {
    std::uint64_t begin = 0;
    const bool failed = table::try_rows([&] {
                          if (chunk.is_first) {
                            reader_.open(chunk.stretch);
                          } else if (turns_.is_now(ticket)) {
                            chunk.stretch.data.begin = result_.end;
                            reader_.open(chunk.stretch);
                          } else {
                            reader_.open_guessing(chunk.stretch);
                          }
                          begin = reader_.position();
                          reader_.read(nullptr);
                        }) != nullptr;
    if (failed) return std::nullopt;
    prepare();
    return begin;
  }

  void read_in_turn() {
    reader_.read([&](std::uint64_t bytes) { stage_.make_room(bytes); });
    prepare();
  }

  void prepare() {
    if (reader_.rows().size > 0) stage_.prepare(reader_.rows());
  }

  void accept() {
    if (reader_.rows().size == 0) return;
    result_.findings.add(reader_.findings());
    stage_.accept(reader_.rows());
  }

  void finish() {
    if (reader_.rows().size > 0) stage_.finish(reader_.rows());
  }

  ChunkReader& reader_;
  Stage& stage_;
  Turns& turns_;
  PassResult& result_;  // only in this worker's turn
};

}  // namespace

PassResult run_pass(const Plan& plan, std::span<const Stretch> stretches, const Errand& errand,
                    const Tuning& tuning, io::Monitor& monitor, const StageFactory& stages) {
  PassResult result{Findings(plan.keys.size()),
                    stretches.empty() ? 0 : stretches.back().data.begin};
  const Chunks chunks(stretches, tuning.chunk_bytes);
  std::atomic<std::uint64_t> next_ticket = 0;
  Crew crew;
  Turns turns(crew);
  crew.run(static_cast<unsigned>(std::min<std::uint64_t>(tuning.threads, chunks.size())), [&] {
    ChunkReader reader(plan, tuning, errand);
    const auto stage = stages ? stages(crew) : std::make_unique<Stage>();
    Worker worker(reader, *stage, turns, result);
    for (std::uint64_t ticket = next_ticket++; ticket < chunks.size(); ticket = next_ticket++) {
      const Chunks::Chunk chunk = chunks[ticket];
      worker.work(ticket, chunk);
      monitor.advance(chunk.stretch.stop - chunk.stretch.data.begin);
    }
  });
  return result;
}

}  // namespace rowsort::engine

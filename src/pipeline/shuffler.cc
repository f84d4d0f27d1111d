#include "pipeline/shuffler.h"

#include <cassert>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

namespace rowsort::pipeline {
namespace {

// SplitMix64's output function. It is one to one, so no two rows draw the same number.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

constexpr std::uint64_t kGoldenStep = 0x9E3779B97F4A7C15;

// What the consumers of one scan share.
struct Numbering {
  std::uint64_t rows = 0;
  std::uint64_t batches = 0;
  std::once_flag has_turns{};
  std::optional<Sequencer> turns{};
};

// A row's number is known only in the scan's turn, so all of the next consumer's steps come after
// that, with a turn of their own.
class ShufflingConsumer : public sorting::BatchConsumer {
 public:
  ShufflingConsumer(const keys::KeyPlan& plan, Numbering& all, Sequencer& turns,
                    std::unique_ptr<BatchConsumer> next)
      : shuffler_(plan), all_(all), turns_(turns), next_(std::move(next)) {}

  void accept(const sorting::KeyedBatch& rows) override {
    rows_before_ = std::exchange(all_.rows, all_.rows + rows.size);
    ticket_ = all_.batches++;
  }

  void finish(const sorting::KeyedBatch& rows) override {
    const sorting::KeyedBatch extended = shuffler_.extend_keys(rows, rows_before_);
    next_->prepare(extended);
    turns_.await(ticket_);
    next_->accept(extended);
    turns_.pass();
    next_->finish(extended);
  }

  void make_room(std::uint64_t bytes) override {
    turns_.await(all_.batches);
    next_->make_room(bytes);
  }

 private:
  Shuffler shuffler_;
  Numbering& all_;
  Sequencer& turns_;
  std::unique_ptr<BatchConsumer> next_;
  std::uint64_t rows_before_ = 0;
  std::uint64_t ticket_ = 0;
};

}  // namespace

sorting::KeyedBatch Shuffler::extend_keys(const sorting::KeyedBatch& rows,
                                          std::uint64_t rows_before) {
  if (!plan_.shuffle_seed || rows.size == 0) return rows;
  assert(plan_.noted_keys.size() <= 2);
  const std::size_t noted = plan_.noted_keys.size() * sizeof(std::uint32_t);
  // With one round, the rows of one seed would draw what others do under another.
  const std::uint64_t start = scramble(*plan_.shuffle_seed + kGoldenStep);
  const std::uint64_t mask = scramble(~start);

  sorting::KeyedBatch result = rows;
  keys_.clear();
  keys_.reserve(rows.key_ends[rows.size - 1] - rows.key_begins[0] + 8 * rows.size);
  bounds_.resize(rows.size + 1);
  char* const keys = keys_.data();
  std::uint32_t* const bounds = bounds_.data();
  char* to = keys;
  bounds[0] = 0;
  for (std::size_t i = 0; i < result.size; ++i) {
    const std::string_view key = result.key(i);
    const std::size_t size = key.size() - noted;
    copy_over<16>(to, key.data(), size);
    store(to + size, scramble(scramble(start + (rows_before + i) * kGoldenStep) ^ mask));
    store(to + size + 8, load<std::uint64_t>(key.data() + size));
    to += key.size() + 8;
    bounds[i + 1] = static_cast<std::uint32_t>(to - keys);
  }
  result.keys = keys;
  result.key_begins = bounds;
  result.key_ends = bounds + 1;
  return result;
}

sorting::Consumers shuffled(const keys::KeyPlan& plan, std::uint64_t rows_before,
                            const sorting::Consumers& next) {
  const auto all = std::make_shared<Numbering>();
  all->rows = rows_before;
  return [&plan, all, next](WorkerGroup& workers) {
    std::call_once(all->has_turns, [&] { all->turns.emplace(workers); });
    return std::make_unique<ShufflingConsumer>(plan, *all, all->turns.value(), next(workers));
  };
}

}  // namespace rowsort::pipeline

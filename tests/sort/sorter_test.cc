// The sorter alone, on keys and payloads that are no text.
#include "sort/sorter.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sort/segments.h"
#include "support/tiny_tuning.h"

namespace rowsort::sorting {
namespace {

// A big-endian key, and then the row's number as its payload.
struct Row {
  std::uint32_t key;
  std::uint32_t number;

  bool operator==(const Row&) const = default;
};

// Adds a few rows at a time, and asks for room as a reader of long rows does.
class RowFeeder : public Worker {
 public:
  static constexpr std::size_t kRows = 20;

  RowFeeder(std::span<const Row> rows, Sequencer& turns, std::unique_ptr<BatchConsumer> consumer)
      : rows_(rows), turns_(turns), consumer_(std::move(consumer)) {
    for (std::uint32_t i = 0; i <= kRows; ++i) {
      for (std::uint32_t part = 0; part < 3; ++part) bounds_[part].push_back(8 * i + 4 * part);
    }
  }

  bool claim(std::uint64_t ticket) override { return ticket * kRows < rows_.size(); }

  void work(std::uint64_t ticket) override {
    const auto* bytes = reinterpret_cast<const char*>(&rows_[ticket * kRows]);
    const KeyedBatch batch{std::min(kRows, rows_.size() - ticket * kRows),
                           bytes,
                           bounds_[0].data(),
                           bounds_[1].data(),
                           bytes,
                           bounds_[1].data(),
                           bounds_[2].data()};
    consumer_->prepare(batch);
    turns_.await(ticket);
    consumer_->make_room(1);
    consumer_->accept(batch);
    turns_.pass();
    consumer_->finish(batch);
  }

 private:
  std::span<const Row> rows_;
  Sequencer& turns_;
  std::unique_ptr<BatchConsumer> consumer_;
  std::array<std::vector<std::uint32_t>, 3> bounds_;
};

struct Collector : Sink {
  void write(const SortedRows& rows) override {
    for (std::size_t i = 0; i < rows.size; ++i) {
      numbers.push_back(load<std::uint32_t>(rows.slice(i, i + 1).bytes.data()));
      ties.push_back(rows.boundaries[i] == Boundary::kTie);
    }
  }

  std::vector<std::uint32_t> numbers;
  std::vector<bool> ties;
};

void expect_sorted(testing::Random& random, const Tuning& tuning, std::size_t count,
                   std::uint64_t expected_bytes) {
  const std::size_t distinct = random.pick({1, 5, 1000, 1'000'000});
  Buffer<Row> rows;
  Estimate estimate{.keys = {}, .scale = 10, .stored_bytes = expected_bytes};
  for (std::uint32_t i = 0; i < count; ++i) {
    rows.push_back({__builtin_bswap32(static_cast<std::uint32_t>(random.below(distinct))), i});
    if (i % 10 == 0) estimate.keys.add({reinterpret_cast<const char*>(&rows[i]), 4}, 50);
  }
  const Options no_callbacks;
  Monitor monitor(no_callbacks);
  Sorter sorter({.boundaries = true}, tuning, monitor);
  sorter.start(std::move(estimate));
  WorkerGroup workers;
  Sequencer turns(workers);
  workers.run(tuning.threads,
              [&] { return std::make_unique<RowFeeder>(rows, turns, sorter.add()(workers)); });
  sorter.finish();
  Collector sink;
  sorter.drain(sink);

  std::ranges::stable_sort(rows, {}, [](Row row) { return __builtin_bswap32(row.key); });
  ASSERT_EQ(sink.numbers.size(), count);
  for (std::size_t i = 0; i < count; ++i) {
    ASSERT_EQ(sink.numbers[i], rows[i].number);
    ASSERT_EQ(sink.ties[i], i > 0 && rows[i].key == rows[i - 1].key);
  }
}

Tuning tuning_with(const AdjustTuning& adjust) {
  return tune({.memory = kMinBudget, .temp_dir = ::testing::TempDir(), .adjust = adjust});
}

TEST(Sorter, EqualsAStableSortAndMarksTies) {
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    testing::Random random(seed);
    const std::size_t count = random.below(800);
    expect_sorted(random, tuning_with(testing::tiny_tuning(random)), count, 12 * count);
  }
}

// Rows that were expected to fit lie in regions, which a spill frees. Another thread may be
// counting them at that moment, to make room.
TEST(Sorter, MakesRoomWhileRegionsAreSpilled) {
  constexpr std::uint64_t kExpected = 12'000;
  const Tuning tuning = tuning_with([](Tuning& small) {
    small.threads = 4;
    small.memory = 20'000;
    small.buffer_bytes = 0;
    small.page_bytes = 160;
  });
  ASSERT_GT(SegmentArena(tuning.memory / 2, kExpected, tuning).regions(), 1);
  testing::Random random(1);
  for (int i = 0; i < 3; ++i) expect_sorted(random, tuning, 8000, kExpected);
}

}  // namespace

}  // namespace rowsort::sorting

#include "sort/sorter.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/cpu_time.h"
#include "sort/batch.h"
#include "sort/drain.h"
#include "sort/key_sample.h"
#include "sort/partitioner.h"
#include "sort/record_stream.h"
#include "sort/splitters.h"

namespace rowsort::sorting {
namespace {

// Stored records as a sorter's input: a bucket that is too large to sort, or a cluster's partition.
class RecordFeeder : public Worker {
 public:
  RecordFeeder(RecordStream& stream, Sequencer& turns, const SortContext& context,
               std::unique_ptr<BatchConsumer> consumer)
      : stream_(stream), turns_(turns), context_(context), consumer_(std::move(consumer)) {}

  bool claim(std::uint64_t /*ticket*/) override { return stream_.next(block_); }

  void work(std::uint64_t ticket) override {
    const KeyedBatch rows = batch();
    consumer_->prepare(rows);
    turns_.await(ticket);
    accept(rows);
    turns_.pass();
    consumer_->finish(rows);
    context_.monitor.poll();
  }

 private:
  void accept(const KeyedBatch& rows) {
    const CountedAs turn(Activity::kTurn);
    const std::size_t bytes = block_.bytes.size();
    if (bytes > context_.tuning.chunk_bytes) consumer_->make_room(bytes);
    consumer_->accept(rows);
  }

  KeyedBatch batch() {
    const std::size_t count = block_.records.size();
    const char* const bytes = block_.bytes.data();
    bounds_.resize(3 * count);
    std::uint32_t* const keys = bounds_.data();
    std::uint32_t* const payloads = keys + count;
    std::uint32_t* const ends = payloads + count;
    for (std::size_t i = 0; i < count; ++i) {
      keys[i] = static_cast<std::uint32_t>(block_.records[i].key - bytes);
      payloads[i] = keys[i] + block_.records[i].key_size;
      ends[i] = payloads[i] + block_.records[i].payload_size;
    }
    return {count, bytes, keys, payloads, bytes, payloads, ends};
  }

  RecordStream& stream_;
  Sequencer& turns_;
  const SortContext& context_;
  std::unique_ptr<BatchConsumer> consumer_;
  RecordBlock block_;
  Buffer<std::uint32_t> bounds_;
};

// It reads them all, so that its sample is real records and partitioning always makes progress.
Splitters choose_splitters(const RecordSource& records, const SortContext& context) {
  constexpr std::uint64_t kKeysPerBucket = 16;
  const Tuning& tuning = context.tuning;
  const std::uint64_t buckets = std::clamp<std::uint64_t>(
      (2 * records.bytes + records.rows * sorting_cost(0, 0)) / tuning.bucket_bytes, 2,
      std::max<std::size_t>(tuning.max_buckets, 2));
  const std::uint64_t min_gap = records.bytes / (kKeysPerBucket * buckets);
  const std::uint64_t gap_per_key_byte = records.bytes / tuning.sample_bytes;

  KeySample sample;
  std::uint64_t gap = 0;
  std::uint64_t weight = 0;
  RecordBlock block;
  for (RecordStream stream(records, tuning.chunk_bytes); stream.next(block);) {
    for (const Record& record : block.records) {
      gap += stored::size(record.key_size, record.payload_size);
      weight += sorting_cost(record.key_size, record.payload_size);
      // Long keys are drawn less often, to bound the sample's size; but the middle one always is.
      const std::uint64_t due = std::max(min_gap, record.key_size * gap_per_key_byte);
      if (gap < std::min(due, records.bytes / 2)) continue;
      sample.add(record.key_view(), std::exchange(weight, 0));
      gap = 0;
    }
    context.monitor.poll();
  }
  return sample.split(buckets);
}

void feed_records(const RecordSource& records, unsigned threads, const SortContext& context,
                  const Consumers& consumers) {
  // Short records take several times their size in bounds.
  RecordStream stream(records, context.tuning.chunk_bytes / 2);
  WorkerGroup workers;
  Sequencer turns(workers);
  workers.run(threads, [&] {
    return std::make_unique<RecordFeeder>(stream, turns, context, consumers(workers));
  });
}

std::size_t bucket_count(const Estimate& estimate, const Tuning& tuning) {
  const auto cost =
      static_cast<std::uint64_t>(estimate.scale * static_cast<double>(estimate.keys.weight()));
  // A small table is best sorted whole, but every thread should have work.
  const std::uint64_t least = tuning.threads > 1 ? 4 * tuning.threads : 1;
  return std::min<std::uint64_t>(std::max(cost / tuning.bucket_bytes, least), tuning.max_buckets);
}

// A key of the sample that is likely to be past all the demanded rows.
std::optional<std::string_view> last_demanded(const Estimate& estimate, const Demand& demand) {
  const std::uint64_t rows = demand.rows_per_group;
  if (rows == UINT64_MAX || demand.groups || demand.orders_ties || estimate.scale < 1) {
    return std::nullopt;
  }
  // Sampled rows are real, so as many as are demanded are surely enough. Twice their share nearly
  // always are, unless rows that repeat do not count.
  constexpr double kMargin = 32;
  const bool distinct = demand.rows_per_key != UINT64_MAX;
  const double twice_share = 2 * static_cast<double>(rows) / estimate.scale + kMargin;
  const bool by_share = !distinct && twice_share < static_cast<double>(rows);
  return estimate.keys.key_at(by_share ? static_cast<std::uint64_t>(twice_share) : rows, distinct);
}

}  // namespace

Sorter::Sorter(const Demand& demand, const Tuning& tuning, Monitor& monitor)
    : Sorter(std::make_shared<SortContext>(SortContext{tuning, demand, monitor}), tuning.memory) {}

Sorter::Sorter(std::shared_ptr<SortContext> context, std::uint64_t memory)
    : context_(std::move(context)), memory_(memory) {}

Sorter::~Sorter() = default;

void Sorter::open(std::size_t first_bucket, std::uint64_t stored_bytes, std::uint64_t reserved) {
  store_.reset();
  rules_ =
      std::make_unique<PartitionRules>(splitters_, context_->demand, first_bucket, kept_buckets_);
  store_ = std::make_unique<BucketStore>(
      splitters_.bounds(), left_after(memory_, context_->tuning.buffer_bytes + reserved),
      stored_bytes + stored_bytes / 8, context_->tuning, context_->spill);
}

void Sorter::start(Estimate estimate) {
  const CountedAs sampling(Activity::kSampling);
  splitters_ = estimate.keys.split(bucket_count(estimate, context_->tuning));
  stored_bytes_ = estimate.stored_bytes;
  const auto last = last_demanded(estimate, context_->demand);
  kept_buckets_ = last ? splitters_.bucket_of(*last) + 1 : splitters_.buckets();
  open(0, stored_bytes_ / splitters_.buckets() * kept_buckets_, 0);
}

void Sorter::start(Splitters splitters, std::uint64_t stored_bytes) {
  splitters_ = std::move(splitters);
  kept_buckets_ = splitters_.buckets();
  open(0, stored_bytes, 0);
}

bool Sorter::suits(const KeySample& sample) const {
  constexpr std::size_t kMinShares = 32;
  const std::size_t most = sample.size() * 4 / std::min(splitters_.buckets(), 4 * kMinShares) + 2;
  std::vector<std::size_t> counts(splitters_.buckets());
  return std::ranges::none_of(sample.keys(), [&](std::string_view key) {
    const BucketId bucket = splitters_.bucket_of(key);
    return ++counts[bucket] > most && !splitters_.bounds()[bucket].all_equal;
  });
}

bool Sorter::start_rest() {
  if (kept_buckets_ == splitters_.buckets()) return false;
  open(std::exchange(kept_buckets_, splitters_.buckets()), stored_bytes_, 0);
  return true;
}

Consumers Sorter::add() {
  return [this](WorkerGroup& workers) {
    return std::make_unique<Partitioner>(*rules_, *store_, workers);
  };
}

void Sorter::finish() { store_->finish(); }

void Sorter::take(const RecordSource& records) {
  const CountedAs repartitioning(Activity::kRepartitioning);
  splitters_ = choose_splitters(records, *context_);
  kept_buckets_ = splitters_.buckets();
  const unsigned threads = context_->threads_for(memory_, records.largest);
  open(0, records.bytes, std::uint64_t{threads + 1} * records.largest);
  feed_records(records, threads, *context_, add());
  finish();
  // Splitters may be as long as keys, and draining needs the memory.
  rules_.reset();
  splitters_ = {};
  kept_buckets_ = splitters_.buckets();
}

RecordSource Sorter::bucket(std::size_t bucket) const { return store_->source(bucket); }

void Sorter::drain(Sink& sink) {
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < store_->buckets(); ++i) bytes += store_->size(i).bytes;
  context_->monitor.begin("writing", bytes);
  BlockWriter writer(sink);
  drain(writer);
}

// NOLINTNEXTLINE(misc-no-recursion): each level divides its bucket, so there are few
void Sorter::drain(BlockWriter& writer) {
  const auto free_memory = [&] { return left_after(memory_, store_->resident_bytes()); };
  if (free_memory() < std::uint64_t{2} * store_->largest_record()) store_->spill_all();
  for (std::size_t next = 0; !writer.is_full(); ++next) {
    next = drain_buckets(*store_, next, free_memory(), *context_, writer);
    if (next == store_->buckets() || writer.is_full()) return;
    // The next level needs room to partition and to sort, or its buckets would be ever smaller.
    const Tuning& tuning = context_->tuning;
    const std::uint64_t room = std::min(tuning.memory / 2, tuning.repartition_bytes);
    if (free_memory() < room + 2 * store_->size(next).bytes) store_->spill_all();
    Sorter part(context_, free_memory());
    part.take(bucket(next));
    part.drain(writer);
  }
}

}  // namespace rowsort::sorting

#include "engine/redeal.h"

#include <algorithm>
#include <mutex>

#include "engine/dealer.h"
#include "engine/key_sample.h"
#include "engine/record_stream.h"

namespace rowsort::engine {
namespace {

// Reading the whole bucket makes the sample real records, so dealing by it always makes progress.
Splitters choose_splitters(const BucketStore& store, std::size_t bucket, const Workshop& workshop) {
  constexpr std::uint64_t kKeysPerBucket = 16;
  const Tuning& tuning = workshop.tuning;
  const BucketSize size = store.size(bucket);
  const std::uint64_t buckets = std::clamp<std::uint64_t>(
      (2 * size.bytes + size.rows * sorting_cost(0, 0)) / tuning.bucket_bytes, 2,
      std::max<std::size_t>(tuning.most_buckets, 2));
  const std::uint64_t least_gap = size.bytes / (kKeysPerBucket * buckets);
  const std::uint64_t gap_per_key_byte = size.bytes / tuning.sample_bytes;

  KeySample sample;
  std::uint64_t gap = 0;
  std::uint64_t weight = 0;
  RecordBlock block;
  for (RecordStream stream(store, bucket, tuning.chunk_bytes); stream.next(block);) {
    for (const Record& record : block.records) {
      gap += stored::size(record.key_size, record.row_size);
      weight += sorting_cost(record.key_size, record.row_size);
      // Long keys are drawn less often, to bound the sample's size; but the middle one always is.
      const std::uint64_t due = std::max(least_gap, record.key_size * gap_per_key_byte);
      if (gap < std::min(due, size.bytes / 2)) continue;
      sample.add(record.key_view(), std::exchange(weight, 0));
      gap = 0;
    }
    workshop.monitor.poll();
  }
  return sample.split(buckets);
}

// A block's records as rows to deal.
class BlockRows {
 public:
  KeyedRows view(const RecordBlock& block) {
    const std::size_t count = block.records.size();
    const char* const bytes = block.bytes.data();
    bounds_.resize(3 * count);
    std::uint32_t* const keys = bounds_.data();
    std::uint32_t* const rows = keys + count;
    std::uint32_t* const ends = rows + count;
    for (std::size_t i = 0; i < count; ++i) {
      keys[i] = static_cast<std::uint32_t>(block.records[i].key - bytes);
      rows[i] = keys[i] + block.records[i].key_size;
      ends[i] = rows[i] + block.records[i].row_size;
    }
    return {count, bytes, keys, rows, bytes, rows, ends};
  }

 private:
  io::Buffer<std::uint32_t> bounds_;
};

}  // namespace

unsigned Workshop::threads_for(std::uint64_t memory, std::uint64_t largest_record) const {
  // A thread may hold a record as read and in two pieces, beside what the buckets need.
  constexpr std::uint64_t kCopies = 6;
  return static_cast<unsigned>(
      std::clamp<std::uint64_t>(memory / (kCopies * largest_record + 1), 1, tuning.threads));
}

std::unique_ptr<BucketStore> redeal(const BucketStore& store, std::size_t bucket,
                                    std::uint64_t memory, const Workshop& workshop) {
  const Tuning& tuning = workshop.tuning;
  const Splitters splitters = choose_splitters(store, bucket, workshop);
  const DealRules rules(splitters, workshop.selection);
  const unsigned threads = workshop.threads_for(memory, store.largest_record());
  const std::uint64_t reserved =
      tuning.dealer_bytes + std::uint64_t{threads + 1} * store.largest_record();
  const std::uint64_t bytes = store.size(bucket).bytes;
  auto dealt = std::make_unique<BucketStore>(
      splitters.bounds(), memory - std::min(memory, reserved), bytes + bytes / 8, workshop.spill);

  // Short records take several times their size in bounds.
  RecordStream stream(store, bucket, tuning.chunk_bytes / 2);
  std::mutex stream_mutex;
  std::uint64_t next_ticket = 0;
  Crew crew;
  Turns turns(crew);
  crew.run(threads, [&] {
    Dealer dealer(rules, *dealt, crew);
    RecordBlock block;
    BlockRows block_rows;
    for (;;) {
      std::unique_lock lock(stream_mutex);
      if (!stream.next(block)) return;
      const std::uint64_t ticket = next_ticket++;
      lock.unlock();
      const KeyedRows rows = block_rows.view(block);
      dealer.prepare(rows);
      turns.await(ticket);
      if (block.bytes.size() > tuning.chunk_bytes) dealer.make_room(block.bytes.size());
      dealer.accept(rows);
      turns.pass();
      dealer.finish(rows);
      workshop.monitor.poll();
    }
  });
  dealt->finish();
  return dealt;
}

}  // namespace rowsort::engine

#include "sort/drain.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>

#include "base/ordered_queue.h"
#include "sort/batch.h"

namespace rowsort::sorting {
namespace {

constexpr std::size_t kGatherStep = 32;

std::string_view result_of(const Record& record, bool key_tails) {
  return key_tails ? record.tail() : std::string_view(record.payload(), record.payload_size);
}

void gather_all(std::span<const Record> records, const KeySorter& order, bool key_tails,
                OutputBlock& block) {
  char* to = block.bytes.data();
  for (std::size_t rank = 0; rank < records.size(); ++rank) {
    const std::string_view row = result_of(records[order[rank]], key_tails);
    copy_over<kGatherStep>(to, row.data(), row.size());
    to += row.size();
  }
  block.bytes.end_at(to);
  block.rows = records.size();
}

std::string_view group_of(std::string_view key) { return key.substr(0, noted_size(key)); }

// Both are padded. On keys this short, a call to memcmp would take most of the time.
bool starts_with(std::string_view key, std::string_view prefix) {
  return key.size() >= prefix.size() &&
         common_prefix(key.data(), prefix.data(), prefix.size()) == prefix.size();
}

void gather_demanded(std::span<const Record> records, const KeySorter& order, const Demand demand,
                     OutputBlock& block) {
  const bool has_groups = demand.groups && !records.empty();
  std::string_view group = has_groups ? group_of(records[order[0]].key_view()) : "";
  block.first_group = group;
  std::string_view last_key;
  std::string_view last_row;
  std::string_view first_written;
  std::string_view last_written;
  bool is_past = false;
  std::uint64_t group_rows = 0;
  std::uint64_t key_rows = 0;
  char* const bytes = block.bytes.data();
  std::uint32_t* const ends = block.ends.room(records.size());
  Boundary* const boundaries = block.boundaries.room(records.size());
  std::uint32_t size = 0;
  std::size_t rows = 0;
  for (std::size_t rank = 0; rank < records.size(); ++rank) {
    const Record& record = records[order[rank]];
    const std::string_view key = record.key_view();
    const std::string_view tying = demand.tying(key);
    const bool ties = rank == 0 ? block.continues_tie : starts_with(tying, last_key);
    last_key = tying;
    Boundary boundary = ties ? Boundary::kTie : Boundary::kKey;
    if (!starts_with(key, group)) {
      group = group_of(key);
      group_rows = 0;
      boundary = Boundary::kGroup;
    }
    key_rows = ties ? key_rows + 1 : 1;
    if (key_rows > demand.rows_per_key) continue;
    const std::string_view row = result_of(record, demand.key_tails);
    if (!demand.copies && ties && rank > 0 && row == last_row) continue;
    last_row = row;
    if (!ties || !demand.whole_ties) is_past = group_rows >= demand.rows_per_group;
    ++group_rows;
    if (is_past) continue;
    if (rows == 0) first_written = tying;
    last_written = tying;
    copy_over<kGatherStep>(bytes + size, row.data(), row.size());
    ends[rows] = size += static_cast<std::uint32_t>(row.size());
    boundaries[rows++] = boundary;
  }
  block.bytes.end_at(bytes + size);
  block.ends.end_at(ends + rows);
  block.boundaries.end_at(boundaries + rows);
  block.rows = rows;
  block.last_group = group;
  if (!demand.orders_ties) return;
  block.first_key = first_written;
  block.last_key = last_written;
}

// Hands out the work of one store, in order: whole buckets, or blocks of one whose keys all tie.
class Schedule {
 public:
  struct Task {
    std::size_t bucket = 0;
    bool is_whole = false;  // or else its block has been read
    bool continues_tie = false;
  };

  Schedule(const BucketStore& store, std::size_t first, std::uint64_t thread_memory,
           const SortContext& context)
      : store_(store), context_(context), bucket_(first), thread_memory_(thread_memory) {}

  // One thread at a time.
  bool next(Task& task, RecordBlock& block) {
    for (; !stopped_ && bucket_ < store_.buckets(); ++bucket_) {
      if (store_.size(bucket_).rows == 0) continue;
      task = {bucket_, is_sortable(bucket_), stream_.has_value()};
      if (task.is_whole) {
        ++bucket_;
        return true;
      }
      if (!is_equal(bucket_)) break;
      if (next_block(block)) return true;
    }
    return false;
  }

  // Spare blocks let the others go on while one thread is held up.
  [[nodiscard]] std::size_t blocks_per_thread() const {
    std::uint64_t largest = context_.tuning.chunk_bytes;
    for (std::size_t bucket = bucket_; bucket < store_.buckets(); ++bucket) {
      largest = std::max(largest, store_.size(bucket).bytes);
    }
    return std::clamp<std::uint64_t>(max_bucket_bytes() / largest, 2, kMaxBlocksPerThread);
  }

  void stop() { stopped_ = true; }
  // Once next() has returned false: the first bucket that was not handed out.
  [[nodiscard]] std::size_t bucket() const { return bucket_; }

 private:
  // A thread holds the bytes once as loaded and twice as blocks, and up to 48 for each row.
  [[nodiscard]] std::uint64_t max_bucket_bytes() const { return thread_memory_ / 5; }

  [[nodiscard]] bool is_equal(std::size_t bucket) const {
    return store_.bounds(bucket).all_equal || store_.size(bucket).rows == 1;
  }

  [[nodiscard]] bool is_sortable(std::size_t bucket) const {
    const BucketSize size = store_.size(bucket);
    // Past this it pays to repartition whatever the budget, to share the work and fit the cache.
    const std::uint64_t most = context_.tuning.bucket_bytes * (is_equal(bucket) ? 2 : 64);
    return size.bytes <= std::min(most, max_bucket_bytes()) && size.rows <= thread_memory_ / 128;
  }

  bool next_block(RecordBlock& block) {
    const bool has_enough = stream_ && context_.demand.rows_per_key == 1;
    if (!stream_) stream_.emplace(store_.source(bucket_), context_.tuning.chunk_bytes / 2);
    if (!has_enough && stream_->next(block)) return true;
    stream_.reset();
    return false;
  }

  const BucketStore& store_;
  const SortContext& context_;
  std::size_t bucket_;
  std::uint64_t thread_memory_;
  std::optional<RecordStream> stream_;
  std::atomic<bool> stopped_ = false;
};

class BucketSorter : public Worker {
 public:
  BucketSorter(BucketStore& store, const Demand& demand, Schedule& schedule,
               const BlockWriter& writer, OrderedQueue<OutputBlock>& queue)
      : store_(store), demand_(demand), schedule_(schedule), writer_(writer), queue_(queue) {}

  bool claim(std::uint64_t /*ticket*/) override { return schedule_.next(task_, loaded_); }

  void work(std::uint64_t ticket) override {
    store_.discard_passed();
    if (task_.is_whole) store_.load(task_.bucket, loaded_.bytes, loaded_.records);
    if (demand_.key_tails) skip_shared(store_.bounds(task_.bucket).shared);
    order_.sort(loaded_.records);
    OutputBlock& block = queue_.take(ticket);
    block.bucket = task_.bucket;
    block.stored_bytes = task_.is_whole ? store_.size(task_.bucket).bytes : loaded_.bytes.size();
    block.continues_tie = task_.continues_tie;
    block.gather(loaded_.records, order_, demand_);
    writer_.encode(block);
    queue_.hand_in(ticket, block);
  }

  void leave(std::uint64_t tickets) override { queue_.leave(tickets); }

 private:
  // Keys were stored whole for the sake of their tails.
  void skip_shared(std::uint32_t shared) {
    for (Record& record : loaded_.records) {
      record.key += shared;
      record.key_size -= shared;
    }
  }

  BucketStore& store_;
  const Demand& demand_;
  Schedule& schedule_;
  const BlockWriter& writer_;
  OrderedQueue<OutputBlock>& queue_;
  Schedule::Task task_;
  RecordBlock loaded_;
  KeySorter order_;
};

}  // namespace

void OutputBlock::gather(std::span<const Record> records, const KeySorter& order,
                         const Demand& demand) {
  bytes.clear();
  bytes.reserve(stored_bytes);
  ends.clear();
  boundaries.clear();
  demand.boundaries ? gather_demanded(records, order, demand, *this)
                    : gather_all(records, order, demand.key_tails, *this);
}

void BlockWriter::write(OutputBlock& block) {
  if (block.rows == 0) return;
  if (block.first_group != group_) block.boundaries[0] = Boundary::kGroup;
  group_ = block.last_group;
  if (!key_.empty() && block.first_key == key_) block.boundaries[0] = Boundary::kTie;
  key_ = block.last_key;
  sink_.write({block.rows, block.bytes.view(), block.bytes.data(), block.ends.data(),
               block.boundaries.data(), nullptr, block.is_encoded});
}

std::size_t drain_buckets(BucketStore& store, std::size_t first, std::uint64_t memory,
                          const SortContext& context, BlockWriter& writer) {
  const unsigned threads = context.threads_for(memory, store.largest_record());
  Schedule schedule(store, first, memory / threads, context);
  WorkerGroup workers;
  // Past a few spares, more blocks would only have to be touched and freed.
  const std::size_t most = 2 * (threads - 2 + kMaxBlocksPerThread);
  const std::size_t blocks =
      threads == 1 ? 1 : std::min(threads * schedule.blocks_per_thread(), most);
  OrderedQueue<OutputBlock> queue(workers, blocks, [&](OutputBlock& block) {
    writer.write(block);
    if (writer.is_full()) schedule.stop();
    store.pass_before(block.bucket);
    context.monitor.advance(block.stored_bytes);
  });
  workers.run(threads, [&] {
    return std::make_unique<BucketSorter>(store, context.demand, schedule, writer, queue);
  });
  store.discard_passed();
  return schedule.bucket();
}

}  // namespace rowsort::sorting

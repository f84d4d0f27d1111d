#include "engine/emit.h"

#include <algorithm>
#include <mutex>
#include <optional>

#include "engine/ordered_queue.h"
#include "engine/record_stream.h"

namespace rowsort::engine {
namespace {

// Hands out the work of one store, in order, up to the first bucket that must be dealt again.
class Tasks {
 public:
  struct Task {
    std::uint64_t ticket;
    std::size_t bucket;
    bool is_whole;  // or else it is the block that was just read, of a bucket of equal keys
  };

  Tasks(const BucketStore& store, std::size_t first, std::uint64_t thread_memory,
        const Workshop& workshop)
      : store_(store), workshop_(workshop), bucket_(first), thread_memory_(thread_memory) {}

  std::optional<Task> next(RecordBlock& block) {
    const std::lock_guard lock(mutex_);
    for (; !stopped_ && bucket_ < store_.buckets(); ++bucket_) {
      if (store_.size(bucket_).rows == 0) continue;
      if (is_sortable(bucket_)) return Task{ticket_++, bucket_++, true};
      if (!is_equal(bucket_)) break;
      if (next_block(block)) return Task{ticket_++, bucket_, false};
    }
    return std::nullopt;
  }

  // Spare pieces let the others go on while one thread is held up.
  [[nodiscard]] std::size_t pieces_per_thread() const {
    constexpr std::uint64_t kMost = 8;
    std::uint64_t largest = workshop_.tuning.chunk_bytes;
    for (std::size_t bucket = bucket_; bucket < store_.buckets(); ++bucket) {
      largest = std::max(largest, store_.size(bucket).bytes);
    }
    return std::clamp<std::uint64_t>(most_bucket_bytes() / largest, 2, kMost);
  }

  void stop() { stopped_ = true; }
  // Once next() has returned nothing: the first bucket that was not handed out.
  [[nodiscard]] std::size_t bucket() const { return bucket_; }

 private:
  // A thread holds the bytes once as loaded and twice as pieces, and up to 48 for each row.
  [[nodiscard]] std::uint64_t most_bucket_bytes() const { return thread_memory_ / 5; }

  [[nodiscard]] bool is_equal(std::size_t bucket) const {
    return store_.bounds(bucket).all_equal || store_.size(bucket).rows == 1;
  }

  [[nodiscard]] bool is_sortable(std::size_t bucket) const {
    const BucketSize size = store_.size(bucket);
    // Past this it pays to deal again whatever the budget, to share the work and to fit the cache.
    const std::uint64_t most = workshop_.tuning.bucket_bytes * (is_equal(bucket) ? 2 : 64);
    return size.bytes <= std::min(most, most_bucket_bytes()) && size.rows <= thread_memory_ / 128;
  }

  bool next_block(RecordBlock& block) {
    const bool has_begun = stream_.has_value();
    if (!stream_) stream_.emplace(store_, bucket_, workshop_.tuning.chunk_bytes / 2);
    if (!(has_begun && workshop_.selection.unique) && stream_->next(block)) return true;
    stream_.reset();
    return false;
  }

  const BucketStore& store_;
  const Workshop& workshop_;
  std::mutex mutex_;
  std::size_t bucket_;
  std::uint64_t thread_memory_;
  std::uint64_t ticket_ = 0;
  std::optional<RecordStream> stream_;
  std::atomic<bool> stopped_ = false;
};

// Returns the first bucket that it did not write.
std::size_t emit_from(std::size_t first, BucketStore& store, std::uint64_t memory,
                      PieceWriter& writer, const Workshop& workshop) {
  const unsigned threads = workshop.threads_for(memory, store.largest_record());
  Tasks tasks(store, first, memory / threads, workshop);
  Crew crew;
  OrderedQueue<Piece> queue(crew, threads == 1 ? 1 : threads * tasks.pieces_per_thread(),
                            [&](const Piece& piece) {
                              writer.write(piece);
                              if (writer.is_full()) tasks.stop();
                              store.discard_before(piece.bucket);
                              workshop.monitor.advance(piece.stored_bytes);
                            });
  crew.run(threads, [&] {
    RecordBlock block;
    KeySorter order;
    for (;;) {
      Piece& piece = queue.take();
      const auto task = tasks.next(block);
      if (!task) return queue.leave(piece);
      if (task->is_whole) store.load(task->bucket, block.bytes, block.records);
      piece.bucket = task->bucket;
      piece.stored_bytes = task->is_whole ? store.size(task->bucket).bytes : block.bytes.size();
      order.sort(block.records);
      fill_piece(block.records, order, workshop.selection, piece);
      queue.hand_in(task->ticket, piece);
    }
  });
  return tasks.bucket();
}

// NOLINTNEXTLINE(misc-no-recursion): each level divides its bucket, so there are few
void emit_within(std::uint64_t memory, BucketStore& store, PieceWriter& writer,
                 const Workshop& workshop) {
  const auto free_memory = [&] { return memory - std::min(memory, store.resident_bytes()); };
  if (free_memory() < std::uint64_t{2} * store.largest_record()) store.spill_all();
  for (std::size_t bucket = 0; !writer.is_full(); ++bucket) {
    bucket = emit_from(bucket, store, free_memory(), writer, workshop);
    if (bucket == store.buckets() || writer.is_full()) return;
    // The next level needs room to deal and to sort, or its buckets would be ever smaller.
    const std::uint64_t room = std::min(workshop.tuning.memory / 2, 64 * kMiB);
    if (free_memory() < room + 2 * store.size(bucket).bytes) store.spill_all();
    emit_within(free_memory(), *redeal(store, bucket, free_memory(), workshop), writer, workshop);
  }
}

}  // namespace

void emit(BucketStore& store, PieceWriter& writer, const Workshop& workshop) {
  emit_within(workshop.tuning.memory, store, writer, workshop);
}

}  // namespace rowsort::engine

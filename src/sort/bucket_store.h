// Ordered buckets of records: in memory while they fit, and then spilled.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "base/worker_group.h"
#include "sort/record_stream.h"
#include "sort/segments.h"
#include "sort/spill.h"
#include "sort/splitters.h"

namespace rowsort::sorting {

struct BucketSize {
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;  // as stored
};

// Its memory is in two halves, so that one can be filled while the other is spilled. Every
// worker takes part in that, a stripe at a time.
class BucketStore {
  struct Half;

 public:
  // A segment that its partitioner has yet to fill.
  struct Reservation {
    MemorySegment segment;
    Half* half;
  };

  BucketStore(std::vector<BucketBounds> bounds, std::uint64_t capacity, std::uint64_t expected,
              const Tuning& tuning, SpillSpace& spill);
  ~BucketStore();

  // Filling. reserve() and make_room() are called in input order, one at a time; publish() by any
  // worker of `workers`, at any time.
  // It sets each of `parts` to that many bytes, in the region of its index.
  Reservation reserve(std::span<const std::uint64_t> sizes, std::span<char*> parts,
                      WorkerGroup& workers);
  void publish(const Reservation& reservation, WorkerGroup& workers);
  // Once for each worker, at any time: what its segments hold.
  void count(std::span<const BucketSize> sizes, std::uint32_t largest_record);
  [[nodiscard]] std::size_t regions() const { return halves_[0].arena.regions(); }
  // Spills and frees its memory, unless `bytes` more fit beside it.
  void make_room(std::uint64_t bytes, WorkerGroup& workers);

  // Ends the filling. Every segment is then in memory, or every segment is spilled.
  void finish();
  void spill_all();

  // Reading, by any number of threads.
  [[nodiscard]] std::size_t buckets() const { return bounds_.size(); }
  [[nodiscard]] const BucketBounds& bounds(std::size_t bucket) const { return bounds_[bucket]; }
  [[nodiscard]] const BucketSize& size(std::size_t bucket) const { return sizes_[bucket]; }
  [[nodiscard]] std::uint32_t largest_record() const { return largest_record_; }
  [[nodiscard]] std::uint64_t resident_bytes() const;
  // A bucket's records, which lie in the store's memory or in `scratch`.
  void load(std::size_t bucket, Bytes& scratch, Buffer<Record>& records) const;

  [[nodiscard]] RecordSource source(std::size_t bucket) const;

  // The buckets before this one will not be read again. One thread at a time.
  void pass_before(std::size_t bucket) { first_kept_ = bucket; }
  // Frees their memory or their disk space. Threads share that work.
  void discard_passed();

 private:
  struct Half {
    SegmentArena arena;
    std::vector<MemorySegment> segments{};
    std::atomic<int> writers = 0;
  };
  struct Cursor {
    std::size_t bucket = 0;
    std::size_t segment = 0;
    std::uint64_t offset = 0;  // in the slice
  };
  // In the last, each of its stripes is written or in some worker's hands.
  enum class Older { kEmpty, kFull, kSpilling, kEnding };

  void read(Cursor& cursor, std::span<char> into) const;
  [[nodiscard]] bool has_stripes_to_spill() const;
  void help_to_spill();
  void empty_older(WorkerGroup& workers);
  void end_spill(Half& half);

  const Tuning& tuning_;
  std::vector<BucketBounds> bounds_;
  std::mutex count_mutex_;
  std::vector<BucketSize> sizes_;
  std::uint32_t largest_record_ = 0;
  std::uint64_t capacity_;
  std::array<Half, 2> halves_;
  Half* filling_ = halves_.data();
  std::atomic<Half*> older_ = &halves_[1];
  std::atomic<Older> older_state_ = Older::kEmpty;
  std::atomic<bool> overflows_;  // then a full half is spilled without waiting for the other
  std::vector<MemorySegment> segments_;  // all of them, after finish()
  SpillSpace& spill_;
  std::vector<SpilledSegment> spilled_;
  std::mutex spill_mutex_;  // for starting and ending a spill, and the next two
  std::size_t taken_stripes_ = 0;
  std::size_t written_stripes_ = 0;
  std::atomic<std::size_t> first_kept_ = 0;
  std::atomic<std::size_t> freed_regions_ = 0;
  std::atomic<std::size_t> holes_ = 0;
};

}  // namespace rowsort::sorting

#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/crew.h"
#include "engine/runs.h"
#include "engine/spill_file.h"
#include "engine/splitters.h"

namespace rowsort::engine {

struct BucketSize {
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;  // as stored
};

// The sizes of one run's slices.
struct RunSizes {
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> bytes;
  std::uint32_t largest_record = 0;
};

// Ordered buckets of records: in memory while they fit, and then in the spill file.
//
// Its memory is in two halves, so that one can be filled while the other is spilled.
class BucketStore {
  struct Half;

 public:
  // A run that its dealer has yet to fill.
  struct Reservation {
    MemoryRun run;
    Half* half;
  };

  BucketStore(std::vector<BucketBounds> bounds, std::uint64_t capacity, std::uint64_t expected,
              SpillFile& spill);
  BucketStore(const BucketStore&) = delete;
  BucketStore& operator=(const BucketStore&) = delete;
  ~BucketStore();

  // Filling. reserve() and make_room() are called in input order, one at a time; publish() by any
  // worker of `crew`, at any time.
  Reservation reserve(const RunSizes& sizes, Crew& crew);
  void publish(const Reservation& reservation, Crew& crew);
  // Spills and frees its memory, unless `bytes` more fit beside it.
  void make_room(std::uint64_t bytes, Crew& crew);

  // Ends the filling. Every run is then in memory, or every run is spilled.
  void finish();
  void spill_all();

  // Reading, by any number of threads.
  [[nodiscard]] std::size_t buckets() const { return bounds_.size(); }
  [[nodiscard]] const BucketBounds& bounds(std::size_t bucket) const { return bounds_[bucket]; }
  [[nodiscard]] const BucketSize& size(std::size_t bucket) const { return sizes_[bucket]; }
  [[nodiscard]] std::uint32_t largest_record() const { return largest_record_; }
  [[nodiscard]] std::uint64_t resident_bytes() const;
  // A bucket's records, which lie in the store's memory or in `scratch`.
  void load(std::size_t bucket, io::Bytes& scratch, io::Buffer<Record>& records) const;

  struct Cursor {
    std::size_t bucket = 0;
    std::size_t run = 0;
    std::uint64_t offset = 0;  // in the slice
  };
  // Fills `into` with the bucket's next bytes, of which there must be enough.
  void read(Cursor& cursor, std::span<char> into) const;

  // The buckets before this one will not be read again. One thread at a time.
  void discard_before(std::size_t bucket);

 private:
  struct Half {
    RunArena arena;
    std::vector<MemoryRun> runs{};
    std::atomic<int> writers = 0;
  };
  enum class Older { kEmpty, kFull, kSpilling };

  bool try_to_spill_older();
  void empty_older(Crew& crew);
  void spill(Half& half);

  std::vector<BucketBounds> bounds_;
  std::vector<BucketSize> sizes_;
  std::uint32_t largest_record_ = 0;
  std::uint64_t capacity_;
  std::array<Half, 2> halves_;
  Half* filling_ = halves_.data();
  std::atomic<Half*> older_ = &halves_[1];
  std::atomic<Older> older_state_ = Older::kEmpty;
  std::atomic<bool> overflows_;  // then a full half is spilled without waiting for the other
  std::vector<MemoryRun> runs_;  // all of them, after finish()
  SpillFile& spill_;
  std::vector<SpilledRun> spilled_;
  std::size_t first_kept_ = 0;
  std::size_t freed_regions_ = 0;
  std::size_t discarded_ = 0;  // buckets whose disk space is freed
};

}  // namespace rowsort::engine

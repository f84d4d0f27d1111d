// Sorts a finished store's buckets in parallel, and writes them in order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>

#include "base/buffer.h"
#include "base/monitor.h"
#include "base/tuning.h"
#include "sort/bucket_store.h"
#include "sort/key_sorter.h"
#include "sort/sink.h"
#include "sort/spill.h"

namespace rowsort::sorting {

// What a sorter shares with those that divide its large buckets.
struct SortContext {
  Tuning tuning;
  Demand demand;
  Monitor& monitor;
  SpillSpace spill{tuning};

  // How many threads `memory` allows when a record may be this large.
  [[nodiscard]] unsigned threads_for(std::uint64_t memory, std::uint64_t largest_record) const {
    // A thread may hold a record as read and in two blocks, beside what the buckets need.
    constexpr std::uint64_t kCopies = 6;
    return static_cast<unsigned>(
        std::clamp<std::uint64_t>(memory / (kCopies * largest_record + 1), 1, tuning.threads));
  }
};

// Sorted payloads on their way to a sink: gathered in parallel, and then written in order.
struct OutputBlock {
  std::size_t bucket = 0;
  std::uint64_t stored_bytes = 0;  // of the records that it is gathered from
  bool continues_tie = false;      // of the block before

  Bytes bytes;
  bool is_encoded = false;
  std::size_t rows = 0;
  // Only if they are demanded.
  Buffer<std::uint32_t> ends;
  Buffer<Boundary> boundaries;
  std::string first_group;
  std::string last_group;
  // Only if ties are ordered: the parts that rows tie on.
  std::string first_key;
  std::string last_key;

  // Sets the rows, from the demanded rows of `records`.
  void gather(std::span<const Record> records, const KeySorter& order, const Demand& demand);
};

// Gives blocks to a sink, with the boundary that only the block before can show.
class BlockWriter {
 public:
  explicit BlockWriter(Sink& sink) : sink_(sink) {}

  // On any thread.
  void encode(OutputBlock& block) const { block.is_encoded = sink_.encode(block.bytes); }
  void write(OutputBlock& block);
  [[nodiscard]] bool is_full() const { return sink_.is_full(); }

 private:
  Sink& sink_;
  std::string group_;
  std::string key_;
};

// Starts at bucket `first`, and stops at one that is too large to sort within `memory`, or when
// the writer is full. Returns the first bucket that it did not write.
std::size_t drain_buckets(BucketStore& store, std::size_t first, std::uint64_t memory,
                          const SortContext& context, BlockWriter& writer);

}  // namespace rowsort::sorting

// A stable, parallel sort of keys and opaque payloads, of any size, in a fixed memory.
//
// Rows are partitioned into ordered buckets that fit the cache, in memory or spilled, and
// each bucket is then sorted alone.
#pragma once

#include <cstdint>
#include <memory>

#include "base/monitor.h"
#include "base/tuning.h"
#include "sort/batch.h"          // IWYU pragma: export
#include "sort/key_sample.h"     // IWYU pragma: export
#include "sort/key_sorter.h"     // IWYU pragma: export
#include "sort/record_stream.h"  // IWYU pragma: export
#include "sort/sink.h"           // IWYU pragma: export
#include "sort/strays.h"         // IWYU pragma: export

namespace rowsort::sorting {

class BlockWriter;
class BucketStore;
struct PartitionRules;
struct SortContext;

// What a sample says of the rows to come. It steers the work, and never decides the result.
struct Estimate {
  KeySample keys;
  double scale = 0;  // the rows' size over the sample's
  std::uint64_t stored_bytes = 0;
};

// Add batches, call finish(), and then drain().
class Sorter {
 public:
  Sorter(const Demand& demand, const Tuning& tuning, Monitor& monitor);
  ~Sorter();

  // Drops any rows, and chooses buckets for those to come. If few rows are demanded, it will keep
  // only the first buckets: those that the sample says are enough.
  void start(Estimate estimate);
  void start(Splitters splitters, std::uint64_t stored_bytes);
  // After start(): whether its buckets would divide such keys well.
  [[nodiscard]] bool suits(const KeySample& sample) const;
  // If it kept only the first buckets, starts on the others. The same rows must be added again.
  bool start_rest();

  // The consumers that add batches.
  [[nodiscard]] Consumers add();
  void finish();
  // All three steps, for rows that are already stored records.
  void take(const RecordSource& records);

  // Advances the monitor by the stored bytes.
  void drain(Sink& sink);
  // Instead, one bucket's records in input order. Their keys lack the prefix that they all share.
  [[nodiscard]] RecordSource bucket(std::size_t bucket) const;

 private:
  Sorter(std::shared_ptr<SortContext> context, std::uint64_t memory);

  void open(std::size_t first_bucket, std::uint64_t stored_bytes, std::uint64_t reserved);
  void drain(BlockWriter& writer);

  std::shared_ptr<SortContext> context_;
  std::uint64_t memory_;
  Splitters splitters_;
  std::uint64_t stored_bytes_ = 0;
  std::size_t kept_buckets_ = 0;
  std::unique_ptr<PartitionRules> rules_;
  std::unique_ptr<BucketStore> store_;
};

}  // namespace rowsort::sorting

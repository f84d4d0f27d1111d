#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/bucket_store.h"
#include "engine/classifier.h"
#include "engine/selection.h"
#include "engine/splitters.h"
#include "engine/stage.h"

namespace rowsort::engine {

// How rows are dealt. All dealers share one.
struct DealRules {
  // Only the buckets from `first` up to `end` are kept.
  DealRules(const Splitters& splitters, const Selection& selection, std::size_t first = 0,
            std::size_t end = SIZE_MAX);

  Classifier classifier;
  // For each bucket: the key bytes that are not stored, since all its keys have them.
  std::vector<std::uint32_t> stripped;
  // For each bucket: how many rows of one run may be written in the end. Empty if all may.
  std::vector<std::uint32_t> quotas;
};

// Deals rows into a store's buckets: it finds each row's bucket, then copies it to its slice.
class Dealer : public Stage {
 public:
  Dealer(const DealRules& rules, BucketStore& store, Crew& crew)
      : rules_(rules), store_(store), crew_(crew) {}

  void prepare(const KeyedRows& rows) override;
  void accept(const KeyedRows& rows) override;
  void finish(const KeyedRows& rows) override;
  void make_room(std::uint64_t bytes) override { store_.make_room(bytes, crew_); }

 private:
  void drop_over_quota(std::size_t rows);

  const DealRules& rules_;
  BucketStore& store_;
  Crew& crew_;
  io::Buffer<BucketId> ids_;
  std::vector<std::uint64_t> counts_;
  RunSizes sizes_;
  std::optional<BucketStore::Reservation> reservation_;
  std::vector<char*> cursors_;
};

}  // namespace rowsort::engine

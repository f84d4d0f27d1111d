#pragma once

#include <cstdint>
#include <memory>

#include "engine/bucket_store.h"
#include "engine/selection.h"
#include "engine/spill_file.h"
#include "engine/tuning.h"
#include "io/monitor.h"

namespace rowsort::engine {

// What the stages after the first deal share.
struct Workshop {
  const Tuning& tuning;
  const Selection& selection;
  SpillFile& spill;
  io::Monitor& monitor;

  // How many threads `memory` allows when a record may be this large.
  [[nodiscard]] unsigned threads_for(std::uint64_t memory, std::uint64_t largest_record) const;
};

// Deals a bucket that is too large to sort into smaller ones, within `memory`.
std::unique_ptr<BucketStore> redeal(const BucketStore& store, std::size_t bucket,
                                    std::uint64_t memory, const Workshop& workshop);

}  // namespace rowsort::engine

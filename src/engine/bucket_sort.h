#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "engine/bucket_store.h"
#include "engine/dealer.h"
#include "engine/piece.h"
#include "engine/redeal.h"
#include "engine/row_sample.h"

namespace rowsort::engine {

// Runs a pass whose stages are those given, with that tuning.
using Pass = std::function<void(const Tuning& tuning, const StageFactory& dealers)>;

// `tuning`, with chunks small enough that their keys fit the readers' buffers.
Tuning fit_chunks(Tuning tuning, const Forecast& forecast);

// The middle of the pipeline: from a forecast and a pass over the rows, to the sorted rows.
//
// Under a limit, it keeps only the first buckets: those that the sample says will be enough. If
// they are not, it runs the pass again for the rest.
class BucketSort {
 public:
  BucketSort(Forecast forecast, const Tuning& tuning, const Selection& selection,
             io::Monitor& monitor);

  void deal(Pass pass);
  // Returns how many rows it wrote.
  std::uint64_t write(io::Output& output);

 private:
  void deal_buckets(std::size_t first, std::size_t end, std::uint64_t expected_bytes);
  void emit_store(PieceWriter& writer);

  Tuning tuning_;
  SpillFile spill_;
  Workshop workshop_;
  Splitters splitters_;
  std::uint64_t stored_bytes_;
  std::size_t kept_buckets_;
  Pass pass_;
  std::unique_ptr<BucketStore> store_;
};

}  // namespace rowsort::engine

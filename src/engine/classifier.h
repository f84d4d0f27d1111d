#pragma once

#include <cstddef>
#include <string_view>

#include "engine/records.h"
#include "engine/splitters.h"
#include "io/buffer.h"

namespace rowsort::engine {

// Finds rows' buckets, by a binary search of the splitters with no branch that depends on the keys.
// Threads may share one.
class Classifier {
 public:
  // Rows whose searches are interleaved, so that one's loads overlap another's.
  static constexpr std::size_t kLanes = 8;

  // `splitters` must outlive it.
  explicit Classifier(const Splitters& splitters);

  // Sets ids[i] to the bucket of row i. `ids` needs room for a multiple of kLanes.
  void classify(const KeyedRows& rows, BucketId* ids) const;

  // The search skips the prefix that all splitters share, and compares a window of the next bytes.
  struct Windows {
    const Splitters* splitters = nullptr;
    std::string_view prefix;
    std::size_t width = 0;
    bool cuts_splitters = false;  // some go on past their window
    const char* table = nullptr;  // each splitter's window, filled up with zeros
  };

 private:
  io::Bytes storage_;
  Windows windows_;
};

}  // namespace rowsort::engine

#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/records.h"
#include "engine/splitters.h"
#include "io/buffer.h"

namespace rowsort::engine {

// Finds rows' buckets, with no branch that depends on the keys. The splitters form a search tree
// whose nodes each hold as many as a vector has lanes. Threads may share one.
class Classifier {
 public:
  // `splitters` must outlive it.
  explicit Classifier(const Splitters& splitters);

  // Sets ids[i] to the bucket of row i.
  void classify(const KeyedRows& rows, BucketId* ids) const;

  // The search skips the prefix that all splitters share, and compares a window of the next words.
  struct Tree {
    const Splitters* splitters = nullptr;
    std::string_view prefix{};
    std::size_t words = 0;
    bool cuts_splitters = false;  // some go on past their window
    // The nodes of each level, from the root. A node has a vector for each word of the window.
    std::vector<const std::int64_t*> levels{};
  };

 private:
  io::Buffer<std::int64_t> nodes_;
  Tree tree_;
};

}  // namespace rowsort::engine

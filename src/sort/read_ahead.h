// Brings the merger each source's next block, which another thread may have read meanwhile.
#pragma once

#include <cstdint>
#include <vector>

#include "base/thread_pool.h"
#include "sort/merger.h"

namespace rowsort::sorting {

struct CodedBlock : KeyedBlock {
  // Each row's offset-value code. Its base is the greatest earlier key of its source, and a row
  // that is below that counts as the same.
  Buffer<std::uint64_t> codes;
};

class ReadAhead {
 public:
  ReadAhead(std::span<const std::unique_ptr<MergeSource>> sources, const MergePlan& plan);

  // Replaces `block`, which is new or the source's last one, with its next.
  void next(std::size_t source, CodedBlock& block);

 private:
  struct Feed {
    MergeSource* source = nullptr;
    Bytes greatest{};  // key so far
    bool has_begun = false;
    CodedBlock spare{};
    Task reading{};  // into `spare`
  };

  void read(Feed& feed, CodedBlock& block, unsigned thread) const;

  std::size_t block_bytes_ = 0;
  unsigned threads_ = 0;  // that read ahead
  std::uint64_t bytes_read_ = 0;
  ThreadPool pool_;
  std::vector<Feed> feeds_;
};

}  // namespace rowsort::sorting

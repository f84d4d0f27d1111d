// Merges any number of ordered sources of keyed rows as they arrive, stably, in a fixed memory.
// It knows no text and no files: a source opens and closes what it reads as it sees fit.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "base/buffer.h"
#include "sort/sorter.h"

namespace rowsort::sorting {

// Consecutive rows of one source. Keys and payloads each lie end to end. No key is a proper prefix
// of another, in any source.
struct KeyedBlock {
  struct Ends {
    std::uint32_t key;
    std::uint32_t payload;
  };

  Bytes keys;
  Bytes payloads;
  Buffer<Ends> ends;  // one for each row

  void add(std::string_view key, std::string_view payload) {
    keys.append(key);
    payloads.append(payload);
    ends.push_back(
        {static_cast<std::uint32_t>(keys.size()), static_cast<std::uint32_t>(payloads.size())});
  }
  [[nodiscard]] std::string_view key(std::size_t row) const {
    const std::uint32_t begin = row == 0 ? 0 : ends[row - 1].key;
    return {keys.data() + begin, ends[row].key - begin};
  }
  // What its rows cost the merger.
  [[nodiscard]] std::size_t bytes() const {
    return keys.size() + payloads.size() + ends.size() * (sizeof(Ends) + sizeof(std::uint64_t));
  }
};

// One thread at a time calls a source, but several sources may be called at once. What a source
// throws comes out of merge() when the rows of that block are due.
class MergeSource {
 public:
  virtual ~MergeSource() = default;

  // Adds the next rows to an empty block, until its bytes() are about `bytes`. No rows mean the
  // end. `thread` is below MergePlan::threads, so that sources can share what a thread needs.
  virtual void read(KeyedBlock& block, std::size_t bytes, unsigned thread) = 0;
  // Whether read() may wait for another process. If so it is never read ahead, runs on merge()'s
  // own thread, and should return as soon as it has a row.
  [[nodiscard]] virtual bool may_wait() const { return false; }
  // This row of the block that was just read is below an earlier one. Unless this throws, it is
  // written straight after the row before it, as it is then the least of all that are left.
  virtual void on_disorder(const KeyedBlock& /*block*/, std::size_t /*row*/) {}
};

struct MergePlan {
  Demand demand{};           // no rows are left out
  std::uint64_t memory = 0;  // for all blocks, unless one row from each source takes more
  unsigned threads = 1;      // the others read ahead, and start only if there is much to read
  // Called before a source may wait, once the sink has every row that is known.
  std::function<void()> flush{};
};

// Rows that tie come in the order of their sources. It stops early if the sink is full.
void merge(std::span<const std::unique_ptr<MergeSource>> sources, const MergePlan& plan,
           Sink& sink);

}  // namespace rowsort::sorting

// A task that reads splits of one input.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "cluster/shared_input.h"
#include "cluster/task.h"
#include "pipeline/scan.h"

namespace rowsort::cluster {

// The rows of an input that start from `begin` up to `stop`.
struct Split {
  std::uint64_t begin = 0;
  std::uint64_t stop = 0;
  // `begin` may not start a row. A fault's message then has the wrong line: the right one would
  // take reading all that comes before, for what may be no fault.
  bool is_guess = false;
};

// Whole stored records, in input order, for one partition.
struct Blob {
  std::uint32_t partition;
  std::string_view bytes;
};

class SplitReader {
 public:
  // Throws if the input no longer has the size that its inspection found.
  SplitReader(const Options& options, DistributedPlan plan, const SharedFile& file,
              std::uint64_t size, std::uint64_t data_end);

  // These take an offset after the input's first row has started. The first returns where the next
  // row seems to start. The second returns a few offsets, one of which starts a row.
  std::uint64_t guess_start(std::uint64_t offset);
  std::vector<std::uint64_t> possible_starts(std::uint64_t offset);

  // Profiles those keys. With none, it only counts the rows and finds where they end.
  pipeline::ScanResult profile(const Split& split, std::vector<std::size_t> keys);

  // Call it once, then next_blob(). `position` is the fraction of the table before the split,
  // and `rows_before` the count of its rows, which only a shuffle and row() need.
  pipeline::ScanResult partition(const Split& split, double position, std::uint64_t rows_before);
  // The bytes last until the next call. They pass `size` only if they are one record.
  std::optional<Blob> next_blob(std::uint64_t size);

 private:
  pipeline::ScanResult read(const Split& split, pipeline::Scan scan);

  Task task_;
  SharedInput input_;
  std::uint32_t index_;
  std::uint64_t data_end_;

  std::optional<sorting::Sorter> sorter_;
  double position_ = 0;
  std::size_t bucket_ = 0;
  std::optional<sorting::RecordStream> stream_;
  sorting::RecordBlock block_;
};

}  // namespace rowsort::cluster

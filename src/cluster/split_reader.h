#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "cluster/shared_input.h"
#include "cluster/task.h"
#include "engine/pass.h"
#include "engine/record_stream.h"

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

// Reads splits of one input.
class SplitReader {
 public:
  // Throws if the input no longer has the size that its inspection found.
  SplitReader(const Options& options, Blueprint blueprint, const SharedFile& file,
              std::uint64_t size, std::uint64_t data_end);

  // These take an offset after the input's first row has started. The first returns where the next
  // row seems to start. The second returns a few offsets, one of which starts a row.
  std::uint64_t guess_start(std::uint64_t offset);
  std::vector<std::uint64_t> possible_starts(std::uint64_t offset);

  // Surveys those keys. With none, it only finds where the split ends.
  engine::PassResult survey(const Split& split, std::vector<std::size_t> keys);

  // Call it once, then next_blob(). `position` is the fraction of the table before the split.
  engine::PassResult deal(const Split& split, double position);
  // The bytes last until the next call. They pass `size` only if they are one record.
  std::optional<Blob> next_blob(std::uint64_t size);

 private:
  engine::PassResult read(const Split& split, const engine::Errand& errand,
                          const engine::Tuning& tuning, const engine::StageFactory& stages);
  std::optional<std::uint64_t> end_of_row(const table::Dialect& dialect, std::uint64_t begin,
                                          bool in_quotes);

  Task task_;
  SharedInput input_;
  std::uint64_t first_place_;
  std::uint64_t data_end_;

  engine::SpillFile spill_;
  std::unique_ptr<engine::BucketStore> store_;
  double position_ = 0;
  std::size_t bucket_ = 0;
  std::optional<engine::RecordStream> stream_;
  engine::RecordBlock block_;
};

}  // namespace rowsort::cluster

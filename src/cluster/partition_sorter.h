#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/task.h"
#include "engine/bucket_store.h"
#include "io/output.h"
#include "io/spool.h"

namespace rowsort::cluster {

// Sorts one partition, of any size, within the task's budget.
class PartitionSorter {
 public:
  PartitionSorter(const Options& options, Blueprint blueprint, std::uint32_t partition);

  // Takes the partition's blobs in any order. `rank` orders them as their rows stood in the table.
  void add(std::uint64_t rank, std::string_view blob);

  // Once: writes a file, all or nothing, with the sorted rows between `top` and `footer`. Returns
  // how many rows it sorted into it.
  std::uint64_t write(const std::string& path, std::string_view top, std::string_view footer);

 private:
  struct Parked {
    std::uint64_t rank;
    std::uint64_t offset;  // in the spool
    std::uint32_t bytes;
    std::uint32_t rows;
    std::uint32_t largest_record;
  };

  // One bucket that holds all the rows, in input order. It frees the spool.
  std::unique_ptr<engine::BucketStore> replay(engine::SpillFile& spill);
  std::uint64_t sort_into(io::Output& output);

  Task task_;
  bool all_equal_;
  std::uint64_t share_;  // of the memory, for the spool and again for its replay
  std::unique_ptr<io::Spool> spool_;
  std::vector<Parked> blobs_;
};

}  // namespace rowsort::cluster

// A task that sorts one partition, of any size, within its budget.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/task.h"
#include "io/input/spool.h"
#include "io/output/output.h"
#include "sort/sorter.h"

namespace rowsort::cluster {

class PartitionSorter {
 public:
  PartitionSorter(const Options& options, DistributedPlan plan, std::uint32_t partition);

  // Takes the partition's blobs in any order. `rank` orders them as their rows stood in the table.
  void add(std::uint64_t rank, std::string_view blob);

  // Once: writes a file, all or nothing, with the sorted rows between `top` and `footer`. Returns
  // how many rows it sorted into it.
  std::uint64_t write(const std::string& path, std::string_view top, std::string_view footer);

 private:
  struct Parked {
    std::uint64_t rank;
    std::uint64_t offset;  // in the spool
    std::uint64_t bytes;
  };

  std::uint64_t sort_into(io::Output& output);

  Task task_;
  std::uint32_t partition_;
  std::optional<io::Spool> spool_;
  std::vector<Parked> blobs_;
  sorting::RecordSource records_;
};

}  // namespace rowsort::cluster

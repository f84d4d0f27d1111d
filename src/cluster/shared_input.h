// Opens and inspects shared files. They are read by path or by ranges, and messages give their
// names.
#pragma once

#include <cstdint>
#include <memory>

#include "cluster/shipped.h"
#include "cluster/task.h"
#include "format/text/dialect.h"
#include "io/input/input.h"
#include "io/input/spool.h"

namespace rowsort::cluster {

struct Storage {
  std::uint64_t size = 0;
  bool is_packed = false;  // compressed or UTF-16, so it can be read only from its start
};

// Reads only the file's first bytes. Throws unless it is a regular file that may hold a table.
Storage find_storage(const SharedFile& file, const Options& options);

// The file from its start, on the driver.
Source source_of(const SharedFile& file);

// A whole file. A packed one is spooled, at the cost of the task's budget.
class SharedInput {
 public:
  SharedInput(const SharedFile& file, Task& task);

  const io::Input& operator*() const { return *named_; }
  const io::Input* operator->() const { return named_.get(); }

 private:
  io::Spool spool_;
  io::Inputs opened_;
  std::unique_ptr<io::Input> named_;
};

// `input`, which must outlive it, with its lines counted from the byte at `begin`.
std::unique_ptr<io::Input> counted_from(const io::Input& input, std::uint64_t begin);

// The lines that end from `begin` up to `end`. Counts of adjacent ranges add up.
std::uint64_t count_lines(const io::Input& input, std::uint64_t begin, std::uint64_t end,
                          format::RowEnds ends);

// Finds where an input's rows lie, and samples about the fraction `rate` of them. Throws if the
// input does not match the table's first.
Inspection inspect(Task& task, const SharedFile& file, double rate);

}  // namespace rowsort::cluster

// Reads every row of a table once, in chunks and in parallel.
//
// A thread guesses where its chunk's first row starts, and reads on from there. In its turn, the
// chunk before confirms the guess, or the chunk is read again. So of several faults, the one that
// is thrown is the first in the table.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

#include "base/monitor.h"
#include "pipeline/source.h"

namespace rowsort::pipeline {

struct Scan {
  ScanMode mode{};
  sorting::Consumers consumers{};  // may be empty
  // Gets the remarks among the rows, in order.
  std::function<void(const RowSource& source, std::string_view text)> take_remarks{};
  // Only the rows that start between these offsets. One starts at the first, if a source has it.
  std::uint64_t from = 0;
  std::uint64_t until = UINT64_MAX;
  std::uint64_t rows_before = 0;  // in the whole table; only a shuffle and row() need it
};

enum class Ending : std::uint8_t {
  kComplete,
  kMisread,  // a row contradicts its source's format
  kGivenUp,  // by the consumers
};

struct ScanResult {
  ScanStats stats;
  std::uint64_t end = 0;  // the position at which the last row ends
  Ending ending = Ending::kComplete;
};

// It advances the monitor by the positions read.
ScanResult scan_rows(const RowSet& rows, const Scan& scan, Monitor& monitor);

// The parts of the key of the row at `offset`.
std::vector<keys::RowEncoder::Part> explain_row(const RowSet& rows, std::uint64_t offset,
                                                Monitor& monitor);

}  // namespace rowsort::pipeline

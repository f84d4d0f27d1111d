// A few rows at a time from all over a table. Their starts are guesses, so a sample may steer the
// work but never decides the output.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "pipeline/source.h"
#include "sort/sorter.h"

namespace rowsort::pipeline {

struct Sample {
  std::vector<std::unique_ptr<RowSource>> parts;  // in input order
  std::uint64_t table_bytes = 0;                  // that it stands for
  std::size_t buckets = 0;                        // that it is enough to choose

  [[nodiscard]] std::uint64_t size() const;
};

inline constexpr std::uint64_t kMinWindowBytes = 128;

// The buckets that the rows are likely to need, from their size alone.
std::size_t likely_buckets(const RowSet& rows);
// Takes enough for choosing about `buckets` buckets.
Sample sample_rows(const RowSet& rows, std::size_t buckets,
                   std::uint64_t min_window_bytes = kMinWindowBytes);

// Calls `use` after each read, with the positions that it passed, until that returns false or the
// first fault: reading the table itself reports those.
using UseRows = std::function<bool(const RowReader& reader, std::uint64_t passed)>;
void read_sample(const Sample& sample, const RowSet& rows, const ScanMode& mode,
                 const UseRows& use);

// Sets the keys' types to those that the sample speaks for.
void guess_types(const Sample& sample, RowSet& rows);
// Also sets their keyed_bytes_per_byte.
sorting::Estimate estimate(const Sample& sample, RowSet& rows, bool by_reference = false);

}  // namespace rowsort::pipeline

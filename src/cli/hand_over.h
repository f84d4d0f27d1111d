// The command has no Parquet of its own, and becomes rowsort-parquet for that, with the same words.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "api/parquet.h"

namespace rowsort::cli {

// Thrown before anything is written or told, so that the work can start again.
struct HandOver {
  std::string file;  // one that is Parquet, fit for messages
  std::vector<std::string> words;

  // Looks beside the command, and then on PATH. Throws Error if it is in neither.
  [[noreturn]] void run() const;
};

// A RunParquet that throws HandOver. What came through a pipe is passed on in a temporary file.
[[noreturn]] void hand_over(const api::ParquetCall& call, std::span<const std::string> words);

// For files that are taken one by one: throws HandOver if any is Parquet. Their list may take
// `memory`.
void hand_over_if_any(std::span<const Source> sources, std::uint64_t memory,
                      std::span<const std::string> words);

}  // namespace rowsort::cli

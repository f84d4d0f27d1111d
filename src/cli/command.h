// The whole command, from its arguments to its exit status.
#pragma once

#include <optional>
#include <span>

#include "api/parquet.h"
#include "base/tuning.h"

namespace rowsort::cli {

// With no `parquet`, it hands such inputs to rowsort-parquet, which is this with one.
int run_command(int argc, char** argv, const AdjustTuning& adjust = nullptr,
                const api::RunParquet& parquet = nullptr);

// The words for GNU mode, if these ask for it: with --gnu, or as a program called `sort`. These
// start with the program's name, and the result does not.
std::optional<std::span<char* const>> gnu_words(std::span<char* const> words);

// Returns the exit status. It sets the process's locale.
int run_gnu_command(std::span<char* const> words, const AdjustTuning& adjust);

}  // namespace rowsort::cli

// What GNU mode does: it sorts, merges or checks raw lines.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/tuning.h"
#include "gnu/settings.h"

namespace rowsort::gnu {

// Writes nothing until every line has been read.
void sort_lines(const Settings& settings, const AdjustTuning& adjust);

void merge_lines(const Settings& settings, const AdjustTuning& adjust);

struct Disorder {
  std::uint64_t number;  // from 1
  std::string line;      // with its terminator
};

// The first line that is below the one before it or, under -u, not above it.
std::optional<Disorder> check_lines(const Settings& settings);

}  // namespace rowsort::gnu

// Compares the evidence for two readings, field by field and with no weights.
#pragma once

#include <string>
#include <string_view>

#include "format/candidate.h"

namespace rowsort::detection {

bool outweighs(const format::Evidence& one, const format::Evidence& other);

// For --explain. It is empty for a list, which needs none.
std::string describe(const format::Evidence& evidence);

// What the loser lacks, as in "lacks the keys".
std::string_view shortfall(const format::Evidence& winner, const format::Evidence& loser);

}  // namespace rowsort::detection

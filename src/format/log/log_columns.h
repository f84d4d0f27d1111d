// The columns of a log, and of several together.
#pragma once

#include <span>

#include "format/log/log_sample.h"

namespace rowsort::format {

// Sets the names, the types, and the facts about words. The words come first, so that a position is
// a word's.
void learn_columns(const LogSample& sample, const Hints& hints, Head& head);

// Inputs may be thousands, so a later one keeps only the names of keys, and a few that are new.
void drop_spare_names(const Head& first, const Hints& hints, Head& later);

// Gives `table` the columns of all the inputs. Throws if a key is a position that none has.
void unite_columns(std::span<const Head* const> inputs, const std::string& first_name,
                   const Hints& hints, Head& table);

}  // namespace rowsort::format

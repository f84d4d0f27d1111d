// The columns of a log, and of several together.
#pragma once

#include <span>

#include "format/log/log_sample.h"

namespace rowsort::format {

// Sets the names, the types, and the facts about words. The words come first, so that a position is
// a word's.
void learn_columns(const LogSample& sample, const Hints& hints, Head& head);

// Drops from a later input's head the names that the first has, since inputs may be very many.
void drop_known_names(const Head& first, Head& later);

// Gives `table` the columns of all the inputs. Throws if a key is a position that none has.
void unite_columns(std::span<const Head* const> inputs, const std::string& first_name,
                   const Hints& hints, Head& table);

}  // namespace rowsort::format

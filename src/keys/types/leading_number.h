// What -n makes of a cell such as `0.5: b`, which only starts with a number.
#pragma once

#include <memory>

#include "keys/type.h"

namespace rowsort::keys {

// Orders cells by the number that they start with, those with none last, and then as `words` does.
std::unique_ptr<Parser> leading_number_parser(std::unique_ptr<Parser> words);

}  // namespace rowsort::keys

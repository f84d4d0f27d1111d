// What the net says of a whole column: nothing if its order is plainly right for its suspects, and
// otherwise two of them and a cure.
#pragma once

#include <string>

#include "keys/type.h"

namespace rowsort::keys {

// Empty for no warning. `examined` is a profile, or stats that net_needs_profile() found enough.
std::string net_warning(const Column& column, const ColumnStats& examined, const Locate& locate);

}  // namespace rowsort::keys

// "Did you mean": the nearest among the names of columns, types or options.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rowsort {

// The few names that `name` is most likely a slip for, or none if none is close. A longer name
// may have more edits, up to `edit_limit`.
std::vector<std::string_view> nearest_names(std::string_view name,
                                            std::span<const std::string> names,
                                            std::size_t edit_limit = 4);

// The end of a "no column" message: `; did you mean "weight"?`, or a list of the first names.
std::string suggestion(std::string_view name, std::span<const std::string> names);

}  // namespace rowsort

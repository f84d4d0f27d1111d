#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rowsort::keys {

// The few names that `name` is most likely a slip for, or none if none is close.
std::vector<std::string_view> nearest_names(std::string_view name,
                                            std::span<const std::string> names);

}  // namespace rowsort::keys

#pragma once

#include <string>

namespace rowsort::cli {

// Both fit 80 columns.
std::string full_help();
std::string short_help();

}  // namespace rowsort::cli

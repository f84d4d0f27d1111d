// What to tell someone who gave an option that rowsort lacks.
#pragma once

#include <string>
#include <string_view>

namespace rowsort::cli {

// `option` is as typed, with its dashes and no value. If it is another tool's, or a slip for one of
// ours, the message gives rowsort's spelling.
std::string unknown_option_message(std::string_view option);

}  // namespace rowsort::cli

// Behind the hidden `rowsort --complete OPTION TYPED WORD...`, which the shell completions call.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace rowsort::cli {

// The ways to go on with `typed`, the start of a value of the option "key" or "tree": whole values,
// one a line, each starting with `typed`, and not yet quoted for any shell. `words` is the command
// line, whose first regular file gives the column names.
std::string completions(std::string_view option, std::string_view typed,
                        std::span<const std::string> words);

}  // namespace rowsort::cli

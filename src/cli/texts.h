// What the command prints in place of rows.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "rowsort/report.h"

namespace rowsort::cli {

// All four fit 80 columns.
std::string common_help();  // one screen
std::string full_help();
std::string short_help();
std::string gnu_help();

// What --explain prints: a few lines on the table, and one for each key. The first names
// `file`, unless that is empty.
std::string explanation(const Report& report, std::string_view file);

// Behind the hidden `rowsort --complete OPTION TYPED WORD...`, which the shell completions call.
// The ways to go on with `typed`, the start of a value of an option that takes columns: whole
// values, one a line, each starting with `typed`, and not yet quoted for any shell. `words` is the
// command line, whose first regular file gives the column names.
std::string completions(std::string_view option, std::string_view typed,
                        std::span<const std::string> words);

}  // namespace rowsort::cli

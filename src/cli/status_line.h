// One line on standard error's terminal, drawn over itself. The terminal is one for the process,
// and a signal handler must reach it, so these are functions and not an object.
#pragma once

#include <cstddef>
#include <string_view>

namespace rowsort::cli {

// Whether standard error is a terminal that can erase a line.
bool has_status_line();

// How many ASCII characters fit.
std::size_t status_line_width();

// Does nothing while the command runs in the background.
void draw_status_line(std::string_view text);

// Does nothing unless there is something to erase. Safe in a signal handler.
void erase_status_line();

}  // namespace rowsort::cli

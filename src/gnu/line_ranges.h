// The inputs of a sort as seekable ranges of lines.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "gnu/input_file.h"
#include "gnu/resources.h"
#include "io/input/input.h"

namespace rowsort::gnu {

// Appends the rest of a file, and a terminator if its last line has none.
void spool_lines(InputFile& file, char terminator, Resources& resources);

// A large regular file is read where it lies, and the rest go to the spool, which must outlive
// the result. An input ends a line, with or without a terminator. None is empty.
io::Inputs open_ranges(std::span<const std::string> names, char terminator, Resources& resources);

}  // namespace rowsort::gnu

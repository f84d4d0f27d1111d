// One cell a line, with no header, footer or quote. It is never detected, only asked for.
#pragma once

#include "format/format.h"

namespace rowsort::format {

std::unique_ptr<const Format> open_plain_lines(Head head);

}  // namespace rowsort::format

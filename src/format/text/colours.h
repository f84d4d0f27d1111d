// The escape codes by which a terminal shows colours and hyperlinks.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "format/text/window.h"

namespace rowsort::format {

inline constexpr char kEscapeCode = '\x1B';

// Copies `line` to `scratch` without them, and moves `scratch` past the copy.
std::string_view strip_escape_codes(std::string_view line, char*& scratch);

std::string without_escape_codes(std::string_view line);

// Whether an input has any near its start.
bool starts_with_colours(const Extent& input);

class ColourStripper {
 public:
  // The new cells are padded, and last until the next call.
  void strip(std::span<std::string_view> cells);
  void shrink() { scratch_.release(); }

 private:
  Bytes scratch_;
};

}  // namespace rowsort::format

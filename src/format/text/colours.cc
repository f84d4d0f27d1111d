#include "format/text/colours.h"

#include <algorithm>

#include "base/text.h"
#include "format/text/lines.h"

namespace rowsort::format {
namespace {

// `text` starts with ESC. The sequences are those of ECMA-48.
std::size_t escape_code_size(std::string_view text) {
  if (text.size() < 2) return text.size();
  if (text[1] == ']') {
    const std::size_t end = text.find_first_of("\a\x1B", 2);
    if (end == std::string_view::npos) return text.size();
    return text[end] == '\a' ? end + 1 : end;  // the other terminator is itself an escape code
  }
  const bool has_parameters = text[1] == '[';
  const char last_inner = has_parameters ? '?' : '/';
  std::size_t size = has_parameters ? 2 : 1;
  while (size < text.size() && text[size] >= ' ' && text[size] <= last_inner) ++size;
  return std::min(size + 1, text.size());
}

}  // namespace

std::string_view strip_escape_codes(std::string_view line, char*& scratch) {
  const char* const begin = scratch;
  while (!line.empty()) {
    const std::string_view plain = line.substr(0, line.find(kEscapeCode));
    scratch = std::ranges::copy(plain, scratch).out;
    line.remove_prefix(plain.size());
    line.remove_prefix(escape_code_size(line));
  }
  return {begin, scratch};
}

std::string without_escape_codes(std::string_view line) {
  std::string text(line.size(), ' ');
  char* end = text.data();
  text.resize(strip_escape_codes(line, end).size());
  return text;
}

bool starts_with_colours(const Extent& input) {
  return read_start(input).find("\x1B[") != std::string::npos;
}

void ColourStripper::strip(std::span<std::string_view> cells) {
  std::size_t size = 0;
  for (const std::string_view cell : cells) size += cell.size();
  char* next = scratch_.room(size + 1);
  for (std::string_view& cell : cells) {
    if (cell.find(kEscapeCode) != std::string_view::npos)
      cell = trim(strip_escape_codes(cell, next));
  }
}

}  // namespace rowsort::format

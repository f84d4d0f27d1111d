#include "table/lines.h"

#include <algorithm>

namespace rowsort::table {

std::uint64_t line_at(const io::Input& input, std::uint64_t offset) {
  constexpr std::uint64_t kBlock = 128 * kKiB;
  io::Bytes text(std::min(kBlock, offset) + 1);
  std::uint64_t line = 1;
  text[0] = ' ';  // the byte before the block
  for (std::uint64_t at = 0; at < offset; at += kBlock) {
    const std::size_t size = std::min(kBlock, offset - at);
    const char* const bytes = text.data();
    input.read_at(at, {text.data() + 1, size});
    std::uint32_t ends = 0;
    for (std::size_t i = 0; i < size; ++i) {
      ends += int{bytes[i + 1] == '\r'} | (int{bytes[i + 1] == '\n'} & int{bytes[i] != '\r'});
    }
    line += ends;
    text[0] = text[size];
  }
  return line;
}

std::string locate(const io::Input& input, std::uint64_t offset) {
  return input.name() + ":" + std::to_string(line_at(input, offset));
}

std::uint64_t bom_size(const io::Input& input) {
  return read_some(input, 0, 3) == "\xEF\xBB\xBF" ? 3 : 0;
}

std::string read_some(const io::Input& input, std::uint64_t offset, std::uint64_t size) {
  std::string bytes(std::min(size, input.size() - offset), '\0');
  input.read_at(offset, bytes);
  return bytes;
}

}  // namespace rowsort::table

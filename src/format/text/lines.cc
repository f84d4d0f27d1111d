#include "format/text/lines.h"

#include <algorithm>

namespace rowsort::format {

std::uint64_t line_at(const io::Input& input, std::uint64_t offset, RowEnds ends) {
  constexpr std::uint64_t kBlock = 128 * kKiB;
  auto [at, line] = input.line_before(offset);
  // The two bytes before the block come first.
  Bytes text(std::min(kBlock, offset - at) + 2);
  text[0] = text[1] = ' ';
  for (; at < offset; at += kBlock) {
    const std::size_t size = std::min(kBlock, offset - at);
    const char* const bytes = text.data() + 2;
    input.read_at(at, {text.data() + 2, size});
    if (ends != RowEnds::kAny) {
      line += static_cast<std::uint64_t>(std::count(bytes, bytes + size, terminator(ends)));
      continue;
    }
    std::int32_t count = 0;
    for (const char* c = bytes; c < bytes + size; ++c) {
      const int returns = int{c[-1] == '\r'} + (int{c[-1] == '\r'} & int{c[-2] == '\r'});
      count += int{*c == '\r'} + int{*c == '\n'} * (1 - returns);
    }
    line += count;
    std::copy_n(bytes + size - 2, 2, text.data());
  }
  return line;
}

std::string locate(const io::Input& input, std::uint64_t offset, RowEnds ends) {
  return input.name() + ":" + std::to_string(line_at(input, offset, ends));
}

Extent after_bom(const io::Input& input) {
  return {&input, read_some(input, 0, 3) == "\xEF\xBB\xBF" ? 3U : 0U, input.size()};
}

std::optional<char> copy_bytes(const Extent& bytes, io::Output& output) {
  std::optional<char> last;
  for_each_block(bytes, [&](std::string_view block, std::uint64_t /*offset*/) {
    output.write(block);
    if (!block.empty()) last = block.back();
  });
  return last;
}

std::string read_some(const io::Input& input, std::uint64_t offset, std::uint64_t size) {
  std::string bytes(std::min(size, input.size() - offset), '\0');
  input.read_at(offset, bytes);
  return bytes;
}

}  // namespace rowsort::format

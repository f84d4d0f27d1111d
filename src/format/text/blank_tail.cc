#include "format/text/blank_tail.h"

#include <algorithm>
#include <string_view>

#include "base/buffer.h"

namespace rowsort::format {
namespace {

// Whether all but its last byte are delimiters and line ends. With no branch, it becomes vectors.
bool is_blank_block(std::string_view block, char delimiter) {
  std::uint8_t others = 0;
  for (std::size_t i = 0; i + 1 < block.size(); ++i) {
    const char c = block[i];
    const int is_return = int{c == '\r'} & int{block[i + 1] == '\n'};
    others |= 1 ^ (int{c == delimiter} | int{c == '\n'} | is_return);
  }
  return others == 0;
}

}  // namespace

Footer find_blank_tail(const Extent& rows, const Dialect& dialect) {
  Footer found{rows.end, 0};
  if (dialect.row_ends == RowEnds::kNul) return found;
  Bytes block;
  for (std::uint64_t size = 2 * kKiB; found.begin - rows.begin > size;
       size = std::min(4 * size, 128 * kKiB)) {
    block.resize(size);
    rows.input->read_at(found.begin - size, block);
    const std::string_view text = block.view();
    // The first line end may be escaped, so only the second surely ends a row.
    const std::size_t second = text.find('\n', text.find('\n') + 1);
    if (text.back() != '\n' || second >= size - 1 || !is_blank_block(text, dialect.delimiter))
      break;
    found.rows += std::ranges::count(text.substr(second + 1), '\n');
    found.begin -= size - second - 1;
  }
  return found;
}

}  // namespace rowsort::format

#include "detect/sample.h"

#include <algorithm>

#include "base/buffer.h"

namespace rowsort::detection {

void Sample::read_at(std::uint64_t offset, std::span<char> into) const {
  constexpr std::uint64_t kMaxBytes = 512 * kKiB;
  const std::uint64_t end = offset + into.size();
  const std::size_t held = start_.size();
  if (end > held && (end > kMaxBytes || offset > held + 4 * kKiB)) {
    return input_.read_at(offset, into);
  }
  if (end > held) {
    std::string more(end - held, '\0');
    input_.read_at(held, more);
    start_ += more;
  }
  start_.copy(into.data(), into.size(), offset);
}

}  // namespace rowsort::detection

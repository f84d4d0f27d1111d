#include "detect/sample.h"

#include <algorithm>

namespace rowsort::detection {

void Sample::read_at(std::uint64_t offset, std::span<char> into) const {
  constexpr std::uint64_t kMaxBytes = 512 * kKiB;
  const std::uint64_t end = offset + into.size();
  const std::size_t held = start_.size();
  if (end > held && (end > kMaxBytes || offset > held + 4 * kKiB)) {
    return input_.read_at(offset, into);
  }
  if (end > held) {
    start_.reserve(std::min(size(), kMaxBytes));  // so that it never moves
    input_.read_at(held, {start_.room(end - held), end - held});
    start_.resize(end);
  }
  start_.view().copy(into.data(), into.size(), offset);
}

}  // namespace rowsort::detection

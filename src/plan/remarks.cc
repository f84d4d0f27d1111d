#include "plan/remarks.h"

#include <utility>

namespace rowsort::plan {

Remarks::Remarks(std::string temp_dir) : spool_(kMiB / 2, std::move(temp_dir)) {}

void Remarks::add(const io::Input& input, std::string_view text) {
  const std::lock_guard lock(mutex_);
  auto& [named, extents] = inputs_[&input];
  if (!named) {
    named = io::make_input(
        input.name(), UINT64_MAX, input.encoding(),
        [this](std::uint64_t offset, std::span<char> into) { spool_.read_at(offset, into); });
  }
  const std::uint64_t begin = spool_.size();
  spool_.append(text);
  if (extents.empty() || extents.back().end != begin) extents.push_back({named.get(), begin});
  extents.back().end = spool_.size();
}

void Remarks::append_extents(const io::Input& input, std::vector<format::Extent>& extents) const {
  const auto found = inputs_.find(&input);
  if (found == inputs_.end()) return;
  extents.insert(extents.end(), found->second.extents.begin(), found->second.extents.end());
}

}  // namespace rowsort::plan

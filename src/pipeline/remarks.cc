#include "pipeline/remarks.h"

#include <utility>

namespace rowsort::pipeline {

void Remarks::add(const RowSource& source, std::string_view text) {
  const std::lock_guard lock(mutex_);
  if (!spool_) spool_.emplace(kMiB / 2, temp_dir_);
  auto& [named, extents] = sources_[&source];
  if (!named) {
    named = io::make_input(
        source.name(), UINT64_MAX, encoding_,
        [this](std::uint64_t offset, std::span<char> into) { spool_->read_at(offset, into); });
  }
  const std::uint64_t begin = spool_->size();
  spool_->append(text);
  if (extents.empty() || extents.back().end != begin) extents.push_back({named.get(), begin});
  extents.back().end = spool_->size();
}

void Remarks::clear() {
  sources_.clear();
  spool_.reset();
}

void Remarks::append_extents(const RowSource& source, std::vector<format::Extent>& extents) const {
  const auto found = sources_.find(&source);
  if (found == sources_.end()) return;
  extents.insert(extents.end(), found->second.extents.begin(), found->second.extents.end());
}

}  // namespace rowsort::pipeline

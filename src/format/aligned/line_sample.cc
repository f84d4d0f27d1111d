#include "format/aligned/line_sample.h"

#include <algorithm>

#include "format/text/added_cells.h"
#include "format/text/line_format.h"

namespace rowsort::format {
namespace {

// Below the row limit of any budget, so that every budget sees the same lines.
constexpr std::uint64_t kMaxShownBytes = kMiB;

}  // namespace

LineSample::LineSample(const Extent& input, const Hints& hints, std::size_t max_lines,
                       std::size_t added)
    : hints_(hints),
      decoder_(input.input->encoding()),
      cursor_(whole_lines(input, hints), input, std::min(hints.row_limit, kMaxShownBytes)),
      max_lines_(max_lines),
      added_(added) {
  cursor_.leave_faults_unplaced();
  while (added_names_.size() < added_ && has(lines_.size())) continue;
}

bool LineSample::has(std::size_t index) {
  while (index >= lines_.size() && lines_.size() < max_lines_ && bytes_ < kMaxShownBytes) {
    bool has_next = false;
    try_rows([&] { has_next = cursor_.next(); });
    if (!has_next) {
      max_lines_ = 0;
      break;
    }
    const std::string text = without_escape_codes(cursor_.text());
    const std::size_t own = added_ > 0 ? without_added_cells(text).size() : text.size();
    while (own < text.size() && added_names_.size() < added_) {
      added_names_.emplace_back(added_cell(text, added_names_.size()));
    }
    lines_.push_back(
        {text.substr(0, own), cursor_.begin(), cursor_.text().size(), text.substr(own)});
    bytes_ += cursor_.end() - cursor_.begin();
  }
  return index < lines_.size();
}

std::size_t LineSample::searched() const {
  return hints_.header_rows.value_or(0) > 0 ? *hints_.header_rows : kSearched;
}

std::vector<std::string> LineSample::decoded(std::span<const std::string> names) const {
  std::vector<std::string> all;
  all.reserve(names.size());
  for (const std::string& name : names) all.push_back(decoder_.decode(name));
  return all;
}

std::size_t LineSample::count_keys(std::span<const std::string> names) const {
  if (hints_.names == 0) return 0;
  std::vector<std::string> all = decoded(names);
  std::ranges::move(decoded(added_names_), std::back_inserter(all));
  return hints_.count_names(all);
}

}  // namespace rowsort::format

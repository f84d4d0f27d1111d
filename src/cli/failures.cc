#include "cli/failures.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "cli/console.h"

namespace rowsort::cli {

void Failures::add(const Outcome& outcome) {
  if (are_all_alike_ && outcome.error && outcome.error->kind() == kUsage) {
    std::string name = printable(outcome.file);
    const std::string_view fault = std::string_view(outcome.error->what()).substr(name.size());
    if (names_.empty()) fault_ = fault;
    if (fault == fault_) return names_.push_back(std::move(name));
  }
  are_all_alike_ = false;
  for (const std::string& name : std::exchange(names_, {})) tell("error: ", name + fault_);
  if (outcome.error) tell("error: ", outcome.error->what());
}

void Failures::finish() {
  if (names_.empty()) return;
  const auto shown = std::span(names_).first(std::min<std::size_t>(names_.size(), 5));
  const std::size_t more = names_.size() - shown.size();
  tell("error: ", fmt::format("{}{}{}", fmt::join(shown, ", "),
                              more > 0 ? " and " + counted(more, "other file") : "", fault_));
}

}  // namespace rowsort::cli

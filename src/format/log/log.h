// Logs: an entry is a line with a stamp, and the lines without one below it. The line may be text,
// pairs or JSON. Each input is read by rules of its own, and all share one timeline.
#pragma once

#include <memory>
#include <optional>

#include "format/format.h"

namespace rowsort::format {

// Nothing if the input is no log. The head's format is the one that its lines are written in.
std::optional<Head> detect_log(const Extent& input, const Hints& hints);

std::unique_ptr<const Format> open_log(Head head);

// For a format in which logs are written too.
template <std::unique_ptr<const Format> (*Open)(Head)>
std::unique_ptr<const Format> open_log_or(Head head) {
  const bool is_log = std::holds_alternative<LogFacts>(head.facts);
  return is_log ? open_log(std::move(head)) : Open(std::move(head));
}

// Whether the options leave an input free to be a log or logfmt, if --format does not say.
bool may_be_log(const Hints& hints);

}  // namespace rowsort::format

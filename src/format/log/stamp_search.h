// Finds the stamp near the start of a line, which makes it the start of an entry.
//
// A stamp always counts if only tags come before it: a level, groups in brackets, pairs, or the
// client of an access log. After other words it may be part of a message, and a weak form may be a
// mere number. Those count only if a level follows, or in a log whose entries are like that.
#pragma once

#include <string_view>

#include "base/fields.h"
#include "format/log/stamps.h"

namespace rowsort::format {

// The forms that count in each place.
struct StampPlaces {
  StampForms after_tags = kSureForms;
  StampForms after_words = 0;
  StampForms indented = 0;

  bool operator==(const StampPlaces&) const = default;
  ROWSORT_FIELDS(after_tags, after_words, indented)
};

enum class StampPlace { kNone, kAfterTags, kAfterWords, kIndented };

// `line` is padded, and its line end follows it.
StampPlace find_stamp(std::string_view line, const StampPlaces& places, LogStamp& stamp);

// Whether ":08:" or the like is there, which is quick to tell.
bool may_have_clock(std::string_view text);

// The columns of the common and combined log formats. Those that a line lacks have null data.
struct AccessLine {
  std::string_view ip;
  std::string_view user;
  std::string_view rest;  // from the request on
};

// `ip` is empty if the line is not of an access log.
AccessLine read_access_line(std::string_view line, const LogStamp& stamp);

// Follows the lines that start no entry, and tells those that seem to have been meant to.
class UnreadStamps {
 public:
  bool is_one(std::string_view line);
  // The weak form that has started so many of them in a row that it must be a log's; or none.
  [[nodiscard]] StampForms form_of_long_run() const { return run_ >= kLongRun ? form_ : 0; }

 private:
  static constexpr int kLongRun = 32;

  bool follows_clock_ = false;
  StampForms form_ = 0;
  int run_ = 0;
};

}  // namespace rowsort::format

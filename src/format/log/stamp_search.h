// Finds the stamp near the start of a line, which makes it the start of an entry.
//
// A stamp always counts if only tags come before it: a level, groups in brackets, pairs, or the
// client of an access log. After other words it may be part of a message, so it counts only in a
// log whose entries are like that.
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

  void add(const StampPlaces& other) {
    after_tags |= other.after_tags;
    after_words |= other.after_words;
    indented |= other.indented;
  }

  bool operator==(const StampPlaces&) const = default;
  ROWSORT_FIELDS(after_tags, after_words, indented)
};

enum class StampPlace { kNone, kAfterTags, kAfterWords, kIndented };

// `line` is padded, and its line end follows it.
StampPlace find_stamp(std::string_view line, const StampPlaces& places, LogStamp& stamp);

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

 private:
  bool follows_clock_ = false;
};

}  // namespace rowsort::format

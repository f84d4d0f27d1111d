// What a log's head holds beside the common fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/fields.h"
#include "format/log/calendar.h"
#include "format/log/log_line.h"

namespace rowsort::format {

// What the stamps of one input show, or a sample of them.
struct StampCensus {
  DateCensus dates;
  std::set<int> offsets;  // that they state; no more than two
  bool is_complete = false;

  bool operator==(const StampCensus&) const = default;
  ROWSORT_FIELDS(dates, offsets, is_complete)
};

// The stamp that would change the zone of those that have none, and that the census did not meet.
enum class Unforeseen : std::uint8_t { kNothing, kNoZone, kOtherOffset };

struct LogFacts {
  // From the input's first lines.
  LineRules rules;
  std::size_t words = 0;            // the most in the first line of an entry
  std::size_t usual_words = 0;      // likewise
  std::vector<std::string> fields;  // the names that a W3C log, such as IIS writes, gives its words
  char separator = '\t';            // before a cell that is added to a line of text
  bool has_pairs = false;           // as logfmt
  bool has_levels = false;          // of the scale

  // From its survey. The census is emptied once the inputs are united.
  StampCensus census;
  std::optional<values::LocalZone> zone;  // from --zone
  bool has_zones = false;
  bool lacks_zones = false;
  // A stamp that was not foreseen calls for a census of every line. Otherwise that has been done.
  bool may_count_again = false;

  // From all the inputs.
  Calendar calendar;
  int assumed_offset = 0;
  Unforeseen unforeseen = Unforeseen::kNothing;
  StampForms forms = 0;
  std::vector<std::string> doubts;  // about their times

  bool operator==(const LogFacts&) const = default;
  ROWSORT_FIELDS(rules, words, usual_words, fields, separator, has_pairs, has_levels, census, zone,
                 has_zones, lacks_zones, may_count_again, calendar, assumed_offset, unforeseen,
                 forms, doubts)
};

// The kinds of Anomalies. The last three are counted only if the time is a key.
enum LogAnomaly { kUnreadStamp, kOtherWriter, kWithoutZone, kWithZone, kWithoutTime };

}  // namespace rowsort::format

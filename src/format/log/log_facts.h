// What a log's head holds beside the common fields.
#pragma once

#include <cstddef>

#include "base/fields.h"
#include "format/log/calendar.h"
#include "format/log/stamp_search.h"

namespace rowsort::format {

struct LogFacts {
  StampPlaces places;
  Calendar calendar;
  // A stamp that the calendar cannot place calls for a census of every line. Otherwise only the
  // first lines were to be had, or every line has been counted.
  bool may_count_again = false;
  std::size_t usual_words = 0;  // in the first line of an entry

  bool operator==(const LogFacts&) const = default;
  ROWSORT_FIELDS(places, calendar, may_count_again, usual_words)
};

// The kinds of Anomalies. Zones are counted only if the time is a key.
enum LogAnomaly { kUnreadStamp, kWithoutZone, kInUtc, kInOtherZone };

}  // namespace rowsort::format

// The time and the zone that follow a day.
#pragma once

#include "values/date.h"

namespace rowsort::values {

// Whether a clock starts here, and not a year.
bool at_time_of_day(const Cursor& at);

// Takes a clock and any zone after it. The cursor is unusable if it fails.
bool take_time_of_day(Cursor& at, Stamp& stamp);

// Takes up to two of an offset and a zone's name, and the spaces round them.
void take_zones(Cursor& at, Zone& zone);

// Whether all that follows a day is a time, a zone, or both.
bool take_rest_of_stamp(Cursor& at, Stamp& stamp);

}  // namespace rowsort::values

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

// In a line, a message or another cell may follow a time, so these take only what is unlikely to be
// either. A zone's name is left for a later look-up. The cursor is unusable if one fails.

// A clock and what follows it. Only after a day that leaves no doubt, with its year and a known
// month, may it lack seconds or have points or hyphens for its colons.
bool take_time_in_line(Cursor& at, Stamp& stamp, bool follows_sure_day = false);

// The same, after the blanks or the mark that join it to a day.
bool take_joined_time_in_line(Cursor& at, Stamp& stamp, bool follows_sure_day);

// After the clock's digits: any fraction, meridiem and zone. Fails if the clock is out of range.
bool finish_time_in_line(Cursor& at, Stamp& stamp);

// Takes the year that ends "Mar 5 08:30:00 CET 2024" and any zone beside it, or else nothing.
bool take_late_year_in_line(Cursor& at, Stamp& stamp);

}  // namespace rowsort::values

// Dates as people and programs write them.
#pragma once

#include <span>
#include <string_view>

#include "keys/cursor.h"
#include "keys/opening.h"
#include "keys/types/stamp.h"

namespace rowsort::keys {

// Whether the text is shaped like a date. `stamp` must be new.
bool parse_date(std::string_view text, Stamp& stamp);

// Takes Z, +02:00, -0500, GMT+2 or a zone that RFC 2822 names, or else nothing.
bool take_zone(Cursor& at, int& offset);

// Takes a month's name. The cursor is unusable if it fails.
bool take_month_name(Cursor& at, unsigned& month);

std::span<const Opening> date_openings();

}  // namespace rowsort::keys

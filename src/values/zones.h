// Time zones: offsets, abbreviations and the names of the tz database.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "values/cursor.h"

namespace rowsort::values {

struct Zone {
  int offset = 0;            // seconds ahead of UTC
  bool is_explicit = false;  // the offset was written, and so beats any name
  std::string_view name{};   // if the offset is not known: IST, or Europe/Berlin

  bool operator==(const Zone&) const = default;
};

// The zone of the times that state none.
struct LocalZone {
  int offset = 0;
  std::string name{};  // instead, one of the tz database

  bool operator==(const LocalZone&) const = default;
  ROWSORT_FIELDS(offset, name)
};

// Reads an offset, an abbreviation that has one meaning, or a name of the tz database in any case.
std::optional<LocalZone> parse_local_zone(std::string_view text);
// The names that that takes, for suggestions.
std::vector<std::string> tz_names();
// "UTC", "+01:00" or the name.
std::string spelling(const LocalZone& zone);

// Takes +02:00, -0500 or +2, or else nothing.
bool take_offset(Cursor& at, Zone& zone);

// Of an abbreviation that has one meaning, such as CEST.
std::optional<int> offset_of(std::string_view abbreviation);

// Whether it is also written for this other offset, as CST is in China.
bool may_also_mean(std::string_view abbreviation, int offset);

// Whether take_zone() takes a word; and whether it is a zone even where a message may start.
bool may_name_zone(std::string_view capitals);
bool surely_names_zone(std::string_view capitals);

// The third letter of such a word, which spares most levels the search.
constexpr bool may_be_third_of_zone(char c) {
  return c == 'T' || c == 'S' || c == 'D' || c == 'C' || c == 'K' || c == 'Z' || c == 'B';
}

// Takes +02:00, -0500, Z, GMT+2, CEST or Europe/Berlin, or else nothing.
bool take_zone(Cursor& at, Zone& zone);

// Takes a name such as Europe/Berlin, in an area that the tz database has, or else nothing.
bool take_tz_name(Cursor& at, Zone& zone);

// They differ for a time that the clocks show twice, because they were put back.
struct Offsets {
  int earlier = 0;
  int later = 0;
};

// In a zone of the tz database, when its clocks show `local` seconds since 1970.
std::optional<Offsets> offsets_in(std::string_view name, std::int64_t local);

}  // namespace rowsort::values

// weekday: English names, Monday first.
#include "keys/types/calendar_names.h"

namespace rowsort::keys {

const Type& weekday_type() {
  static const PlainType kType({.name = "weekday",
                                .a_value = "a weekday",
                                .values = "weekdays",
                                .openings = {&kWeekdayOpening, 1}},
                               write_named<weekday_named>);
  return kType;
}

}  // namespace rowsort::keys

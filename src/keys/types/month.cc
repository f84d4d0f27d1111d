// month: English names, January first.
#include "keys/types/calendar_names.h"

namespace rowsort::keys {

const Type& month_type() {
  static const PlainType kType(
      {.name = "month", .a_value = "a month", .values = "months", .openings = {&kMonthOpening, 1}},
      write_named<month_named>);
  return kType;
}

}  // namespace rowsort::keys

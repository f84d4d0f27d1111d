#pragma once

#include "keys/type.h"
#include "keys/types/stamp.h"

namespace rowsort::keys {

// The readings under which a cell is a date.
struct DateFit {
  bool day_first = false;
  bool month_first = false;
  bool swappable = false;  // both, and as different days
};

// Parses a cell, and adds it to the counts from which day first or month first is settled.
DateFit count_date(Cell& cell, Stamp& stamp);

std::unique_ptr<Parser> make_date_parser(bool day_first);
std::unique_ptr<Parser> make_date_format_parser(std::string_view format);

}  // namespace rowsort::keys

// English names of months and weekdays, whole or cut to three letters, in any case.
#pragma once

#include <string_view>

#include "keys/opening.h"
#include "keys/sortable.h"
#include "keys/type.h"

namespace rowsort::keys {

// From 1 for January, or 0 if the word is none.
unsigned month_named(std::string_view word);

// From 1 for Monday, or 0 if the word is none.
unsigned weekday_named(std::string_view word);

// The whole of a type whose values are such names.
template <unsigned (*Named)(std::string_view)>
bool write_named(Cell& cell, io::Bytes& out) {
  const unsigned number = Named(cell.text);
  append_count(out, number);
  return number != 0;
}

inline constexpr Opening kMonthOpening = {"jfmasond", "aepuco", "nbrylgptvc"};
inline constexpr Opening kWeekdayOpening = {"mtwfs", "ouehra", "neduit"};

}  // namespace rowsort::keys

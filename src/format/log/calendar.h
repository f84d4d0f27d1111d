// Gives stamps the year that they lack, and reads dates such as 05/03/24 in the right order.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/fields.h"
#include "format/log/stamps.h"

namespace rowsort::format {

// Of a date that is three numbers, of which the first is no year of four digits.
enum class DateOrder : std::uint8_t {
  kYearFirst,
  kDayFirst,
  kMonthFirst,
  kYearLast,  // the key's type is left to tell day from month
  kUnknown,
};

// One input's.
struct Calendar {
  std::array<std::uint16_t, 12> years{};  // by month; 0 for one that was not foreseen
  // The years are made up, so they cannot stand beside real ones.
  bool has_own_years = false;
  DateOrder order = DateOrder::kUnknown;
  bool is_order_proved = false;  // the input's own dates allow no other

  // Makes the stamp kDated or kYearLast. Fails if the stamps that were counted do not show how.
  bool place(LogStamp& stamp) const;

  bool operator==(const Calendar&) const = default;
  ROWSORT_FIELDS(years, has_own_years, order, is_order_proved)
};

// What the dates of one input show, or a sample of them in the input's order.
struct DateCensus {
  using Numbers = std::array<std::uint16_t, 3>;

  void add(const LogStamp& stamp);

  StampForms forms = 0;
  // The two lists ascend. Inputs may be thousands, so long ones are thinned out.
  std::vector<int> days;  // in months of 31, from the year 0

  std::vector<Numbers> numeric;  // as they are written
  unsigned orders = 0b111;       // a bit for each DateOrder under which those are all dates
  char mark = 0;

  // Of the stamps with no year. The sets have a bit for each month.
  unsigned months = 0;
  unsigned entered = 0;  // from another month
  unsigned left = 0;
  int direction = 0;  // the steps to a later month, less those to an earlier one
  int last_month = -1;

  bool operator==(const DateCensus&) const = default;
  ROWSORT_FIELDS(forms, days, numeric, orders, mark, months, entered, left, direction, last_month)
};

// One for each input. `bounds` are the window's, which give the year if nothing else does. It adds
// a sentence to `doubts` for each choice that could as well have gone the other way.
std::vector<Calendar> make_calendars(std::span<const DateCensus* const> inputs,
                                     std::span<const values::Stamp> bounds,
                                     std::vector<std::string>& doubts);

}  // namespace rowsort::format

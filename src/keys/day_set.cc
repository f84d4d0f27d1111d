#include "keys/day_set.h"

#include <algorithm>

namespace rowsort::keys {

DaySet::Year& DaySet::year_numbered(int number) {
  const auto at = std::partition_point(years_.begin(), years_.end(),
                                       [&](const Year& year) { return year.number < number; });
  if (at != years_.end() && at->number == number) return *at;
  return *years_.insert(at, Year{.number = number});
}

void DaySet::insert(int year, unsigned month, unsigned day, bool swappable) {
  Year& days = year_numbered(year);
  if (swappable) {
    days.swappable[month - 1] |= 1U << day;
  } else {
    days.fixed[month - 1] |= 1U << day;
  }
}

void DaySet::add(const DaySet& other) {
  for (const Year& theirs : other.years_) {
    Year& ours = year_numbered(theirs.number);
    for (std::size_t month = 0; month < ours.fixed.size(); ++month) {
      ours.fixed[month] |= theirs.fixed[month];
      ours.swappable[month] |= theirs.swappable[month];
    }
  }
}

// Visits the days in day-first order, and checks that their month-first readings rise too.
bool DaySet::Year::order_depends_on_reading() const {
  unsigned previous = 0;
  for (unsigned month = 1; month <= 12; ++month) {
    for (unsigned day = 1; day <= 31; ++day) {
      const bool stays = (fixed[month - 1] >> day & 1U) != 0;
      const bool swaps = (unsigned{swappable[month - 1]} >> day & 1U) != 0;
      if (!stays && !swaps) continue;
      if (stays && swaps) return true;  // they tie under one reading only
      const unsigned month_first = swaps ? day * 32 + month : month * 32 + day;
      if (month_first <= previous) return true;
      previous = month_first;
    }
  }
  return false;
}

// Swapping day and month never moves a day out of its year.
bool DaySet::order_depends_on_reading() const {
  return std::any_of(years_.begin(), years_.end(),
                     [](const Year& year) { return year.order_depends_on_reading(); });
}

}  // namespace rowsort::keys

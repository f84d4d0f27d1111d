#include "format/log/calendar.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <utility>

namespace rowsort::format {
namespace {

using ShortDate = std::array<unsigned, 3>;

using values::full_year;

int month_number(unsigned year, unsigned month) { return static_cast<int>(12 * year + month - 1); }

int months_to_nearest(const std::set<int>& months, int month) {
  const auto above = months.lower_bound(month);
  const int up = above == months.end() ? INT_MAX : *above - month;
  return above == months.begin() ? up : std::min(up, month - *std::prev(above));
}

// Roughly how many days the dates span, with the way to the nearest of `dated`, if `order` gives
// the places of the year, the month and the day. INT_MAX if some are then no dates.
int span_of(const std::set<ShortDate>& dates, std::array<int, 3> order,
            const std::set<int>& dated) {
  int least = INT_MAX;
  int most = 0;
  int apart = dated.empty() ? 0 : INT_MAX;
  for (const ShortDate& date : dates) {
    if (date[order[1]] - 1 >= 12 || date[order[2]] - 1 >= 31) return INT_MAX;
    const int month = month_number(full_year(date[order[0]]), date[order[1]]);
    least = std::min(least, 31 * month + static_cast<int>(date[order[2]]));
    most = std::max(most, 31 * month + static_cast<int>(date[order[2]]));
    apart = std::min(apart, months_to_nearest(dated, month));
  }
  return most - least + 31 * apart;
}

// Either number may be the month.
void add_year_last(unsigned first, unsigned second, unsigned year, std::set<int>& dated) {
  for (const unsigned month : {first, second}) {
    if (month - 1 < 12) dated.insert(month_number(year, month));
  }
}

}  // namespace

bool Calendar::place(LogStamp& stamp) const {
  if (stamp.form == StampForm::kNoYear) {
    stamp.form = StampForm::kDated;
    stamp.year = years[stamp.month - 1];
    return stamp.year != 0;
  }
  if (stamp.form == StampForm::kShortYear) {
    if (!short_year_is_first) return false;
    stamp.form = *short_year_is_first ? StampForm::kDated : StampForm::kYearLast;
    if (*short_year_is_first) {
      stamp.day = std::exchange(stamp.year, full_year(stamp.day)) % 100;
      stamp.mark = 0;
    }
  }
  return !has_own_years || (bit_of(stamp.form) & kDaylessForms) != 0;
}

void StampCensus::add(const LogStamp& stamp) {
  forms_ |= bit_of(stamp.form);
  if (stamp.form == StampForm::kNoYear) {
    const auto month = static_cast<int>(stamp.month);
    has_month_[month - 1] = true;
    if (last_month_ != 0 && last_month_ != month) follows_month_[month - 1] = true;
    last_month_ = month;
  } else if (stamp.form == StampForm::kShortYear) {
    short_dates_.insert({stamp.day, stamp.month, stamp.year % 100});
  } else if (stamp.form == StampForm::kYearLast) {
    add_year_last(stamp.day, stamp.month, stamp.year, dated_);
  } else if ((bit_of(stamp.form) & kDaylessForms) == 0) {
    dated_.insert(month_number(stamp.year, stamp.month));
  }
}

bool StampCensus::has_short_year_first(std::vector<std::string>& doubts) const {
  const int first = span_of(short_dates_, {0, 1, 2}, dated_);
  const int last =
      std::min(span_of(short_dates_, {2, 1, 0}, dated_), span_of(short_dates_, {2, 0, 1}, dated_));
  if (std::min(first, last) > std::max(first, last) / 3 && std::min(first, last) != INT_MAX) {
    doubts.push_back(
        std::string("the dates have years of two digits, which are taken to come ") +
        (first <= last ? "first" : "last") +
        ". To say how they are written, use --pattern and a key such as 1:date(%y/%m/%d %T).");
  }
  return first <= last;
}

// From 0. The months span the least time if they start after the longest gap.
int StampCensus::first_month(std::vector<std::string>& doubts) const {
  std::vector<int> best;
  int longest = 0;
  for (int month = 0; month < 12; ++month) {
    if (!has_month_[month]) continue;
    int gap = 1;
    while (!has_month_[(month + 12 - gap) % 12]) ++gap;
    if (gap > longest) best.clear();
    if (gap >= longest) best.push_back(month);
    longest = std::max(longest, gap);
  }
  if (best.size() == 1) return best[0];
  // A log that runs forward never steps into its first month.
  const auto is_start = [&](int month) { return !follows_month_[month]; };
  if (std::ranges::count_if(best, is_start) == 1) return *std::ranges::find_if(best, is_start);
  doubts.push_back(
      fmt::format("the stamps have no year, and their months do not show which comes first. Month "
                  "{} is taken for it. If the log spans more than a year, sort it in parts.",
                  best[0] + 1));
  return best[0];
}

void StampCensus::place_months(const Months& dated, Calendar& calendar) const {
  const int first = first_month(calendar.doubts);
  int span = 12;
  while (!has_month_[(first + span - 1) % 12]) --span;

  // With nothing to go by, February falls in a leap year.
  int start = month_number(first <= 1 ? 2000 : 1999, first + 1);
  int nearest = INT_MAX;
  int rivals = 0;
  for (int year = dated.empty() ? 0 : std::max(*dated.begin() / 12 - 1, 2);
       !dated.empty() && year <= std::min(*dated.rbegin() / 12 + 1, 9998); ++year) {
    int apart = INT_MAX;
    for (int month = first; month < first + span; ++month) {
      if (has_month_[month % 12])
        apart = std::min(apart, months_to_nearest(dated, 12 * year + month));
    }
    if (apart > nearest) continue;
    rivals = apart == nearest ? rivals + 1 : 0;
    nearest = apart;
    start = 12 * year + first;
  }
  if (rivals > 0) {
    calendar.doubts.push_back(
        fmt::format("some stamps have no year, and the others fit more than one. They are taken to "
                    "start in {}. Sort them with logs of their own year alone.",
                    start / 12));
  }

  // Months that keep the span within half a year would change nothing, so they are foreseen too.
  const int before = span <= 5 ? 1 : 0;
  for (int month = start - before; month < start + std::max(span, 6 - before); ++month) {
    if (span <= 6 || has_month_[month % 12]) {
      calendar.years[month % 12] = static_cast<std::uint16_t>(month / 12);
    }
  }
  calendar.has_own_years = dated.empty();
}

Calendar StampCensus::calendar(bool is_insisted) const {
  Calendar calendar;
  Months dated = dated_;
  if (!short_dates_.empty()) calendar.short_year_is_first = has_short_year_first(calendar.doubts);
  for (const ShortDate& date : short_dates_) {
    if (*calendar.short_year_is_first) {
      dated.insert(month_number(full_year(date[0]), date[1]));
    } else {
      add_year_last(date[0], date[1], full_year(date[2]), dated);
    }
  }
  if ((forms_ & bit_of(StampForm::kNoYear)) != 0) place_months(dated, calendar);

  const StampForms dayless = forms_ & kDaylessForms;
  if (dayless != 0 && (forms_ & (forms_ - 1)) != 0) {
    calendar.doubts.emplace_back(
        "some stamps have no date, so their entries sort before the others. Sort them apart.");
  } else if (dayless == bit_of(StampForm::kClock) && !is_insisted) {
    calendar.doubts.emplace_back(
        "the stamps have no date, so all are taken for one day. Use --format log to confirm.");
  }
  return calendar;
}

}  // namespace rowsort::format

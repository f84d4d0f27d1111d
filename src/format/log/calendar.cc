#include "format/log/calendar.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <optional>
#include <set>
#include <utility>

namespace rowsort::format {
namespace {

using Numbers = DateCensus::Numbers;
using Days = std::set<int>;

constexpr std::array kOrders = {DateOrder::kYearFirst, DateOrder::kDayFirst,
                                DateOrder::kMonthFirst};

constexpr unsigned bit_of(DateOrder order) { return 1U << static_cast<unsigned>(order); }

int month_number(unsigned year, unsigned month) { return static_cast<int>(12 * year + month - 1); }

int day_number(unsigned year, unsigned month, unsigned day) {
  return 31 * month_number(year, month) + static_cast<int>(day - 1);
}

std::optional<int> day_under(DateOrder order, Numbers date) {
  if (order == DateOrder::kYearFirst) std::swap(date[0], date[2]);
  if (order == DateOrder::kMonthFirst) std::swap(date[0], date[1]);
  const auto [day, month, year] = date;
  if (day - 1U >= 31 || month - 1U >= 12) return std::nullopt;
  return day_number(year < 100 ? values::full_year(year) : year, month, day);
}

Numbers numbers_of(const LogStamp& stamp) {
  const unsigned last = stamp.form == StampForm::kShortYear ? stamp.year % 100 : stamp.year;
  return {static_cast<std::uint16_t>(stamp.day), static_cast<std::uint16_t>(stamp.month),
          static_cast<std::uint16_t>(last)};
}

// Those under which it is a date.
unsigned orders_of(const Numbers& date) {
  unsigned orders = 0;
  for (const DateOrder order : kOrders) orders |= day_under(order, date) ? bit_of(order) : 0;
  return orders;
}

// A full list loses every second item, but neither of its ends.
template <class Item>
void add_thinly(const Item& item, std::vector<Item>& list) {
  constexpr std::size_t kMaxItems = 127;
  if (std::ranges::binary_search(list, item)) return;
  if (list.size() == kMaxItems) {
    for (std::size_t i = 1; 2 * i < kMaxItems; ++i) list[i] = list[2 * i];
    list.resize(kMaxItems / 2 + 1);
  }
  list.insert(std::ranges::upper_bound(list, item), item);
}

int distance_to_nearest(const std::set<int>& all, int one) {
  const auto above = all.lower_bound(one);
  const int up = above == all.end() ? INT_MAX : *above - one;
  return above == all.begin() ? up : std::min(up, one - *std::prev(above));
}

// Roughly how many days the dates span, with the way to the nearest of `dated`. INT_MAX if some are
// then no dates.
int span_of(std::span<const Numbers> dates, DateOrder order, const Days& dated) {
  int least = INT_MAX;
  int most = 0;
  int apart = dated.empty() ? 0 : INT_MAX;
  for (const Numbers& date : dates) {
    const std::optional<int> day = day_under(order, date);
    if (!day) return INT_MAX;
    least = std::min(least, *day);
    most = std::max(most, *day);
    apart = std::min(apart, distance_to_nearest(dated, *day));
  }
  return most - least + apart;
}

void add_days(const DateCensus& input, DateOrder order, Days& dated) {
  for (const Numbers& date : input.numeric) {
    for (const DateOrder each : kOrders) {
      const bool is_meant =
          order == DateOrder::kYearLast ? each != DateOrder::kYearFirst : each == order;
      if (const auto day = day_under(each, date); day && is_meant) dated.insert(*day);
    }
  }
}

DateOrder proved_order(const DateCensus& input) {
  unsigned orders = input.orders;
  if (input.mark == '.' && (orders & bit_of(DateOrder::kDayFirst)) != 0)
    orders &= ~bit_of(DateOrder::kMonthFirst);
  return input.numeric.empty() || !std::has_single_bit(orders)
             ? DateOrder::kUnknown
             : kOrders.at(std::countr_zero(orders));
}

// That of the inputs that are written alike, unless it leads far away. Or else the one that is much
// the nearest to the other inputs' days.
DateOrder likely_order(const DateCensus& input, unsigned orders_of_kin, const Days& dated) {
  constexpr int kFar = 62;
  if (dated.empty()) return DateOrder::kUnknown;
  std::vector<std::pair<int, DateOrder>> spans;
  for (const DateOrder order : kOrders) {
    const bool is_possible = (input.orders & bit_of(order)) != 0;
    spans.emplace_back(is_possible ? span_of(input.numeric, order, dated) : INT_MAX, order);
  }
  std::ranges::sort(spans);
  const bool is_clear = spans[0].first < spans[1].first / 3 - 1;
  for (const auto& [span, order] : spans) {
    if (orders_of_kin != bit_of(order) || span == INT_MAX) continue;
    return is_clear && span - spans[0].first > kFar ? DateOrder::kUnknown : order;
  }
  return is_clear ? spans[0].second : DateOrder::kUnknown;
}

// For the inputs that are left, together.
DateOrder place_of_short_year(std::span<const Numbers> dates, const Days& dated,
                              std::vector<std::string>& doubts) {
  const int first = span_of(dates, DateOrder::kYearFirst, dated);
  const int last = std::min(span_of(dates, DateOrder::kDayFirst, dated),
                            span_of(dates, DateOrder::kMonthFirst, dated));
  if (std::min(first, last) > std::max(first, last) / 3 && std::min(first, last) != INT_MAX) {
    doubts.push_back(
        std::string("the dates have years of two digits, which are taken to come ") +
        (first <= last ? "first" : "last") +
        ". To say how they are written, use --pattern and a key such as 1:date(%y/%m/%d %T).");
  }
  return first <= last ? DateOrder::kYearFirst : DateOrder::kYearLast;
}

// Also adds the inputs' days to `dated`.
void choose_orders(std::span<const DateCensus* const> inputs, const Days& bounds, Days& dated,
                   std::span<Calendar> calendars, std::vector<std::string>& doubts) {
  const auto is_short = [&](std::size_t i) {
    return (inputs[i]->forms & bit_of(StampForm::kShortYear)) != 0;
  };
  const auto kind_of = [&](std::size_t i) {
    return 2 * static_cast<std::uint8_t>(inputs[i]->mark) + (is_short(i) ? 1 : 0);
  };
  std::array<unsigned, 512> orders_by_kind{};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    calendars[i].order = proved_order(*inputs[i]);
    calendars[i].is_order_proved = calendars[i].order != DateOrder::kUnknown;
    if (calendars[i].is_order_proved) orders_by_kind.at(kind_of(i)) |= bit_of(calendars[i].order);
    add_days(*inputs[i], calendars[i].order, dated);
  }
  std::set<Numbers> short_dates;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (calendars[i].is_order_proved || inputs[i]->numeric.empty()) continue;
    calendars[i].order = likely_order(*inputs[i], orders_by_kind.at(kind_of(i)), dated);
    if (calendars[i].order == DateOrder::kUnknown && is_short(i))
      short_dates.insert(inputs[i]->numeric.begin(), inputs[i]->numeric.end());
  }
  const DateOrder of_short =
      short_dates.empty() ? DateOrder::kUnknown
                          : place_of_short_year(std::vector(short_dates.begin(), short_dates.end()),
                                                dated.empty() ? bounds : dated, doubts);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (calendars[i].order == DateOrder::kUnknown && !inputs[i]->numeric.empty())
      calendars[i].order = (inputs[i]->orders & bit_of(DateOrder::kYearFirst)) != 0
                               ? of_short
                               : DateOrder::kYearLast;
    add_days(*inputs[i], calendars[i].order, dated);
  }
}

std::set<int> months_of(const auto& days) {
  std::set<int> months;
  for (const int day : days) months.insert(day / 31);
  return months;
}

// The months of stamps that have no year.
struct YearlessMonths {
  unsigned present = 0;
  unsigned entered = 0;  // as time runs forward

  [[nodiscard]] bool has(int month) const { return (present >> (month % 12) & 1) != 0; }
  [[nodiscard]] YearlessMonths with(const DateCensus& input) const {
    return {present | input.months, entered | (input.direction < 0 ? input.left : input.entered)};
  }

  // From 0. The months span the least time if they start after the longest gap.
  int first(std::vector<std::string>& doubts) const {
    std::vector<int> best;
    int longest = 0;
    for (int month = 0; month < 12; ++month) {
      if (!has(month)) continue;
      int gap = 1;
      while (!has(month + 12 - gap)) ++gap;
      if (gap > longest) best.clear();
      if (gap >= longest) best.push_back(month);
      longest = std::max(longest, gap);
    }
    if (best.size() == 1) return best[0];
    const auto is_start = [&](int month) { return (entered >> month & 1) == 0; };
    if (std::ranges::count_if(best, is_start) == 1) return *std::ranges::find_if(best, is_start);
    doubts.push_back(fmt::format(
        "the stamps have no year, and their months do not show which comes first. Month {} is "
        "taken for it. If the log spans more than a year, sort it in parts.",
        best[0] + 1));
    return best[0];
  }

  // `dated` are months, counted from the year 0.
  std::array<std::uint16_t, 12> years(const std::set<int>& dated,
                                      std::vector<std::string>& doubts) const {
    const int from = first(doubts);
    int span = 12;
    while (!has(from + span - 1)) --span;

    // With nothing to go by, February falls in a leap year.
    int start = month_number(from <= 1 ? 2024 : 2023, from + 1);
    int nearest = INT_MAX;
    int rivals = 0;
    for (int year = dated.empty() ? 0 : std::max(*dated.begin() / 12 - 1, 2);
         !dated.empty() && year <= std::min(*dated.rbegin() / 12 + 1, 9998); ++year) {
      int apart = INT_MAX;
      for (int month = from; month < from + span; ++month) {
        if (has(month)) apart = std::min(apart, distance_to_nearest(dated, 12 * year + month));
      }
      if (apart > nearest) continue;
      rivals = apart == nearest ? rivals + 1 : 0;
      nearest = apart;
      start = 12 * year + from;
    }
    if (rivals > 0) {
      doubts.push_back(fmt::format(
          "some stamps have no year, and the others fit more than one. They are taken to start in "
          "{}. Sort them with logs of their own year alone.",
          start / 12));
    }

    // Months that keep the span within half a year would change nothing, so they are foreseen too.
    std::array<std::uint16_t, 12> all{};
    const int before = span <= 5 ? 1 : 0;
    for (int month = start - before; month < start + std::max(span, 6 - before); ++month) {
      if (span <= 6 || has(month)) all.at(month % 12) = static_cast<std::uint16_t>(month / 12);
    }
    return all;
  }
};

}  // namespace

bool Calendar::place(LogStamp& stamp) const {
  if (stamp.form == StampForm::kNoYear) {
    stamp.form = StampForm::kDated;
    stamp.year = years[stamp.month - 1];
    return stamp.year != 0;
  }
  if (stamp.mark == 0) return !has_own_years || stamp.is_among(kDaylessForms);
  const bool is_short = stamp.form == StampForm::kShortYear;
  const bool is_date = orders_of(numbers_of(stamp)) != 0;
  stamp.form = StampForm::kYearLast;
  if (!is_date) return true;  // it is a misfit
  if (has_own_years || (is_short && order == DateOrder::kUnknown)) return false;
  if (order == DateOrder::kYearFirst && is_short) {
    stamp.day = std::exchange(stamp.year, values::full_year(stamp.day)) % 100;
  } else if (order == DateOrder::kMonthFirst) {
    std::swap(stamp.day, stamp.month);
  } else if (order != DateOrder::kDayFirst) {
    return true;
  }
  stamp.form = StampForm::kDated;
  stamp.mark = 0;
  return stamp.month - 1 < 12 && stamp.day - 1 < 31;
}

void DateCensus::add(const LogStamp& stamp) {
  forms |= bit_of(stamp.form);
  if (stamp.form == StampForm::kNoYear) {
    const int month = static_cast<int>(stamp.month) - 1;
    const int before = std::exchange(last_month, month);
    months |= 1U << month;
    if (before < 0 || before == month) return;
    entered |= 1U << month;
    left |= 1U << before;
    const int ahead = (month - before + 12) % 12;
    direction += int{ahead < 6} - int{ahead > 6};
  } else if (stamp.mark != 0) {
    const unsigned own = orders_of(numbers_of(stamp));
    if (own == 0) return;
    orders &= own;
    add_thinly(numbers_of(stamp), numeric);
    mark = stamp.mark;
  } else if (!stamp.is_among(kDaylessForms)) {
    add_thinly(day_number(stamp.year, stamp.month, stamp.day), days);
  }
}

std::vector<Calendar> make_calendars(std::span<const DateCensus* const> inputs,
                                     std::span<const values::Stamp> bounds,
                                     std::vector<std::string>& doubts) {
  Days of_bounds;
  YearlessMonths in_bounds;
  for (const values::Stamp& bound : bounds) {
    if (bound.has_year) of_bounds.insert(day_number(bound.year, bound.month, bound.day));
    if (!bound.has_year) in_bounds.present |= 1U << (bound.month - 1);
  }
  Days dated;
  YearlessMonths yearless = in_bounds;
  for (const DateCensus* input : inputs) {
    dated.insert(input->days.begin(), input->days.end());
    if (input->days.empty()) yearless = yearless.with(*input);
  }
  std::vector<Calendar> calendars(inputs.size());
  choose_orders(inputs, of_bounds, dated, calendars, doubts);

  const std::set<int> months = months_of(dated.empty() ? of_bounds : dated);
  const auto is_in_log = [&](int month) { return yearless.has(month); };
  const auto years = yearless.present == 0 ? Calendar().years : yearless.years(months, doubts);
  if (yearless.present != 0 && dated.empty() && !months.empty() &&
      std::ranges::none_of(months, is_in_log)) {
    doubts.emplace_back(
        "the stamps have no year, and none is in a month of --since or --until, so they are put "
        "in the nearest. Leave out the year there, or give a time that the log has.");
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const DateCensus& input = *inputs[i];
    const bool shows_year = input.months != 0 && !input.days.empty();
    calendars[i].years =
        shows_year ? in_bounds.with(input).years(months_of(input.days), doubts) : years;
    calendars[i].has_own_years = yearless.present != 0 && months.empty();
  }
  return calendars;
}

}  // namespace rowsort::format

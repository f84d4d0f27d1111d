// Gives stamps the year that they lack, or that they write with two digits.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/fields.h"
#include "format/log/stamps.h"

namespace rowsort::format {

struct Calendar {
  std::array<std::uint16_t, 12> years{};  // by month; 0 for one that was not foreseen
  // The years are made up, so they cannot stand beside real ones.
  bool has_own_years = false;
  std::optional<bool> short_year_is_first;  // nothing if no such stamp was seen
  // A sentence for each choice that could as well have gone the other way.
  std::vector<std::string> doubts;

  // Makes the stamp kDated or kYearLast. Fails if the stamps that were counted do not show how.
  bool place(LogStamp& stamp) const;

  bool operator==(const Calendar&) const = default;
  ROWSORT_FIELDS(years, has_own_years, short_year_is_first, doubts)
};

// What the stamps of all the inputs show, or a sample of them.
class StampCensus {
 public:
  // Call it before each input.
  void start_input() { last_month_ = 0; }
  void add(const LogStamp& stamp);

  // If the user has insisted on a log, stamps that all lack a date bring no doubt.
  [[nodiscard]] Calendar calendar(bool is_insisted) const;

 private:
  using Months = std::set<int>;  // counted from the year 0

  [[nodiscard]] bool has_short_year_first(std::vector<std::string>& doubts) const;
  [[nodiscard]] int first_month(std::vector<std::string>& doubts) const;
  void place_months(const Months& dated, Calendar& calendar) const;

  Months dated_;
  std::set<std::array<unsigned, 3>> short_dates_;
  StampForms forms_ = 0;
  std::array<bool, 12> has_month_{};      // among the stamps with no year
  std::array<bool, 12> follows_month_{};  // an input steps into it from another
  int last_month_ = 0;                    // from 1
};

}  // namespace rowsort::format

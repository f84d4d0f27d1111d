// The parsers of `date`, and what they count.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "keys/types.h"
#include "values/date.h"

namespace rowsort::keys {

// ResolvedType::variant.
struct DateVariant {
  enum : unsigned {
    kWithYears,
    kMonthsAndYears,  // Jan 20 is in 2020
    kNoYears,
  };
};

// The readings under which a cell is a date.
struct DateFit {
  bool day_first = false;
  bool month_first = false;
  bool swappable = false;  // both, and as different days
};

// Parses a cell, and adds it to the counts from which its column is resolved.
DateFit count_date(Cell& cell, values::Stamp& stamp, bool year_first = false);

// By how many the dates that fit only day first outnumber those that fit only month first. Dotted
// dates and others often come from two countries, so they are counted apart.
struct DayFirstLead {
  explicit DayFirstLead(const ColumnStats& stats);
  [[nodiscard]] bool is_tied() const { return dotted == 0 && others == 0; }

  std::int64_t dotted;
  std::int64_t others;
};

inline bool has_format(const TypeSpec& spec) {
  return spec.argument.find('%') != std::string::npos;
}

// For a message about dates that may be day first or month first.
std::string day_order_cure(const ColumnKey& key);

std::unique_ptr<Parser> make_date_parser(const TypeSpec& spec, const ResolvedType& resolved);

}  // namespace rowsort::keys

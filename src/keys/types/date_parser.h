// The parsers of `date`, and what they count.
#pragma once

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

inline bool has_format(const TypeSpec& spec) {
  return spec.argument.find('%') != std::string::npos;
}

// For a message about dates that may be day first or month first.
std::string day_order_cure(const ColumnKey& key);

std::unique_ptr<Parser> make_date_parser(const TypeSpec& spec, const ResolvedType& resolved);

}  // namespace rowsort::keys

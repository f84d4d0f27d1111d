#pragma once

#include <string>

namespace rowsort::keys {

// How a key's cells are read: its type, and what the column as a whole settled. Fields that do not
// apply to the type keep their defaults, so that equal readings compare equal.
struct Reading {
  std::string type = "text";
  char decimal = '.';     // of a number
  std::string unit{};     // that every number has, such as "kg" or "EUR"
  bool day_first = true;  // of a date such as 5/3/2024

  bool operator==(const Reading&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(type, decimal, unit, day_first);
  }
};

}  // namespace rowsort::keys

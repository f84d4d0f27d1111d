#include "values/units.h"

#include <gtest/gtest.h>

#include "values/number.h"

namespace rowsort::values {
namespace {

TEST(Units, OfEveryTableAreKnown) {
  for (const char* unit :
       {"kg", "lb", "s", "hours", "seconds", "GiB", "PB", "bytes", "EUR", "sek"}) {
    EXPECT_TRUE(is_known_unit(unit)) << unit;
  }
  for (const char* word : {"Street", "A", "b", "to", "go", "Rs"})
    EXPECT_FALSE(is_known_unit(word)) << word;
}

TEST(Currencies, TouchTheDigitsOnlyIfNoCodeDoes) {
  const auto is_number = [](std::string_view text) {
    WrittenNumber number;
    return parse_number(text, number);
  };
  for (const char* text : {"USD5", "ETH 5", "Rs5", "R 5", "kr5"})
    EXPECT_TRUE(is_number(text)) << text;
  for (const char* text : {"ETH0", "R2", "Usd 5", "KSH5"}) EXPECT_FALSE(is_number(text)) << text;
}

}  // namespace
}  // namespace rowsort::values

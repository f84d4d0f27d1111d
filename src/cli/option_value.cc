#include "cli/option_value.h"

#include <charconv>
#include <cmath>
#include <optional>

#include "base/fail.h"
#include "base/text.h"

namespace rowsort::cli {
namespace {

// The power of two that a unit stands for.
std::optional<int> unit_exponent(std::string_view unit) {
  if (unit.empty() || equal_without_case(unit, "b")) return 0;
  const std::size_t prefix = std::string_view("kmgtp").find(to_lower(unit.front()));
  const std::string_view rest = unit.substr(1);
  const bool ends_well =
      rest.empty() || equal_without_case(rest, "b") || equal_without_case(rest, "ib");
  if (prefix == std::string_view::npos || !ends_well) return std::nullopt;
  return 10 * (static_cast<int>(prefix) + 1);
}

}  // namespace

std::uint64_t OptionValue::count(std::uint64_t least, std::uint64_t most) const {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::result_out_of_range || number > most) {
    fail(kUsage, "--{} {}: the most is {}.", option, in_quotes(text), with_commas(most));
  }
  if (error != std::errc() || end != text.data() + text.size() || number < least) {
    fail(kUsage, "--{} {}: give a whole number, {} or more.", option, in_quotes(text), least);
  }
  return number;
}

std::uint64_t OptionValue::size() const {
  const char* end = text.data() + text.size();
  double number = 0;
  const char* unit = std::from_chars(text.data(), end, number, std::chars_format::fixed).ptr;
  const std::optional<int> exponent = unit_exponent(trim({unit, end}));
  const double bytes = exponent ? std::ldexp(number, *exponent) : 0;
  if (std::isnan(bytes) || bytes < 1 || bytes >= 0x1p63) {
    fail(kUsage, "--{} {}: give a size such as 512M or 4G; the least is 32M.", option,
         in_quotes(text));
  }
  return static_cast<std::uint64_t>(bytes);
}

}  // namespace rowsort::cli

#include "format/lines/line_values.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "base/text.h"
#include "format/text/printed.h"

namespace rowsort::format {
namespace {

// What follows the comma of a line such as 3,14; or nothing.
std::string_view second_integer(std::string_view line) {
  const std::size_t comma = line.find(',');
  const std::size_t sign = line.starts_with('-') ? 1 : 0;
  if (comma == std::string_view::npos || !is_digits(line.substr(sign, comma - sign))) return {};
  return is_digits(line.substr(comma + 1)) ? line.substr(comma + 1) : std::string_view();
}

bool are_pairs_of_integers(const FirstRows& lines) {
  const auto is_pair = [](std::string_view line) { return !second_integer(line).empty(); };
  const auto has_thousands = [](std::string_view line) {
    return second_integer(line).size() == 3 && line.size() <= 8;
  };
  const auto below = lines.lines_below();
  const std::string& first = lines.text();
  const bool is_header =
      !below.empty() && std::ranges::count(first, ',') == 1 && lines.fit(0).kind == Fit::kMisfit;
  return (is_header || is_pair(first)) && std::ranges::all_of(below, is_pair) &&
         !(has_thousands(first) && std::ranges::all_of(below, has_thousands));
}

}  // namespace

bool start_with_counts(const FirstRows& lines) {
  return std::ranges::any_of(lines.lines_below(), [](std::string_view line) {
    return line.find('\t') != std::string_view::npos ||
           (line.starts_with("  ") && is_digits(first_word(line)) &&
            first_word(line) != trim(line));
  });
}

bool are_numbered_in_brackets(const FirstRows& lines) {
  const auto is_numbered = [](std::string_view line) {
    const std::string_view word = first_word(line);
    return word.starts_with('(') && word.ends_with(')') &&
           is_digits(word.substr(1, word.size() - 2));
  };
  return is_numbered(lines.text()) && std::ranges::all_of(lines.lines_below(), is_numbered);
}

bool are_single_values(const FirstRows& lines) {
  if (start_with_counts(lines)) return false;
  const Fit fit = lines.fit(0);
  const auto below = lines.lines_below();
  if (fit.kind == Fit::kUntyped) return false;
  const auto has_words = [](std::string_view line) { return first_word(line) != trim(line); };
  const bool has_misfits =
      fit.misfits_below > 0 || (fit.kind == Fit::kMisfit && lines.lone_misfits() == 0);
  return !are_pairs_of_integers(lines) &&
         !(fit.is_number && has_misfits && std::ranges::any_of(below, has_words));
}

std::size_t end_of_words(std::string_view line, std::size_t count) {
  std::size_t at = 0;
  for (; count > 0; --count) {
    while (at < line.size() && is_blank(line[at])) ++at;
    while (at < line.size() && !is_blank(line[at])) ++at;
  }
  return at;
}

std::size_t count_leading_words(const FirstRows& lines, const Hints& hints) {
  constexpr std::size_t kLongestValue = 5;
  const auto below = lines.lines_below();
  if (!hints.fit || below.empty() || start_with_counts(lines)) return 0;
  const std::string first = without_escape_codes(lines.text());
  for (std::size_t count = kLongestValue; count > 1; --count) {
    const auto start = [count](std::string_view line) {
      return std::string(trim(line.substr(0, end_of_words(line, count))));
    };
    if (end_of_words(first, count) == end_of_words(first, count - 1) ||
        std::ranges::none_of(start(first), is_digit)) {
      continue;
    }
    std::vector<std::string> column(below.size());
    std::ranges::transform(below, column.begin(), start);
    const Fit fit = hints.fit(column, start(first));
    if (fit.kind == Fit::kValue && fit.misfits_below == 0 && !fit.is_number) return count;
  }
  return 0;
}

void doubt_decimal_commas(const Extent& input, const Hints& hints, Head& table) {
  if (table.header || table.dialect.delimiter != ',' || table.columns != 2 || hints.needs_columns) {
    return;
  }
  const FirstRows lines(kLines, input.from(table.data_begin), hints);
  if (!are_pairs_of_integers(lines)) return;
  std::vector<std::string_view> all(lines.lines_below().begin(), lines.lines_below().end());
  all.emplace_back(lines.text());
  std::multimap<std::string_view, std::string_view> seen;
  for (const std::string_view line : all) {
    const std::string_view whole = line.substr(0, line.find(','));
    const std::string_view part = second_integer(line);
    const auto [begin, end] = seen.equal_range(whole);
    const bool differs = std::any_of(begin, end, [&](const auto& other) {
      const bool is_less =
          std::pair(part.size(), part) < std::pair(other.second.size(), other.second);
      return part != other.second && is_less != ((part < other.second) != whole.starts_with('-'));
    });
    if (differs) {
      return table.doubts.push_back(
          {table.data_begin,
           "its lines are read as two whole numbers, but may each be one with a decimal comma. Use "
           "-d none if they are, or -d , to confirm."});
    }
    seen.emplace(whole, part);
  }
}

}  // namespace rowsort::format

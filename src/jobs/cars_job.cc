// The `cars` job: lines of three words, and then two columns and a direction.
#include <algorithm>
#include <array>

#include "base/suggestion.h"
#include "base/text.h"
#include "jobs/job_text.h"
#include "keys/syntax/grammar.h"

namespace rowsort::jobs {
namespace {

constexpr std::array<std::string_view, 3> kColumns = {"name", "fuel_efficiency", "engine_size"};

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

bool is_number(std::string_view text) {
  text = without_sign(text);
  std::size_t digits = 0;
  std::size_t points = 0;
  for (const char c : text) {
    if (c == 'e' || c == 'E') break;
    if (!is_digit(c) && c != '.') return false;
    ++(c == '.' ? points : digits);
  }
  const std::string_view exponent = text.substr(digits + points);
  return digits > 0 && points <= 1 &&
         (exponent.empty() || is_digits(without_sign(exponent.substr(1))));
}

bool is_direction(std::string_view word) {
  return equal_without_case(word, "asc") || equal_without_case(word, "desc");
}

// Returns how many cars there were.
std::uint64_t copy_cars(JobText& text) {
  std::vector<std::string_view> words;
  std::string row;
  for (std::uint64_t cars = 0;; text.advance(), ++cars) {
    split_at_blanks(text.line(), words);
    const bool is_car = words.size() == 3 && is_number(words[1]) && is_number(words[2]);
    if (!is_car) {
      const bool starts_keys = text.at_end() || std::ranges::count(kColumns, words[0]) > 0;
      if (cars >= text.count() || starts_keys) return cars;
      text.refuse("a car is a name and two numbers, not " + in_quotes(text.line()));
    }
    row.assign(words[0]).append(1, ' ').append(words[1]).append(1, ' ').append(words[2]);
    text.write(row);
  }
}

Key read_key(const JobText& text, std::string_view word) {
  const auto* const column =
      std::ranges::find_if(kColumns, [&](auto name) { return equal_without_case(name, word); });
  if (column == kColumns.end()) {
    const std::vector<std::string> names(kColumns.begin(), kColumns.end());
    text.refuse("no column " + in_quotes(word) + suggestion(word, names));
  }
  return {.column = std::string(*column), .type = column == kColumns.begin() ? "bytes" : "number"};
}

std::vector<Key> read_keys(JobText& text) {
  const std::string shape = "the cars are followed by two columns, and then asc or desc";
  std::vector<Key> keys;
  std::vector<std::string_view> words;
  bool has_direction = false;
  for (; !text.at_end(); text.advance()) {
    split_at_blanks(text.line(), words);
    for (const std::string_view word : words) {
      if (keys.size() < 2) {
        keys.push_back(read_key(text, word));
        continue;
      }
      if (has_direction || !is_direction(word)) text.refuse(shape + "; not " + in_quotes(word));
      has_direction = true;
      keys[0].descending = keys[1].descending = equal_without_case(word, "desc");
    }
  }
  if (!has_direction) text.refuse(shape + ", but the job has ended");
  return keys;
}

}  // namespace

Translation translate_cars(JobText& text) {
  text.write(fmt::format("{} {} {}", kColumns[0], kColumns[1], kColumns[2]));
  if (const std::uint64_t cars = copy_cars(text); cars != text.count()) {
    text.refuse_count(cars, "car");
  }
  return {.delimiter = ' ', .keys = read_keys(text)};
}

}  // namespace rowsort::jobs

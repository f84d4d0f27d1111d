#include "base/suggestion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.h"

namespace rowsort {
namespace {

constexpr std::size_t kLongestCompared = 64;

// Edits from one to the other, without case, if there are at most `most`; else some larger number.
// Swapping two neighbours is one edit.
std::size_t edits_between(std::string_view a, std::string_view b, std::size_t most) {
  if (std::max(a.size(), b.size()) > kLongestCompared || a.size() > b.size() + most ||
      b.size() > a.size() + most) {
    return most + 1;
  }
  const auto same = [&](std::size_t i, std::size_t j) { return to_lower(a[i]) == to_lower(b[j]); };
  std::array<std::array<std::uint8_t, kLongestCompared + 1>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t i = 0; i < a.size(); ++i) {
    const auto& above = rows[i % 3];
    const auto& two_above = rows[(i + 2) % 3];
    auto& row = rows[(i + 1) % 3];
    row[0] = static_cast<std::uint8_t>(i + 1);
    for (std::size_t j = 0; j < b.size(); ++j) {
      int edits = std::min({above[j] + (same(i, j) ? 0 : 1), above[j + 1] + 1, row[j] + 1});
      if (i > 0 && j > 0 && same(i, j - 1) && same(i - 1, j)) {
        edits = std::min(edits, two_above[j - 1] + 1);
      }
      row[j + 1] = static_cast<std::uint8_t>(edits);
    }
  }
  return rows[a.size() % 3][b.size()];
}

bool contains_without_case(std::string_view text, std::string_view part) {
  return std::search(text.begin(), text.end(), part.begin(), part.end(),
                     [](char a, char b) { return to_lower(a) == to_lower(b); }) != text.end();
}

// Double quotes do not stop a shell from running what some names hold.
std::string offered(std::string_view name) {
  constexpr std::size_t kLongest = 200;
  const bool is_inert = name.find_first_of("$`\\\"!") == std::string_view::npos;
  return is_inert ? in_quotes(name) : shell_word(name.substr(0, kLongest));
}

}  // namespace

std::vector<std::string_view> nearest_names(std::string_view name,
                                            std::span<const std::string> names,
                                            std::size_t edit_limit) {
  constexpr std::size_t kMaxSuggested = 3;
  const std::size_t most_edits = std::min((name.size() + 1) / 3, edit_limit);
  const bool may_be_part = name.size() >= 3 && name.size() <= kLongestCompared;
  std::vector<std::string_view> nearest;
  // A name that merely contains this one ranks after every slip of the finger.
  std::size_t best = most_edits + 1;
  for (const std::string& other : names) {
    // A path is as near as its last field.
    const std::string_view field = std::string_view(other).substr(other.rfind('.') + 1);
    const std::size_t edits =
        equal_without_case(name, field)
            ? 0
            : std::min(edits_between(name, other, most_edits), most_edits + 1);
    if (edits > best) continue;
    if (edits > most_edits && !(may_be_part && contains_without_case(other, name))) continue;
    if (edits < best) nearest.clear();
    best = edits;
    if (nearest.size() < kMaxSuggested && std::count(nearest.begin(), nearest.end(), other) == 0) {
      nearest.emplace_back(other);
    }
  }
  return nearest;
}

std::string suggestion(std::string_view name, std::span<const std::string> names) {
  constexpr std::size_t kMaxListed = 8;
  std::vector<std::string> shown;
  for (const std::string_view near : nearest_names(name, names)) shown.push_back(offered(near));
  if (!shown.empty()) return fmt::format("; did you mean {}?", fmt::join(shown, " or "));
  std::size_t count = 0;
  for (const std::string& each : names) {
    if (!each.empty() && count++ < kMaxListed) shown.push_back(offered(each));
  }
  if (count == 0) return ".";
  const std::size_t more = count - shown.size();
  return fmt::format("; the {} {}{}.", count == 1 ? "only name is" : "names are",
                     fmt::join(shown, ", "),
                     more == 0 ? "" : fmt::format(" and {} more", with_commas(more)));
}

}  // namespace rowsort

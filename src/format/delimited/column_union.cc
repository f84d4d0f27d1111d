#include "format/delimited/column_union.h"

#include <algorithm>
#include <string_view>

#include "base/text.h"

namespace rowsort::format {
namespace {

constexpr std::uint32_t kNoPlace = UINT32_MAX;

// What parts two numbers counts, or 2024-1-11 would be 2024-11-1.
std::string bare_name(std::string_view folded) {
  std::string bare;
  bool is_parted = false;
  for (const char c : folded) {
    if (is_name_filler(c)) {
      is_parted = true;
      continue;
    }
    if (is_parted && is_digit(c) && !bare.empty() && is_digit(bare.back())) bare += '.';
    is_parted = false;
    bare += c;
  }
  return bare;
}

// The punctuation that says what a column holds, as in "price $" and "price %".
std::string signs_in(std::string_view name) {
  std::string signs;
  for (const char c : name) {
    if (std::string_view("$%#+<=>").find(c) != std::string_view::npos) signs += c;
  }
  if (name.starts_with('-') || name.ends_with('-')) signs += '-';
  return signs;
}

// A column's spellings and their indexes, and its names in the heads that are made.
std::uint64_t bytes_for(std::string_view name) { return 640 + 10 * name.size(); }

}  // namespace

std::size_t end_of_names(std::span<const std::string> names) {
  std::size_t end = names.size();
  while (end > 0 && names[end - 1].empty()) --end;
  return end;
}

std::vector<ColumnUnion::Spellings> ColumnUnion::spell(std::span<const std::string> names) const {
  // No UTF-8 has these bytes.
  constexpr char kAfter = '\xFE';
  constexpr char kLast = '\xFF';
  const std::size_t end = end_of_names(names);
  std::vector<Spellings> all(names.size());
  std::string before;  // the last name, or its start
  for (std::size_t column = 0; column < names.size(); ++column) {
    auto& [exact, folded, bare] = all[column];
    if (names[column].empty()) {
      exact = column < end ? kAfter + before : std::string{kLast};
      continue;
    }
    exact = names[column];
    fold_case_(exact, folded);
    bare = bare_name(folded);
    before = (bare.empty() ? folded : bare).substr(0, 64);
  }
  return all;
}

void ColumnUnion::match_exactly(std::span<const Spellings> own,
                                std::vector<std::uint32_t>& places) const {
  std::unordered_map<std::string_view, std::size_t> repeats;
  for (std::size_t column = 0; column < own.size(); ++column) {
    const auto found = indexes_[0].find(own[column][0]);
    if (found == indexes_[0].end()) continue;
    const std::size_t repeat = repeats[own[column][0]]++;
    if (repeat < found->second.size()) places[column] = found->second[repeat];
  }
}

void ColumnUnion::match_loosely(std::span<const std::string> names, std::span<const Spellings> own,
                                std::size_t level, std::vector<std::uint32_t>& places) {
  // Names that are alike on both sides, such as two of "Amount" and two of "AMOUNT", pair in turn.
  struct Kind {
    std::vector<std::uint32_t> columns;
    bool is_one_name = true;
  };
  std::unordered_map<std::string_view, Kind> kinds;
  for (std::uint32_t column = 0; column < own.size(); ++column) {
    if (own[column][level].empty()) continue;
    Kind& kind = kinds[own[column][level]];
    kind.columns.push_back(column);
    kind.is_one_name &= names[column] == names[kind.columns[0]];
  }
  for (const auto& [spelling, kind] : kinds) {
    const auto found = indexes_[level].find(std::string(spelling));
    if (found == indexes_[level].end() || found->second.size() != kind.columns.size()) continue;
    const std::vector<std::uint32_t>& theirs = found->second;
    const std::string signs = signs_in(names[kind.columns[0]]);
    const auto suits = [&](std::uint32_t place) {
      return names_[place] == names_[theirs[0]] &&
             (signs.empty() || signs_[place].empty() || signs == signs_[place]);
    };
    if (!kind.is_one_name || places[kind.columns[0]] != kNoPlace ||
        !std::ranges::all_of(theirs, suits)) {
      continue;
    }
    for (std::size_t i = 0; i < theirs.size(); ++i) {
      places[kind.columns[i]] = theirs[i];
      if (!signs.empty()) signs_[theirs[i]] = signs;
    }
  }
}

std::uint64_t ColumnUnion::bytes_with(std::span<const std::string> names) const {
  std::uint64_t bytes = bytes_;
  for (const std::string& name : names) bytes += bytes_for(name);
  return bytes;
}

ColumnUnion::Match ColumnUnion::add(std::span<const std::string> names, std::size_t filled) {
  std::vector<Spellings> own = spell(names);
  Match match{std::vector(names.size(), kNoPlace)};
  std::vector<std::uint32_t>& places = match.places;
  match_exactly(own, places);
  for (const std::size_t level : {1, 2}) match_loosely(names, own, level, places);

  const std::size_t end = names_.empty() ? names.size() : filled;
  for (std::size_t column = 0; column < end; ++column) {
    if (places[column] != kNoPlace) {
      match.shares_a_name |= !names[column].empty();
      if (signs_in(names[column]) != signs_in(names_[places[column]])) match.doubtful = column;
      continue;
    }
    places[column] = static_cast<std::uint32_t>(names_.size());
    names_.push_back(names[column]);
    bytes_ += bytes_for(names[column]);
    signs_.push_back(signs_in(names[column]));
    for (std::size_t level = 0; level < indexes_.size(); ++level) {
      indexes_[level][std::move(own[column][level])].push_back(places[column]);
    }
  }
  places.erase(std::ranges::find(places, kNoPlace), places.end());
  return match;
}

}  // namespace rowsort::format

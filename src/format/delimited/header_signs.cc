#include "format/delimited/header_signs.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/text.h"
#include "format/delimited/header.h"
#include "format/text/colours.h"

namespace rowsort::format {
namespace {

bool is_small(char c) { return c >= 'a' && c <= 'z'; }

bool is_given(const FirstRow& row) { return row.hints.header_rows.has_value(); }

// Digits name a column only in a table that is not so wide.
bool is_named_by_key(const FirstRow& row) {
  const auto cells = row.rows.cells();
  return row.hints.names > 0 ||
         (row.hints.last_position >= 1000 && row.hints.last_position > cells.size() &&
          std::ranges::count(cells, std::to_string(row.hints.last_position)) > 0 &&
          !row.rows.is_data());
}

bool is_underlined(const FirstRow& row) {
  return !row.rows.lines_below().empty() && is_rule(row.dialect, row.rows.lines_below()[0]);
}

// Among words, one may misfit by chance, as a year does among the times of ls -l.
bool misfits_alone(const FirstRow& row) {
  const FirstRows& rows = row.rows;
  if (rows.lone_misfits() == 0 || rows.starts_as_data()) return false;
  if (!row.dialect.splits_at_blanks || rows.has_labels()) return true;
  const auto numbered = static_cast<std::size_t>(std::ranges::count_if(
      rows.cells(), [](const std::string& word) { return is_digit(word[0]); }));
  return rows.lone_misfits() > 2 * (numbered + (rows.has_like_cell() ? 1 : 0));
}

bool is_word_edge(std::string_view line, std::size_t at) {
  const auto is_filled = [&](std::size_t index) {
    return index < line.size() && !is_blank(line[index]);
  };
  return is_filled(at - 1) != is_filled(at);
}

bool stands_over_columns(const FirstRow& row) {
  const std::string text = without_escape_codes(row.rows.text());
  const auto below = row.rows.lines_below();
  if (!row.dialect.splits_at_blanks || !is_in_capitals(text) ||
      !(is_padded_line(text) || std::ranges::any_of(below, is_padded_line))) {
    return false;
  }
  const std::size_t second = indent_of(text) + first_word(text).size() + 1;
  for (std::size_t at = second; at <= text.size(); ++at) {
    const auto is_flush = [at](const std::string& line) { return is_word_edge(line, at); };
    if (is_flush(text) && 2 * std::ranges::count_if(below, is_flush) > std::ssize(below))
      return true;
  }
  return false;
}

std::string_view doubt_capitals(const FirstRow& row) {
  const auto is_unlike = [](const std::string& line) {
    return std::ranges::any_of(line, [](char c) { return is_small(c) || is_digit(c); });
  };
  return std::ranges::any_of(row.rows.lines_below(), is_unlike) ? ""
                                                                : "the rows are in capitals too";
}

bool heads_delimited_columns(const FirstRow& row) {
  return row.is_delimited && row.rows.cells().size() > 1 && !row.rows.is_data();
}

bool heads_named_file(const FirstRow& row) { return row.is_named && !row.rows.is_data(); }

std::string_view doubt_custom(const FirstRow& row) {
  return !row.rows.has_misfit() && row.rows.has_repeated_cell()
             ? "one of its cells comes again below it"
             : "";
}

// clang-format off
constexpr auto kSigns = std::to_array<HeaderSign>({
    {kGivenHeader, is_given},
    {kNamedHeader, is_named_by_key},
    {kUnderlinedHeader, is_underlined},
    {kMisfitHeader, misfits_alone},
    {kHeaderInCapitals, stands_over_columns, true, doubt_capitals},
    {"the header is the first row, which is not like the others", heads_delimited_columns, false, doubt_custom},
    {"a .csv or .tsv file starts with a header", heads_named_file, false, doubt_custom},
});
// clang-format on

}  // namespace

const HeaderSign* find_header_sign(const FirstRow& row) {
  const bool is_parent = row.hints.indented && row.rows.has_children();
  if (is_parent && !is_given(row) && row.hints.names == 0) return nullptr;
  const auto* const sign =
      std::ranges::find_if(kSigns, [&](const HeaderSign& each) { return each.holds(row); });
  return sign == kSigns.end() ? nullptr : sign;
}

bool is_in_capitals(std::string_view line) {
  std::vector<std::string_view> words;
  split_at_blanks(line, words);
  return std::ranges::any_of(line, [](char c) { return c >= 'A' && c <= 'Z'; }) &&
         std::ranges::none_of(line, is_small) &&
         std::ranges::none_of(words, [](std::string_view word) { return is_digit(word[0]); });
}

}  // namespace rowsort::format

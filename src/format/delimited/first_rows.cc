#include "format/delimited/first_rows.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "format/text/printed.h"
#include "format/text/totals.h"
#include "values/cursor.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kRowsTyped = 40;
constexpr std::size_t kColumnsTyped = 64;
constexpr std::size_t kMaxTypedBytes = 100;

bool has_digit(std::string_view cell) { return std::ranges::any_of(cell, is_digit); }

bool is_bracketed(std::string_view cell) {
  return (cell.starts_with('[') && cell.ends_with(']')) ||
         (cell.starts_with('(') && cell.ends_with(')'));
}

// What a value has besides its digits: letters, a percent sign, or the dash of a range.
unsigned decoration_of(std::string_view cell) {
  const bool has_letter = std::ranges::any_of(cell, is_letter);
  return (has_letter ? 1U : 0U) | (cell.ends_with('%') ? 2U : 0U) |
         (cell.find('-', 1) != std::string_view::npos ? 4U : 0U);
}

bool is_year(std::string_view cell) {
  return cell.size() == 4 && is_digits(cell) && cell >= "1800" && cell <= "2100";
}

// What names seldom look like.
enum class Shape { kOther, kNumbered, kMailbox, kLabel, kSetting, kPath };

Shape shape_of(std::string_view cell) {
  if (cell.empty()) return Shape::kOther;
  if (is_digit(cell[0])) return Shape::kNumbered;
  const std::string_view word = first_word(cell);
  const auto holds = [&](char c) { return word.find(c) != std::string_view::npos; };
  if (word.find('@', 1) != std::string_view::npos && holds('.')) return Shape::kMailbox;
  if (word.ends_with(':') && word == cell) return Shape::kLabel;
  const std::string_view after_colon = holds(':') ? word.substr(word.find(':') + 1) : "";
  if (!after_colon.empty() && is_digit(after_colon[0])) return Shape::kPath;  // as grep -n has it
  if (holds('=')) return Shape::kSetting;
  const std::string_view extension = holds('.') ? word.substr(word.rfind('.') + 1) : "";
  const bool is_file = !extension.empty() && extension != "id" &&
                       (extension.size() <= 3 || extension == "html" || extension == "json");
  return is_file || holds('/') ? Shape::kPath : Shape::kOther;
}

// No value does, and to try it as a date would load the months of every language.
bool holds_cells(const std::string& text) {
  const auto joins_word = [](char c, char next) {
    return (c == ',' && to_lower(next) >= 'a') || (to_lower(c) >= 'a' && next == ',');
  };
  return text.find_first_of("\t;|") != std::string::npos ||
         (text.find(", ") == std::string::npos &&
          std::ranges::adjacent_find(text, joins_word) != text.end());
}

// From 0 or 1. Among other cells, that takes four.
bool count_up(std::span<const std::string> cells) {
  const auto first = std::ranges::find_if(cells, [](auto& cell) { return is_digits(cell); });
  if (first == cells.end() || (*first != "0" && *first != "1")) return false;
  std::size_t count = 0;
  for (auto cell = first; cell != cells.end() && is_digits(*cell); ++cell, ++count) {
    if (*cell != std::to_string(count + (*first == "1" ? 1 : 0))) return false;
  }
  return count >= 4 || (cells.size() > 1 && count + (cells[0].empty() ? 1 : 0) == cells.size());
}

// As 2.txt is, which passes for a number with a unit.
bool is_numbered_file(const std::string& cell) {
  const std::size_t dot = cell.rfind('.');
  return dot < cell.size() - 1 && dot > 0 && is_digit(cell[dot - 1]) &&
         to_lower(cell[dot + 1]) >= 'a';
}

template <class Test>
bool most_of(std::span<const std::string> cells, Test test) {
  return 2 * std::ranges::count_if(cells, test) > std::ssize(cells);
}

std::string shown(std::string_view text, std::size_t most) {
  return std::string(trim(without_escape_codes(text.substr(0, 4 * most))).substr(0, most));
}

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

FirstRows::FirstRows(const Dialect& dialect, const Extent& rows, const Hints& hints,
                     std::optional<std::uint64_t> below)
    : dialect_(dialect), hints_(hints) {
  RowCursor row(dialect, rows, hints.row_limit);
  if (!row.try_next()) return;
  text_ = row.text().substr(0, 64 * kKiB);
  end_ = row.end();
  columns_.resize(std::min(row.width(), kColumnsTyped));
  fits_.resize(columns_.size());
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    cells_.push_back(shown(row.cell(i), kMaxTypedBytes));
  }
  // Long rows would make this slower than the sort.
  while (lines_below_.size() < kRowsTyped && row.end() - end_ < kMiB && row.try_next()) {
    if (row.begin() < below.value_or(0) || trim(row.text()).empty()) continue;
    if (lines_below_.empty()) has_children_ = indent_of(row.text()) > indent_of(text_);
    lines_below_.push_back(without_escape_codes(row.text().substr(0, kKiB)));
    has_columns_ = has_columns_ || row.filled(2) == 2;
    // Neither a header that comes again nor a total says what a column holds.
    if (row.text() == text_ && !std::ranges::any_of(text_, is_digit)) continue;
    if (is_total_label(row.cell(0).substr(0, kMaxTypedBytes))) continue;
    for (std::size_t i = 0; i < std::min(row.width(), columns_.size()); ++i) {
      columns_[i].push_back(shown(row.cell(i), kMaxTypedBytes));
    }
  }
}

Fit FirstRows::fit(std::size_t column) const {
  if (!hints_.fit || column >= columns_.size() || columns_[column].empty()) return {};
  std::optional<Fit>& known = fits_[column];
  if (!known) {
    known = most_of(columns_[column], holds_cells) ? Fit()
                                                   : hints_.fit(columns_[column], cells_[column]);
  }
  return *known;
}

std::size_t FirstRows::count(Fit::Kind kind) const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < cells_.size(); ++i) count += fit(i).kind == kind ? 1 : 0;
  return count;
}

std::size_t FirstRows::lone_misfits() const {
  constexpr std::size_t kEnoughWords = 3;  // fewer months may be people
  std::size_t count = 0;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    const Fit found = fit(i);
    if (found.kind != Fit::kMisfit || found.misfits_below > 0 || is_digit(cells_[i][0])) continue;
    if (most_of(columns_[i], is_numbered_file)) continue;
    if (columns_[i].size() >= kEnoughWords || std::ranges::any_of(columns_[i], has_digit)) ++count;
  }
  return count;
}

bool FirstRows::has_labels() const {
  std::size_t values = 0;
  bool are_years = true;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (fit(i).kind != Fit::kValue) continue;
    ++values;
    are_years &= is_year(cells_[i]) && !most_of(columns_[i], is_year);
  }
  // A lone number that starts a row is far more often a size or a count.
  return values > 0 && (count_up(cells_) || (are_years && (values > 1 || !is_year(cells_[0]))));
}

bool FirstRows::is_like_those_below(std::size_t column) const {
  const std::string& cell = cells_[column];
  const std::vector<std::string>& below = columns_[column];
  if (fit(column).kind == Fit::kValue || is_misspelt_value(column)) {
    // 1st or 10% is not, above plain numbers.
    return std::ranges::any_of(below, [own = decoration_of(cell)](const std::string& other) {
      return (own & ~decoration_of(other)) == 0;
    });
  }
  // A header may leave its first cell empty, and a title all the others.
  if (fit(column).kind == Fit::kMissing) return !cell.empty() || (column > 0 && !is_wordy_title());
  if (cell.empty() || fit(column).kind != Fit::kUntyped) return false;
  const Shape shape = shape_of(cell);
  const auto repeats = std::ranges::count(below, cell);
  return repeats > 1 || (repeats == 1 && below.size() == 1) ||
         (shape != Shape::kOther &&
          most_of(below, [&](const std::string& other) { return shape_of(other) == shape; }));
}

bool FirstRows::is_misspelt_value(std::size_t column) const {
  return fit(column).kind == Fit::kMisfit && is_digit(cells_[column][0]);
}

bool FirstRows::is_wordy_title() const {
  const auto blanks = [](const std::string& cell) { return std::ranges::count(cell, ' '); };
  return std::ranges::count(cells_, "") + 1 == std::ssize(cells_) &&
         std::ranges::all_of(columns_[0],
                             [&](auto& cell) { return blanks(cell) < blanks(cells_[0]); });
}

bool FirstRows::has_like_cell() const {
  std::size_t like = 0;
  std::size_t unlike = 0;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (is_like_those_below(i)) {
      ++like;
    } else if (fit(i).kind == Fit::kValue) {
      ++unlike;
    }
  }
  return like > 0 && like >= unlike;
}

bool FirstRows::starts_as_data() const {
  return fit(0).kind == Fit::kValue && is_like_those_below(0) && count(Fit::kMisfit) < 2 &&
         !has_labels();
}

bool FirstRows::is_data() const {
  if (starts_as_data()) return true;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (fit(i).kind == Fit::kMisfit && !is_misspelt_value(i)) return false;
  }
  return !has_labels() && has_like_cell();
}

bool FirstRows::has_repeated_cell() const {
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (!cells_[i].empty() && std::ranges::count(columns_[i], cells_[i]) > 0) return true;
  }
  return false;
}

// One misfit beside a name is far more often a row of data, so more is asked for.
bool FirstRows::is_sub_heading() const {
  const auto starts_with_digit = [](const std::string& cell) { return is_digit(cell[0]); };
  if (std::ranges::any_of(cells_, starts_with_digit)) return false;
  std::vector<std::string_view> misfits;
  bool has_name = false;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    if (cells_[i].empty()) continue;
    const auto found = std::ranges::any_of(columns_[i], has_digit) ? fit(i).kind : Fit::kUntyped;
    if (found == Fit::kUntyped) has_name |= !is_bracketed(cells_[i]);
    if (found == Fit::kValue) return false;
    if (found != Fit::kMisfit) continue;
    if (std::ranges::count(columns_[i], cells_[i]) > 0) return false;
    misfits.emplace_back(cells_[i]);
  }
  if (misfits.empty()) return false;
  const auto alike = static_cast<std::size_t>(std::ranges::count(misfits, misfits[0]));
  return alike < misfits.size() || is_bracketed(misfits[0]) || (!has_name && cells_.size() > 1);
}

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

void doubt_decimal_commas(const Extent& input, const Hints& hints, Head& table) {
  if (table.header || table.dialect.delimiter != ',' || table.columns != 2 || hints.needs_columns) {
    return;
  }
  const FirstRows lines(kLines, input.from(table.data_begin), hints);
  if (!are_pairs_of_integers(lines)) return;
  std::vector<std::string_view> all(lines.lines_below().begin(), lines.lines_below().end());
  all.emplace_back(lines.text());
  // As 1,5 and 1,25 do.
  const auto would_swap = [](std::string_view one, std::string_view other) {
    const std::string_view a = second_integer(one);
    const std::string_view b = second_integer(other);
    const bool is_less = std::pair(a.size(), a) < std::pair(b.size(), b);
    return one.substr(0, one.find(',')) == other.substr(0, other.find(',')) && a != b &&
           is_less != ((a < b) != one.starts_with('-'));
  };
  if (std::ranges::find_first_of(all, all, would_swap) == all.end()) return;
  table.doubts.push_back(
      {table.data_begin,
       "its lines are read as two whole numbers, but may each be one with a decimal comma. Use "
       "-d none if they are, or -d , to confirm."});
}

}  // namespace rowsort::format

// Finds tables whose cells are padded with blanks, as docker, kubectl and column -t print them.
#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "format/aligned/search.h"
#include "format/delimited/header.h"
#include "format/delimited/reading.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kMaxWordsInName = 6;

std::vector<Word> words_of(std::string_view line) {
  std::vector<Word> words;
  split_words(line, Measure::kDisplay, words);
  return words;
}

// Each run of up to `most` words that are one blank apart.
std::vector<std::string> phrases_of(std::string_view line, std::size_t most) {
  const std::vector<Word> words = words_of(line);
  std::vector<std::string> phrases;
  for (std::size_t first = 0; first < words.size(); ++first) {
    for (std::size_t last = first; last < std::min(first + most, words.size()); ++last) {
      if (last > first && words[last].begin > words[last - 1].end + 1) break;
      phrases.emplace_back(text_through(words[first], words[last]));
    }
  }
  return phrases;
}

bool has_delimiter(std::string_view line) {
  return line.find_first_of(kUsualDelimiters) != std::string_view::npos;
}

bool has_tab(const ShownLine& row) { return row.text.find('\t') != std::string::npos; }

// The first line that holds the keys, or failing that the first that could be a header.
std::optional<std::size_t> find_header_line(LineSample& lines) {
  const Hints& hints = lines.hints();
  std::optional<std::size_t> likeliest;
  for (std::size_t index = 0; index < lines.searched() && lines.has(index); ++index) {
    const std::string line = lines.text(index);
    if (trim(line).empty() || SpacedGrid::is_rule(line)) continue;
    if (line[0] == '#' && hints.names == 0) continue;
    if (!lines.is_insisted() && has_delimiter(line)) break;
    if (hints.names > 0 && lines.has_keys(phrases_of(line, kMaxWordsInName))) return index;
    if (!likeliest || hints.header_rows) likeliest = index;
  }
  return likeliest;
}

// The rows from `first` down to whatever ends the table.
std::span<const ShownLine> rows_from(LineSample& lines, std::size_t first) {
  constexpr std::size_t kEnoughRows = 2000;
  std::size_t end = first;
  for (; end < first + kEnoughRows && lines.has(end); ++end) {
    const std::string& line = lines.lines()[end].text;
    if (trim(line).empty() || SpacedGrid::is_rule(line) || is_row_count(line)) break;
  }
  return lines.lines().subspan(std::min(first, lines.lines().size()), end - first);
}

// Whether `dashes` has a run for each name, so that no name reaches across a gap between them.
bool underlines_each_name(std::span<const Word> dashes, std::span<const Word> words) {
  return dashes.size() > 1 && std::ranges::all_of(words, [&](const Word& word) {
           const auto run = std::ranges::upper_bound(dashes, word.begin, {}, &Word::end);
           return run != dashes.end() && run->begin <= word.begin && word.end <= run->end;
         });
}

// Outside quotes, which keep words together in any table.
bool has_inner_blank(std::string_view cell) {
  const bool is_quoted_cell = cell.size() > 1 && cell.front() == '"' && cell.back() == '"';
  return !is_quoted_cell && cell.find(' ') != std::string_view::npos;
}

void learn(std::string_view cell, SpacedColumn& column) {
  column.may_be_empty |= cell.empty();
  column.has_blanks |= cell.find(' ') != std::string_view::npos;
}

class SpacedSearch {
 public:
  SpacedSearch(LineSample& lines, std::optional<std::size_t> header_line)
      : lines_(lines), hints_(lines.hints()) {
    table_.header_line = header_line;
    if (header_line) {
      header_ = lines.text(*header_line);
      below_ = lines.text(*header_line + 1);
      has_rule_ = SpacedGrid::is_rule(below_);
      table_.top_lines = *header_line + (has_rule_ ? 2 : 1);
    }
    table_.top_lines = hints_.header_rows.value_or(table_.top_lines);
  }

  std::optional<SpacedTable> find() {
    if (!lines_.is_insisted() && !has_likely_header()) return std::nullopt;
    rows_ = rows_from(lines_, table_.top_lines);
    const std::vector<Word> words = words_of(header_);
    const std::vector<Word> dashes = words_of(has_rule_ ? std::string_view(below_) : "");
    const bool is_ruled = underlines_each_name(dashes, words);
    columns_ = find_spaced_columns(is_ruled ? dashes : words, is_ruled, rows_);
    if (columns_.empty()) return std::nullopt;
    read_rows(SpacedGrid(columns_, is_ruled));
    table_.grid = SpacedGrid(columns_, is_ruled);
    table_.columns = columns_.size();
    if (table_.header_line) name_columns(words);
    if (has_wide_gutters() && !lines_.has_keys(table_.names)) shorten_names();
    if (lines_.is_insisted()) return SpacedTable{table_};
    const bool has_keys = lines_.has_keys(table_.names);
    const std::string_view sign = header_sign(has_keys);
    // A position in the output of ps or df goes on counting words.
    const bool counts_words =
        hints_.needs_columns && !has_wide_gutters() && !has_rule_ && lines_.added_names().empty();
    if (!is_unmistakable() || sign.empty() || counts_words) return std::nullopt;
    const bool is_needed = hints_.is_retry || needs_alignment(words.size());
    return SpacedTable{table_,
                       {.has_keys = has_keys && hints_.last_position <=
                                                    columns_.size() + lines_.added_names().size(),
                        .has_header = has_keys,
                        .is_even = is_needed,
                        .needs_alignment = is_needed},
                       sign};
  }

 private:
  [[nodiscard]] bool has_likely_header() const {
    const std::vector<Word> words = words_of(header_);
    if (words.size() < 2 || words[0].text[0] == '"') return false;
    return hints_.names > 0 || hints_.header_rows ||
           std::ranges::none_of(words, [](const Word& word) { return is_digits(word.text); });
  }

  void name_columns(std::span<const Word> words) {
    for (const SpacedColumn& column : columns_) {
      const auto end = std::ranges::upper_bound(words, column.name_end, {}, &Word::end);
      const bool has_name = end != words.begin();
      table_.names.emplace_back(has_name ? text_through(words[0], *(end - 1)) : "");
      has_misread_name_ |= &column != &columns_.back() && end - words.begin() != 1;
      words = {end, words.end()};
    }
  }

  // One word of a name is enough for a key, as it is in the format `table`.
  void shorten_names() {
    std::vector<std::string>& names = table_.names;
    std::size_t found = lines_.count_keys(names);
    for (std::size_t i = 0; i < std::min(names.size(), kColumnsTried); ++i) {
      std::vector<std::string> words = phrases_of(names[i], 1);
      words.resize(std::min(words.size(), kMaxWordsInName));
      for (std::string& word : words) {
        names[i].swap(word);
        const std::size_t count = lines_.count_keys(names);
        if (count <= found) names[i].swap(word);
        found = std::max(found, count);
      }
    }
  }

  [[nodiscard]] bool has_wide_gutters() const {
    return std::ranges::all_of(std::span(columns_).subspan(1),
                               [](const auto& column) { return column.gutter > 1; });
  }

  void read_rows(const SpacedGrid& grid) {
    LineCells line;
    samples_.resize(columns_.size());
    for (const ShownLine& row : rows_) {
      const std::optional<Placing> placing = grid.place(row.text, line);
      if (!placing) continue;
      ++placed_rows_;
      placed_.filled += placing->filled;
      placed_.flush += placing->flush;
      bool is_shifted = false;  // under words, by an empty cell or one of several words
      bool is_misread = false;
      for (std::size_t i = 0; i < columns_.size(); ++i) {
        const std::string_view cell = line.cells[i];
        learn(cell, columns_[i]);
        is_misread |= is_shifted && !cell.empty();
        is_shifted |= cell.empty() || has_inner_blank(cell);
        if (samples_[i].size() < kCellsTyped) samples_[i].emplace_back(cell.substr(0, 100));
      }
      // A row of units is no evidence, since the format `table` keeps it on top.
      const bool may_be_units =
          &row == rows_.data() && line.cells[0].empty() && std::ranges::none_of(row.text, is_digit);
      has_misread_row_ |= is_misread && !may_be_units;
    }
  }

  // Most rows keep to the columns, and nearly all their cells are flush with the names.
  [[nodiscard]] bool is_unmistakable() const {
    if (columns_.size() < 2 || std::ranges::any_of(rows_, has_tab)) return false;
    if (rows_.empty()) return table_.header_line == 0 && !lines_.has(table_.top_lines);
    return 2 * placed_rows_ > rows_.size() && 2 * placed_.filled >= 3 * placed_rows_ &&
           5 * placed_.flush >= 4 * placed_.filled;
  }

  // Empty if it may as well be data.
  [[nodiscard]] std::string_view header_sign(bool has_keys) const {
    if (hints_.header_rows) return kGivenHeader;
    if (hints_.names > 0 && has_keys) return kNamedHeader;
    if (has_rule_) return kUnderlinedHeader;
    const auto is_padded = [](const ShownLine& row) { return is_padded_line(row.text); };
    const auto is_unlike = [](const ShownLine& row) { return !is_in_capitals(row.text); };
    if (is_in_capitals(header_) && std::ranges::any_of(rows_, is_unlike) &&
        (is_padded_line(header_) || std::ranges::any_of(rows_, is_padded))) {
      return kHeaderInCapitals;
    }
    if (first_word(header_).ends_with(':') && !rows_.empty() &&
        first_word(rows_[0].text).ends_with(':'))
      return "";
    bool has_misfit = false;
    for (std::size_t i = 0; hints_.fit && i < std::min(columns_.size(), kColumnsTried); ++i) {
      const Fit fit = hints_.fit(samples_[i], table_.names[i]);
      if (fit.kind == Fit::kValue || std::ranges::count(samples_[i], table_.names[i]) > 0)
        return "";
      has_misfit |= fit.kind == Fit::kMisfit && fit.misfits_below == 0;
    }
    return has_misfit ? kMisfitHeader : "";
  }

  [[nodiscard]] bool needs_alignment(std::size_t header_words) const {
    if (!lines_.added_names().empty()) return needs_own_columns();
    if (rows_.empty()) return false;
    const auto has_header_width = [&](const ShownLine& row) {
      return words_of(row.text).size() == header_words;
    };
    if (!has_wide_gutters() && std::ranges::all_of(rows_, has_header_width)) return has_extras();
    return has_misread_row_ || has_misread_name_ || has_extras();
  }

  // Otherwise the tabs are all that divides the rows, as they may well be meant to.
  [[nodiscard]] bool needs_own_columns() const {
    return hints_.last_position > 1 + lines_.added_names().size() ||
           !lines_.has_keys(std::array{std::string(trim(header_))});
  }

  // What the format `table` does not know.
  [[nodiscard]] bool has_extras() const {
    const std::span<const ShownLine> lines = lines_.lines();
    const std::size_t end = table_.top_lines + rows_.size();
    return std::ranges::any_of(lines.first(end), &ShownLine::has_escape_codes) ||
           (end < lines.size() && is_row_count(lines[end].text));
  }

  static constexpr std::size_t kCellsTyped = 40;
  static constexpr std::size_t kColumnsTried = 64;

  LineSample& lines_;
  const Hints& hints_;
  AlignedTable table_;
  std::string header_;
  std::string below_;
  bool has_rule_ = false;
  std::span<const ShownLine> rows_;
  std::vector<SpacedColumn> columns_;
  // Of the rows that keep to the columns.
  std::size_t placed_rows_ = 0;
  Placing placed_;
  std::vector<std::vector<std::string>> samples_;
  // By splitting at every blank.
  bool has_misread_row_ = false;
  bool has_misread_name_ = false;
};

// Makes one column of those that only one blank separates.
std::vector<SpacedColumn> join_thin_gutters(std::span<const SpacedColumn> columns) {
  std::vector<SpacedColumn> joined;
  for (const SpacedColumn& column : columns) {
    if (column.gutter == 1) {
      joined.back().name_end = column.name_end;
    } else {
      joined.push_back(column);
    }
  }
  return joined;
}

// As `kubectl get pods | grep web` prints them: two or more blanks lie between the columns in every
// row, and cells before the last hold unlike counts of words.
std::optional<SpacedTable> find_headerless(LineSample& lines) {
  const Hints& hints = lines.hints();
  if (!hints.needs_columns || hints.names > 0 || !is_padded_line(lines.text(0)))
    return std::nullopt;
  const std::span<const ShownLine> rows = rows_from(lines, 0);
  if (rows.size() < 2 || std::ranges::any_of(rows, has_tab)) return std::nullopt;
  std::vector<SpacedColumn> columns = join_thin_gutters(find_spaced_columns({}, false, rows));
  if (columns.size() < 2) return std::nullopt;

  const SpacedGrid grid(columns, false);
  std::vector<std::size_t> first_counts;
  bool is_needed = hints.is_retry;
  LineCells line;
  for (const ShownLine& row : rows) {
    const std::optional<Placing> placing = grid.place(row.text, line);
    if (!placing || placing->flush < placing->filled) return std::nullopt;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::string_view cell = line.cells[i];
      learn(cell, columns[i]);
      if (i + 1 == columns.size()) continue;
      if (is_padded_line(cell)) return std::nullopt;  // these are columns whose cells overflow
      const std::size_t count = words_of(cell).size();
      if (first_counts.size() == i) first_counts.push_back(count);
      is_needed |= count != first_counts[i];
    }
  }
  // Go's programs leave three blanks, and flush every cell left.
  const auto is_tabbed = [](const SpacedColumn& left, const SpacedColumn& right) {
    return right.name_begin >= left.name_end + 3;
  };
  is_needed |=
      columns.size() > 2 &&
      std::equal(columns.begin(), columns.end() - 1, columns.begin() + 1, is_tabbed) &&
      std::any_of(columns.begin(), columns.end() - 1, std::mem_fn(&SpacedColumn::has_blanks));
  if (!is_needed) return std::nullopt;
  AlignedTable table;
  table.columns = columns.size();
  table.grid = SpacedGrid(std::move(columns), false);
  return SpacedTable{
      table,
      {.has_keys = hints.last_position <= table.columns, .is_even = true, .needs_alignment = true}};
}

}  // namespace

std::optional<SpacedTable> find_spaced_table(LineSample& lines) {
  const bool may_have_header = lines.hints().header_rows != 0;
  const std::optional<std::size_t> header_line =
      may_have_header ? find_header_line(lines) : std::nullopt;
  if (header_line) {
    if (std::optional<SpacedTable> found = SpacedSearch(lines, header_line).find()) return found;
  }
  if (lines.hints().header_rows.value_or(0) == 0) {
    if (std::optional<SpacedTable> found = find_headerless(lines)) return found;
  }
  return lines.is_insisted() ? SpacedSearch(lines, std::nullopt).find() : std::nullopt;
}

}  // namespace rowsort::format

#include "format/delimited/header.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "format/delimited/first_rows.h"
#include "format/text/printed.h"
#include "format/text/row_cursor.h"
#include "format/text/window.h"
#include "values/cursor.h"

namespace rowsort::format {
namespace {

// Excel writes `sep=;`, at times in quotes.
std::optional<char> delimiter_in(std::string_view row) {
  if (row.size() == 7 && row.front() == '"' && row.back() == '"') row = row.substr(1, 5);
  if (row.size() != 5 || !equal_without_case(row.substr(0, 4), "sep=")) return std::nullopt;
  return row[4];
}

class HeaderSearch {
 public:
  HeaderSearch(const Dialect& dialect, const Extent& extent, std::size_t table_width,
               const Hints& hints)
      : dialect_(dialect),
        extent_(extent),
        decoder_(extent.input->encoding()),
        table_width_(table_width),
        hints_(hints) {}

  std::optional<Header> find() {
    RowCursor row(dialect_, extent_, hints_.row_limit);
    const std::size_t end = hints_.header_rows.value_or(hints_.max_rows);
    for (std::size_t index = 0; index < end && !row_.is_complete && row.try_next(); ++index) {
      if (index > 0 || hints_.header_rows || !delimiter_in(row.text())) consider(row, index);
    }
    return std::move(best_);
  }

 private:
  void consider(RowCursor& row, std::size_t index) {
    read(row, index);
    const bool is_comment = trim(row.text()).starts_with('#');
    const bool is_title =
        (table_width_ > 1 && filled_ == 1 && !(row.width() == 2 && row_.names[0].empty())) ||
        (index == 0 && is_block_count(row.text(), table_width_)) || is_labelled_fact(row);
    const bool is_plain = filled_ > 0 && !is_comment && !is_title;
    if (row_.names_found > 0 && !hints_.header_rows && stands_among_data(row)) row_.names_found = 0;
    rows_above_ = is_plain && filled_ >= table_width_ ? rows_above_ + 1 : 0;
    row_above_ = row.begin();
    if (hints_.names > 0) {
      row_.is_complete = row_.names_found == hints_.names && (!is_title || hints_.header_rows);
    } else {
      row_.is_complete = hints_.header_rows ? index + 1 == *hints_.header_rows : is_plain;
    }
    const int likeness = is_plain ? (filled_ >= table_width_ ? 2 : 1) : 0;
    if (row_.is_complete || is_better(likeness)) {
      keep(row);
      best_likeness_ = likeness;
    }
    const bool is_hashed_row = is_comment && table_width_ > 1 && row.width() == table_width_ &&
                               trim(row.text()).find_first_of(" \t#!", 1) != 1;
    if (is_plain || is_hashed_row)
      row_.above = 31 * row_.above + std::hash<std::string_view>()(row.text());
    if (!is_comment && filled_ > most_filled_) {
      most_filled_ = filled_;
      fullest_row_ = row.begin();
    }
  }

  // As `Account:,1234` is above a statement. Where keys have names, they tell.
  [[nodiscard]] bool is_labelled_fact(const RowCursor& row) const {
    return hints_.names == 0 && dialect_.has_delimiter() && table_width_ >= 4 && filled_ == 2 &&
           (row.width() == 2 || row_.names[0].ends_with(':'));
  }

  // One full row above it may be a title, and several may be a preamble above typed columns.
  bool stands_among_data(const RowCursor& row) {
    constexpr std::size_t kMaxJudged = 8;
    if (rows_above_ == 0) return false;
    if (++rows_judged_ > kMaxJudged) return true;
    const FirstRows own(dialect_, extent_.from(row.begin()), hints_);
    if (!own.has_misfit()) return rows_above_ > 1 || own.is_data();
    return rows_above_ > 1 &&
           FirstRows(dialect_, extent_.from(row_above_), hints_, row.end()).is_data();
  }

  void read(RowCursor& row, std::size_t index) {
    // Of the row limit, which is an eighth of the budget. A name is held six times while it is
    // judged.
    constexpr std::uint64_t kBytesPerName = 26;
    if (row.width() > hints_.row_limit / kBytesPerName) {
      fail(kLimit, "{}: a header of {} needs a --memory of {}M or more. With -H, it is not read.",
           row.locate(), counted(row.width(), "column"),
           8 * kBytesPerName * row.width() / kMiB + 1);
    }
    row_.row = index;
    row_.names.resize(row.width());
    filled_ = 0;
    for (std::size_t column = 0; column < row.width(); ++column) {
      row_.names[column] = decoder_.decode(row.cell(column), scratch_);
      if (!row_.names[column].empty()) ++filled_;
    }
    row_.names_found = hints_.names > 0 ? hints_.count_names(row_.names) : 0;
  }

  // By the keys that it holds, and then by being plain, and as full as the table's rows.
  [[nodiscard]] bool is_better(int likeness) const {
    if (!best_ || row_.names_found > best_->names_found) return true;
    if (row_.names_found < best_->names_found) return false;
    return hints_.header_rows || likeness > best_likeness_;
  }

  void keep(const RowCursor& row) {
    best_ = row_;
    best_->begin = row.begin();
    best_->text = row.text();
    best_->has_content_above = most_filled_ > 0;
    if (most_filled_ >= std::max<std::size_t>(filled_, std::min<std::size_t>(row.width(), 2))) {
      best_->rival = fullest_row_;
    }
  }

  const Dialect& dialect_;
  const Extent& extent_;
  io::CellDecoder decoder_;
  Bytes scratch_;
  std::size_t table_width_;
  const Hints& hints_;
  Header row_;
  std::size_t filled_ = 0;  // of its cells
  std::optional<Header> best_;
  int best_likeness_ = 0;
  std::size_t most_filled_ = 0;
  std::uint64_t fullest_row_ = 0;
  // The run of full rows just above, and where the last starts.
  std::size_t rows_above_ = 0;
  std::uint64_t row_above_ = 0;
  std::size_t rows_judged_ = 0;
};

// Digits name a column only in a table that is not so wide.
bool is_named_by_digits(const FirstRows& rows) {
  const std::size_t position = rows.hints().last_position;
  return position >= 1000 && position > rows.cells().size() &&
         std::ranges::count(rows.cells(), std::to_string(position)) > 0 && !rows.is_data();
}

// Among words, one may misfit by chance, as a year does among the times of ls -l.
bool misfits_alone(const FirstRows& rows) {
  if (rows.lone_misfits() == 0 || rows.starts_as_data()) return false;
  if (!rows.dialect().splits_at_blanks || rows.has_labels()) return true;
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

bool stands_over_columns(const FirstRows& rows) {
  const std::string text = without_escape_codes(rows.text());
  const auto below = rows.lines_below();
  if (!rows.dialect().splits_at_blanks || !is_in_capitals(text) ||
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

// With no row below it, a value in it shows that it is data, unless it heads the other inputs too.
bool is_lone_row_of_data(const FirstRows& rows) {
  const Hints& hints = rows.hints();
  const auto is_value = [&](const std::string& cell) {
    return hints.fit({&cell, 1}, cell).kind == Fit::kValue;
  };
  const auto starts_otherwise = [&](const Extent& later) {
    return read_some(*later.input, later.begin, rows.text().size()) != rows.text();
  };
  return rows.lines_below().empty() && hints.any_later_input &&
         std::ranges::any_of(rows.cells(), is_value) && hints.any_later_input(starts_otherwise);
}

bool has_small_or_digit(std::string_view line) {
  return std::ranges::any_of(line, [](char c) { return is_small(c) || is_digit(c); });
}

}  // namespace

std::optional<Header> find_header(const Dialect& dialect, const Extent& extent,
                                  std::size_t table_width, const Hints& hints) {
  return HeaderSearch(dialect, extent, table_width, hints).find();
}

std::optional<char> declared_delimiter(const Extent& extent) {
  const std::string start = read_some(*extent.input, extent.begin, 8);
  return delimiter_in(std::string_view(start).substr(0, start.find_first_of("\r\n")));
}

bool is_block_count(std::string_view line, std::size_t table_width) {
  constexpr std::size_t kMinListingWidth = 7;
  const std::size_t blank = line.find(' ');
  return (table_width >= kMinListingWidth || (table_width > 1 && line.starts_with("total "))) &&
         blank != 0 && blank < line.size() - 1 && blank == line.rfind(' ') &&
         is_digit(line[blank + 1]) && line.find_first_of("\t;|") == std::string_view::npos &&
         line.find(',') > blank;
}

bool is_rule(const Dialect& dialect, std::string_view row) {
  const bool only_lines = std::ranges::all_of(row, [&](char c) {
    return c == dialect.delimiter || is_blank(c) || c == '-' || c == ':' || c == '|' || c == '+' ||
           c == '=';
  });
  const auto holds = [&](std::string_view part) { return row.find(part) != std::string::npos; };
  // Fewer dashes than three are missing values, unless the row is drawn as Markdown's rule is.
  const bool is_markdown = holds(":-") || holds("-:") || (row.starts_with("|-") && holds("-|"));
  return only_lines && (holds("---") || holds("===") || is_markdown);
}

HeaderSign find_header_sign(const FirstRows& rows, bool is_named, bool is_delimited) {
  const Hints& hints = rows.hints();
  const auto below = rows.lines_below();
  if (hints.header_rows) return {kGivenHeader};
  if (hints.names > 0) return {kNamedHeader};
  if (hints.indented && rows.has_children()) return {};
  if (is_named_by_digits(rows)) return {kNamedHeader};
  if (!below.empty() && is_rule(rows.dialect(), below[0])) return {kUnderlinedHeader};
  if (misfits_alone(rows)) return {kMisfitHeader};
  if (stands_over_columns(rows)) {
    return {kHeaderInCapitals,
            std::ranges::any_of(below, has_small_or_digit) ? "" : "the rows are in capitals too"};
  }
  const bool heads_columns = is_delimited && rows.cells().size() > 1;
  if ((!heads_columns && !is_named) || rows.is_data() || is_lone_row_of_data(rows)) return {};
  const bool is_doubtful = !rows.has_misfit() && rows.has_repeated_cell();
  return {.evidence = heads_columns ? "the header is the first row, which is not like the others"
                                    : "a .csv or .tsv file starts with a header",
          .doubt = is_doubtful ? "one of its cells comes again below it" : "",
          .is_custom = true};
}

bool is_in_capitals(std::string_view line) {
  std::vector<std::string_view> words;
  split_at_blanks(line, words);
  return std::ranges::any_of(line, is_capital) && std::ranges::none_of(line, is_small) &&
         std::ranges::none_of(words, [](std::string_view word) { return is_digit(word[0]); });
}

}  // namespace rowsort::format

#include "format/delimited/reading.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "format/text/line_format.h"
#include "format/text/printed.h"
#include "format/text/quoting.h"
#include "format/text/row_cursor.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

// How the quotes of the first rows lie. It counts cells.
struct QuoteCensus {
  std::size_t well_formed = 0;
  std::size_t run_on = 0;     // they go on after their closing quote
  std::size_t misplaced = 0;  // those, and the cells that hold a quote but do not open with one
  std::array<bool, 256> enclose{};  // the bytes that the well-formed ones hold
};

QuoteCensus count_quotes(const Outline& outline, const Extent& input, std::uint64_t row_limit) {
  const Dialect& dialect = outline.dialect;
  QuoteCensus census;
  if (dialect.quote == 0) return census;
  for (RowCursor row(dialect, {input.input, input.begin, input.begin + outline.bytes}, row_limit);
       row.next();) {
    if (row.text().find(dialect.quote) == std::string_view::npos) continue;
    for (std::size_t column = 0; column < row.width(); ++column) {
      const std::string_view cell = trim(row.raw_cell(column));
      if (cell.find(dialect.quote) == std::string_view::npos) continue;
      const bool goes_on = runs_on(dialect, cell);
      census.run_on += goes_on ? 1 : 0;
      if (goes_on || !is_quoted(dialect, cell)) {
        ++census.misplaced;
        continue;
      }
      ++census.well_formed;
      for (const char c : cell) census.enclose[static_cast<unsigned char>(c)] = true;
    }
  }
  return census;
}

// Its rows can be read, have one width, and hold the keys' names.
bool is_regular(const Reading& reading, const Hints& hints) {
  const auto& [outline, header] = reading;
  if (outline.error || (hints.names > 0 && header && !header->is_complete)) return false;
  const std::size_t top = std::min(header ? header->row : 0, outline.rows.size());
  const Widths widths(std::span(outline.rows).subspan(top));
  return widths.count(widths.usual()) == widths.rows();
}

bool is_well_formed(const Reading& reading, const Extent& extent, const Hints& hints) {
  return is_regular(reading, hints) &&
         count_quotes(reading.outline, extent, hints.row_limit).run_on == 0;
}

// The ways to quote other than RFC 4180's, in the order that they are tried.
struct Quoting {
  std::string_view sign;
  char quote = '"';
  char escape = 0;
  bool escapes_only_in_quotes = false;

  [[nodiscard]] Dialect in(Dialect dialect) const {
    dialect.quote_is_tentative &= quote == dialect.quote;
    if (quote != '"') dialect.quote = quote;
    dialect.escape = escape;
    dialect.escapes_only_in_quotes = escapes_only_in_quotes;
    return dialect;
  }
};

constexpr auto kQuotings =
    std::to_array<Quoting>({{"\\\"", '"', '\\', true}, {"\\\"", '"', '\\'}, {"'", '\''}});

Reading read_under(const Dialect& dialect, const Extent& extent, const Hints& hints,
                   std::size_t max_rows) {
  Reading reading{outline_rows(dialect, extent, hints.row_limit, max_rows), std::nullopt};
  const Widths& widths = reading.outline.widths;
  // The keys' names are searched for in every row, which a stray delimiter does not deserve.
  if (hints.delimiter || !dialect.has_delimiter() || widths.count(1) < widths.rows()) {
    reading.header = find_header(reading.outline.dialect, extent, widths.usual(), hints);
  }
  return reading;
}

// As in /etc/services: unlike runs of tabs lead to one tab stop, where the second cell starts.
bool is_padded_with_tabs(std::span<const std::string> lines) {
  constexpr std::size_t kTabWidth = 8;
  std::map<std::size_t, std::vector<std::size_t>> runs_by_stop;
  for (const std::string& line : lines) {
    const std::size_t tab = line.find('\t');
    const std::size_t next = line.find_first_not_of('\t', tab);
    if (tab == 0 || next == std::string::npos) return false;
    runs_by_stop[tab / kTabWidth + next - tab].push_back(next - tab);
  }
  return std::ranges::any_of(runs_by_stop, [&](const auto& stop) {
    const auto [fewest, most] = std::ranges::minmax(stop.second);
    return fewest < most && 10 * stop.second.size() > 9 * lines.size();
  });
}

}  // namespace

Dialect usual_dialect(char delimiter, const Hints& hints) {
  Dialect dialect{.delimiter = delimiter,
                  .quote = hints.quote.value_or('"'),
                  .escape = hints.escape,
                  .splits_at_blanks = delimiter == kBlanks,
                  .skips_leading_tabs = delimiter == '\t' && hints.indented,
                  .row_ends = hints.zero_terminated ? RowEnds::kNul : RowEnds::kAny};
  if (delimiter == '\t' && !hints.quote) {
    dialect.quote_is_tentative = !hints.is_retry;
    if (hints.is_retry) dialect.quote = 0;
  }
  return dialect;
}

bool may_have_spark_escapes(const Dialect& dialect, const Hints& hints) {
  return !hints.quote && dialect.quote == '"' && dialect.escape == 0 && dialect.has_delimiter() &&
         dialect.delimiter != '\t';
}

Reading read_rows(const Dialect& usual, const Extent& extent, const Hints& hints,
                  std::size_t max_rows) {
  const auto read = [&](const Dialect& dialect) {
    return read_under(dialect, extent, hints, max_rows);
  };
  Reading plain = read(usual);
  if (!usual.has_delimiter()) return plain;
  // Among lines that end in LF, a CR that leaves rows ragged is in a cell.
  if (usual.row_ends == RowEnds::kAny && !is_regular(plain, hints) &&
      whole_lines(extent, hints).row_ends == RowEnds::kFeed) {
    Dialect other = usual;
    other.row_ends = RowEnds::kFeed;
    if (Reading tried = read(other); is_regular(tried, hints)) return tried;
  }
  if (hints.quote || hints.escape != 0) return plain;
  // The first try met an escape further down, in this input or another.
  if (hints.is_retry && may_have_spark_escapes(plain.outline.dialect, hints)) {
    Reading tried = read(with_spark_escapes(usual));
    if (is_well_formed(tried, extent, hints) || !is_well_formed(plain, extent, hints)) return tried;
  }
  const std::string start = read_start(extent);
  for (const Quoting& quoting : kQuotings) {
    if (start.find(quoting.sign) == std::string::npos) continue;
    // An apostrophe is seldom a quote.
    if (quoting.quote != '"' ? is_regular(plain, hints) : is_well_formed(plain, extent, hints))
      break;
    Reading tried = read(quoting.in(usual));
    if (!is_regular(tried, hints)) continue;
    const QuoteCensus quotes = count_quotes(tried.outline, extent, hints.row_limit);
    if (quotes.run_on == 0 && quotes.well_formed > 0) return tried;
  }
  return plain;
}

std::string needed_quoting(const Extent& extent, const Dialect& dialect) {
  if (dialect.quote == 0 || !dialect.has_delimiter()) return "";
  const std::string start = read_start(extent);
  if (dialect.quote != '"') return start.find(dialect.quote) == start.npos ? "" : "single quotes";
  const bool has_backslash = start.find("\\\"") != start.npos;
  if (dialect.escape != 0) return has_backslash ? "\\\"" : "";
  // Two between delimiters are an empty cell, however others are escaped.
  const auto bounds = [&](std::size_t at) {
    return at >= start.size() || start[at] == dialect.delimiter || is_line_end(start[at]);
  };
  for (std::size_t at = 0; (at = start.find("\"\"", at)) != start.npos; at += 2) {
    if (!bounds(at - 1) || !bounds(at + 2)) return "\"\"";
  }
  return has_backslash ? "\"\"" : "";
}

Dialect choose_later_dialect(const Extent& extent, const Hints& hints, const Dialect& first) {
  if (hints.quote || hints.escape != 0 || !first.has_delimiter()) return first;
  const std::string start = read_start(extent);
  const auto holds = [&](std::string_view sign) { return start.find(sign) != std::string::npos; };
  const bool is_usual = first == usual_dialect(first.delimiter, hints);
  if (is_usual && std::ranges::none_of(kQuotings, holds, &Quoting::sign)) return first;
  // What only the first input showed may come late in this one.
  const bool doubles_quotes =
      first.escape != 0 && !holds("\\\"") &&
      !needed_quoting(extent, usual_dialect(first.delimiter, hints)).empty();
  if (!is_usual && !doubles_quotes && (first.quote == '"' || !holds("\"")) &&
      is_well_formed({outline_rows(first, extent, hints.row_limit, kHeadRows), {}}, extent,
                     hints)) {
    return first;
  }
  Dialect usual = usual_dialect(first.delimiter, hints);
  usual.row_ends = first.row_ends;
  return read_rows(usual, extent, hints, kHeadRows).outline.dialect;
}

std::string delimiters_in(const Extent& input) {
  std::string start = read_start(input);
  if (start.size() < input.size() && std::ranges::none_of(start, is_line_end)) {
    return std::string(kUsualDelimiters);
  }
  if (start.find(kEscapeCode) != std::string::npos) {
    start = without_escape_codes(start);
    // The semicolons of the codes would vote with a few others.
    if (2 * std::ranges::count(start, ';') <= std::ranges::count(start, '\n'))
      std::erase(start, ';');
  }
  std::string found;
  for (const char delimiter : kUsualDelimiters) {
    if (start.find(delimiter) != std::string::npos) found += delimiter;
  }
  return found;
}

Votes count_votes(const Outline& outline, const Extent& input, const Hints& hints) {
  if (outline.is_too_wide) return {.divides_most = true};
  // A quote that is never closed is a table's fault only if it is a table without quotes too.
  if (outline.error && outline.dialect.quote != 0) {
    const std::size_t rows = outline.rows.size() + kRowsCompared;
    return count_votes(outline_rows(outline.dialect.unquoted(), input, hints.row_limit, rows),
                       input, hints);
  }
  const auto is_divided = [](const RowShape& row) { return row.is_plain && row.width > 1; };
  const auto first = std::ranges::find_if(outline.rows, is_divided);
  const auto end = std::find_if(outline.rows.rbegin(), outline.rows.rend(), is_divided).base();
  if (first == outline.rows.end()) return {};
  const Widths widths({first, end});
  const std::size_t even = widths.even_rows();
  const bool is_above_notes =
      first == outline.rows.begin() && even == widths.rows() && even > 3 && widths.usual() > 2;
  return {.divides_most = is_above_notes || outline.widths.are_most_divided(),
          .is_mostly_even = 20 * widths.count(1) <= widths.rows() || 3 * even >= 2 * widths.rows(),
          .is_even = 10 * even >= 9 * widths.rows(),
          .even_rows = even};
}

bool is_punctuation(const FirstRows& rows) {
  if (rows.dialect().delimiter == '\t') return is_padded_with_tabs(rows.lines_below());
  if (rows.dialect().delimiter != ',') return false;
  std::size_t spaced = 0;
  std::size_t tight = 0;
  const auto count = [&](std::string_view line) {
    int brackets = 0;
    for (std::size_t at = 0; at + 1 < line.size(); ++at) {
      brackets += int{line[at] == '('} - int{line[at] == ')'};
      if (line[at] != ',') continue;
      // Prose has no quoted cells.
      const bool is_spaced = line[at + 1] == ' ' && !trim(line.substr(at + 1)).starts_with('"');
      ++(is_spaced || brackets > 0 ? spaced : tight);
    }
  };
  count(rows.text());
  if (tight > 0 && spaced == 0) return false;
  std::ranges::for_each(rows.lines_below(), count);
  return spaced > 9 * tight;  // prose has a number such as 1,200 at times
}

void drop_those_inside_quotes(std::vector<Reading>& readings, const Extent& input,
                              const Hints& hints) {
  if (readings.size() < 2 || read_start(input).find(hints.quote.value_or('"')) == std::string::npos)
    return;
  std::vector<std::size_t> order(readings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](auto i) { return readings[i].outline.widths.even_rows(); });
  for (const std::size_t index : order) {
    const Outline& outline = readings[index].outline;
    if (!outline.widths.are_most_divided()) continue;
    const QuoteCensus quotes = count_quotes(outline, input, hints.row_limit);
    if (quotes.misplaced > 0 || quotes.well_formed == 0) continue;
    std::erase_if(readings, [&, own = outline.dialect.delimiter](const Reading& reading) {
      const Outline& inner = reading.outline;
      const char delimiter = inner.dialect.delimiter;
      return delimiter != own && quotes.enclose[static_cast<unsigned char>(delimiter)] &&
             (inner.dialect.quote == 0 || inner.error ||
              count_quotes(inner, input, hints.row_limit).misplaced > 0);
    });
    return;
  }
}

}  // namespace rowsort::format

#include "format/delimited/delimiter_votes.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "format/delimited/reading.h"
#include "format/text/lines.h"
#include "format/text/printed.h"

namespace rowsort::format {
namespace {

bool divides_most(const Widths& widths) { return 2 * widths.count(1) < widths.rows(); }

std::size_t even_rows(const Reading& reading) {
  const Widths widths(reading.outline.rows);
  return widths.count(widths.usual(2));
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

bool starts_with_any(const Extent& input, std::string_view characters) {
  return read_start(input).find_first_of(characters) != std::string::npos;
}

Votes count_votes(const Outline& outline, const Extent& input, const Hints& hints) {
  if (outline.is_too_wide) return {.divides_most = true};
  // A quote that is never closed is a table's fault only if it is a table without quotes too.
  if (outline.error && outline.dialect.quote != 0) {
    Dialect unquoted = outline.dialect;
    unquoted.quote = 0;
    unquoted.quote_is_tentative = false;
    return count_votes(
        outline_rows(unquoted, input, hints.row_limit, outline.rows.size() + kRowsCompared), input,
        hints);
  }
  const auto is_divided = [](const Outline::Row& row) { return row.is_plain && row.width > 1; };
  const auto first = std::ranges::find_if(outline.rows, is_divided);
  const auto end = std::find_if(outline.rows.rbegin(), outline.rows.rend(), is_divided).base();
  if (first == outline.rows.end()) return {};
  const Widths widths({first, end});
  const std::size_t even = widths.count(widths.usual(2));
  const bool is_above_notes =
      first == outline.rows.begin() && even == widths.rows() && even > 3 && widths.usual() > 2;
  return {.divides_most = is_above_notes || divides_most(Widths(outline.rows)),
          .is_mostly_even = 20 * widths.count(1) <= widths.rows() || 3 * even >= 2 * widths.rows(),
          .is_even = 10 * even >= 9 * widths.rows(),
          .even_rows = even};
}

std::string find_delimiters(const Extent& input, const Hints& hints) {
  std::string found = delimiters_in(input);
  std::erase_if(found, [&](char delimiter) {
    const Dialect dialect = usual_dialect(delimiter, hints);
    const Outline outline = outline_rows(dialect, input, hints.row_limit, kRowsCompared);
    return !count_votes(outline, input, hints).divides_most;
  });
  return found;
}

bool is_punctuation(const Dialect& dialect, const FirstRows& rows) {
  if (dialect.delimiter == '\t') return is_padded_with_tabs(rows.lines_below());
  if (dialect.delimiter != ',') return false;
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
  const bool starts_tight = tight > 0 && spaced == 0;
  std::ranges::for_each(rows.lines_below(), count);
  return !starts_tight && spaced > 9 * tight;  // prose has a number such as 1,200 at times
}

void drop_those_inside_quotes(std::vector<Reading>& readings, const Extent& input,
                              const Hints& hints) {
  if (readings.size() < 2 || !starts_with_any(input, std::string{hints.quote.value_or('"')}))
    return;
  std::vector<std::size_t> order(readings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](auto i) { return even_rows(readings[i]); });
  for (const std::size_t index : order) {
    const Outline& outline = readings[index].outline;
    if (!divides_most(Widths(outline.rows))) continue;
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

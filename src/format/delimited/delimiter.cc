#include "format/delimited/delimiter.h"

#include <vector>

#include "format/delimited/first_rows.h"
#include "format/delimited/quote_census.h"
#include "format/text/added_cells.h"
#include "format/text/line_format.h"
#include "format/text/lines.h"

namespace rowsort::format {
namespace {

constexpr char kBlanks = ' ';

Dialect dialect_for(char delimiter, const Hints& hints) {
  Dialect dialect{.delimiter = delimiter,
                  .quote = hints.quote.value_or('"'),
                  .escape = hints.escape,
                  .escapes_only_in_quotes = hints.escapes_only_in_quotes,
                  .splits_at_blanks = delimiter == kBlanks,
                  .skips_leading_tabs = delimiter == '\t' && hints.indented,
                  .row_ends = hints.zero_terminated    ? RowEnds::kNul
                              : hints.returns_are_data ? RowEnds::kFeed
                                                       : RowEnds::kAny};
  if (delimiter == '\t' && !hints.quote) {
    dialect.quote_is_tentative = !hints.is_retry;
    if (hints.is_retry) dialect.quote = 0;
  }
  return dialect;
}

// The usual delimiters that occur near the start, or all of them if its first row is too long.
std::string delimiters_to_try(const Extent& extent) {
  constexpr std::string_view kUsual = "\t,;|";
  const std::string start = read_some(*extent.input, extent.begin, 64 * kKiB);
  std::string found;
  for (const char delimiter : kUsual) {
    if (start.find(delimiter) != std::string::npos) found += delimiter;
  }
  return found.empty() && start.size() < extent.size() ? std::string(kUsual) : found;
}

class Chooser {
 public:
  Chooser(const Extent& extent, const Hints& hints, std::size_t max_rows)
      : extent_(extent),
        hints_(hints),
        max_rows_(max_rows),
        by_name_(hints.names > 0 && hints.header_rows != 0) {}

  [[nodiscard]] Candidate read(char delimiter) const {
    Candidate candidate{outline(delimiter), std::nullopt};
    candidate.header = header_of(candidate.outline);
    return candidate;
  }

  Candidate choose() {
    std::vector<Outline> outlines;
    for (const char delimiter : delimiters_to_try(extent_)) {
      const Outline& tried = outlines.emplace_back(outline(delimiter));
      if (auto header = unbeatable_header(tried))
        return {std::move(outlines.back()), std::move(header)};
    }
    std::ranges::stable_sort(outlines, std::greater(), rows_of_one_width);
    drop_those_inside_quotes(outlines);
    if (!by_name_) prefer_better_columns(outlines);

    std::optional<Candidate> regular;  // the best that divides most rows, whatever its header
    std::exception_ptr too_wide;
    for (Outline& tried : outlines) {
      if (tried.is_too_wide) too_wide = tried.error;
      const bool divides = divides_most_rows(tried);
      if (!by_name_ && (!divides || is_listing_with_commas(tried) || has_only_added_cells(tried)))
        continue;
      Candidate candidate{std::move(tried), std::nullopt};
      candidate.header = header_of(candidate.outline);
      if (!by_name_ || has_names(candidate, 2)) return candidate;
      if (divides && !regular) regular = std::move(candidate);
    }
    if (too_wide && !regular) std::rethrow_exception(too_wide);
    return by_name_ ? choose_by_name(std::move(regular)) : choose_by_shape();
  }

 private:
  [[nodiscard]] Outline outline(char delimiter) const {
    return outline_rows(dialect_for(delimiter, hints_), extent_, hints_.row_limit, max_rows_);
  }

  [[nodiscard]] std::optional<Header> header_of(const Outline& outline) const {
    return find_header(outline.dialect, extent_, Widths(outline.rows).usual(), hints_);
  }

  // It is the first row, has the keys' names and no quote, and every row is as wide.
  [[nodiscard]] std::optional<Header> unbeatable_header(const Outline& tried) const {
    const auto is_regular = [&](const Outline::Row& row) {
      return row.is_plain && row.width > 1 && row.width == tried.rows[0].width;
    };
    if (!by_name_ || tried.error || !std::ranges::all_of(tried.rows, is_regular))
      return std::nullopt;
    std::optional<Header> header = header_of(tried);
    const bool is_sure = header && header->is_complete && header->row == 0 &&
                         header->text.find(hints_.quote.value_or('"')) == std::string::npos;
    return is_sure ? header : std::nullopt;
  }

  static std::size_t rows_of_one_width(const Outline& outline) {
    const Widths widths(outline.rows);
    return widths.count(widths.usual(2));
  }

  static bool divides_most_rows(const Outline& outline) {
    const Widths widths(outline.rows);
    return 2 * widths.count(1) < widths.rows();
  }

  // As from ls -l /dev: no key could lie in these columns, and each comma is followed by a blank.
  [[nodiscard]] bool is_listing_with_commas(const Outline& tried) const {
    if (tried.dialect.delimiter != ',' || tried.rows[0].width > 1 ||
        Widths(tried.rows).widest() >= hints_.last_position) {
      return false;
    }
    const std::string start = read_some(*extent_.input, extent_.begin, 4 * kKiB);
    const auto is_tight = [](char a, char b) { return a == ',' && b != ' '; };
    return std::ranges::adjacent_find(start, is_tight) == start.end();
  }

  // A position lies past what the tabs of --rank or --count divide.
  [[nodiscard]] bool has_only_added_cells(const Outline& tried) const {
    return tried.dialect.delimiter == '\t' && Widths(tried.rows).widest() < hints_.last_position &&
           count_added_cells(extent_, hints_) > 0;
  }

  static bool has_names(const Candidate& candidate, std::size_t least_width) {
    const auto& header = candidate.header;
    return header && header->is_complete && header->names.size() >= least_width;
  }

  // A delimiter that occurs inside another's quoted cells leaves their quotes out of place.
  void drop_those_inside_quotes(std::vector<Outline>& outlines) const {
    if (outlines.size() < 2 || (divides_most_rows(outlines[0]) && !divides_most_rows(outlines[1]) &&
                                (!by_name_ || has_names({{}, header_of(outlines[0])}, 2)))) {
      return;
    }
    for (const Outline& outer : outlines) {
      if (!divides_most_rows(outer)) continue;
      const QuoteCensus quotes = count_quotes(outer, extent_, hints_.row_limit);
      if (quotes.misplaced > 0 || quotes.well_formed == 0) continue;
      std::erase_if(outlines, [&, own = outer.dialect.delimiter](const Outline& inner) {
        const char delimiter = inner.dialect.delimiter;
        return delimiter != own && quotes.enclose[static_cast<unsigned char>(delimiter)] &&
               (inner.dialect.quote == 0 || inner.error ||
                count_quotes(inner, extent_, hints_.row_limit).misplaced > 0);
      });
      return;
    }
  }

  // Among those that divide equally many rows. A header, or a tab, is better evidence than types.
  void prefer_better_columns(std::vector<Outline>& outlines) const {
    for (std::size_t i = 1; i < outlines.size(); ++i) {
      Outline& best = outlines[0];
      if (best.dialect.delimiter == '\t' || !divides_most_rows(outlines[i]) ||
          rows_of_one_width(outlines[i]) != rows_of_one_width(best)) {
        return;
      }
      const FirstRows rival(outlines[i].dialect, extent_, hints_);
      if (hints_.header_rows ? *hints_.header_rows > 0 : !rival.is_data()) continue;
      const auto score = [](const FirstRows& rows, const Outline& outline) {
        return std::pair(rows.typed_columns(), Widths(outline.rows).usual());
      };
      if (score(rival, outlines[i]) > score(FirstRows(best.dialect, extent_, hints_), best)) {
        std::swap(best, outlines[i]);
      }
    }
  }

  // Times, addresses and sentences hold colons too, so these must do better than blanks.
  [[nodiscard]] bool needs_colons(const Outline& words) const {
    constexpr std::size_t kMoreThanInAStamp = 5;
    const Widths by_blanks(words.rows);
    if (by_blanks.count(by_blanks.usual(2)) == by_blanks.rows()) return false;
    const Widths widths(outline(':').rows);
    return widths.count(widths.usual(2)) == widths.rows() &&
           widths.usual() >= hints_.last_position &&
           (by_blanks.count(1) > 0 || widths.usual() >= kMoreThanInAStamp);
  }

  [[nodiscard]] Candidate choose_by_name(std::optional<Candidate> regular) const {
    Candidate whole = read(kLines.delimiter);
    if (has_names(whole, 1) && !whole.header->has_content_above) return whole;
    Candidate words = read(kBlanks);
    if (regular) {
      // A word somewhere in a delimited table is no header, but `size name` over `1,200 a` is.
      const char delimiter = regular->outline.dialect.delimiter;
      const bool is_above = has_names(words, 2) && !words.header->has_content_above &&
                            regular->header && words.header->begin <= regular->header->begin &&
                            (words.header->text.find(delimiter) == std::string::npos ||
                             (delimiter == '\t' && count_added_cells(extent_, hints_) > 0));
      return is_above ? std::move(words) : std::move(*regular);
    }
    if (has_names(words, 2)) return words;
    if (has_names(whole, 1)) return whole;
    Candidate fields = read(':');
    return divides_most_rows(fields.outline) && has_names(fields, 2) &&
                   !fields.header->has_content_above
               ? std::move(fields)
               : std::move(words);
  }

  [[nodiscard]] Candidate choose_by_shape() const {
    Candidate words = read(kBlanks);
    if (hints_.needs_columns && needs_colons(words.outline)) return read(':');
    const Widths widths(words.outline.rows);
    if (hints_.needs_columns || widths.most_have(widths.usual(2))) return words;
    return read(kLines.delimiter);
  }

  const Extent& extent_;
  const Hints& hints_;
  std::size_t max_rows_;
  bool by_name_;
};

Candidate choose_delimiter(const Extent& extent, const Hints& hints, std::size_t max_rows) {
  Chooser chooser(extent, hints, max_rows);
  const auto delimiter = hints.delimiter ? hints.delimiter : declared_delimiter(extent);
  return delimiter ? chooser.read(*delimiter) : chooser.choose();
}

// Its rows can be read, have one width, and hold the keys' names.
bool is_regular(const Candidate& candidate, const Hints& hints) {
  const auto& [outline, header] = candidate;
  if (outline.error || (hints.names > 0 && header && !header->is_complete)) return false;
  const std::size_t top = std::min(header ? header->row : 0, outline.rows.size());
  const Widths widths(std::span(outline.rows).subspan(top));
  return widths.count(widths.usual()) == widths.rows();
}

bool is_well_formed(const Candidate& candidate, const Extent& extent, const Hints& hints) {
  return is_regular(candidate, hints) &&
         count_quotes(candidate.outline, extent, hints.row_limit).run_on == 0;
}

// The ways to quote other than RFC 4180's, in the order that they are tried.
struct Quoting {
  std::string_view sign;
  std::optional<char> quote;
  char escape = 0;
  bool escapes_only_in_quotes = false;

  [[nodiscard]] Hints in(Hints hints) const {
    hints.quote = quote;
    hints.escape = escape;
    hints.escapes_only_in_quotes = escapes_only_in_quotes;
    return hints;
  }
};

constexpr Quoting kSpark{"\\\"", std::nullopt, '\\', true};
constexpr std::array kQuotings{kSpark, Quoting{"\\\"", std::nullopt, '\\'}, Quoting{"'", '\''}};

std::string start_of(const Extent& extent) {
  return read_some(*extent.input, extent.begin, 64 * kKiB);
}

}  // namespace

bool may_have_spark_escapes(const Dialect& dialect, const Hints& hints) {
  return !hints.quote && dialect.quote == '"' && dialect.escape == 0 && dialect.has_delimiter() &&
         dialect.delimiter != '\t';
}

Candidate choose_dialect(const Extent& extent, const Hints& hints, std::size_t max_rows) {
  Candidate usual = choose_delimiter(extent, hints, max_rows);
  // Among lines that end in LF, a CR that leaves rows ragged is in a cell.
  if (usual.outline.dialect.row_ends == RowEnds::kAny && usual.outline.dialect.has_delimiter() &&
      !is_regular(usual, hints) && whole_lines(extent, hints).row_ends == RowEnds::kFeed) {
    Hints other = hints;
    other.returns_are_data = true;
    Candidate tried = Chooser(extent, other, max_rows).read(usual.outline.dialect.delimiter);
    if (is_regular(tried, hints)) return tried;
  }
  if (hints.quote || hints.escape != 0) return usual;
  // The first try met an escape further down, in this input or another.
  if (hints.is_retry && may_have_spark_escapes(usual.outline.dialect, hints)) {
    Candidate tried =
        Chooser(extent, kSpark.in(hints), max_rows).read(usual.outline.dialect.delimiter);
    if (is_well_formed(tried, extent, hints) || !is_well_formed(usual, extent, hints)) return tried;
  }
  const std::string start = start_of(extent);
  for (const Quoting& quoting : kQuotings) {
    if (start.find(quoting.sign) == std::string::npos) continue;
    // An apostrophe is seldom a quote.
    if (quoting.quote ? is_regular(usual, hints) : is_well_formed(usual, extent, hints)) break;
    Candidate tried = choose_delimiter(extent, quoting.in(hints), max_rows);
    if (!tried.outline.dialect.has_delimiter() || !is_regular(tried, hints)) continue;
    const QuoteCensus quotes = count_quotes(tried.outline, extent, hints.row_limit);
    if (quotes.run_on == 0 && quotes.well_formed > 0) return tried;
  }
  return usual;
}

std::string needed_quoting(const Extent& extent, const Dialect& dialect) {
  if (dialect.quote == 0 || !dialect.has_delimiter()) return "";
  const std::string start = start_of(extent);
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
  const std::string start = start_of(extent);
  const auto holds = [&](std::string_view sign) { return start.find(sign) != std::string::npos; };
  const bool is_usual = first == dialect_for(first.delimiter, hints);
  if (is_usual && std::ranges::none_of(kQuotings, holds, &Quoting::sign)) return first;
  // What only the first input showed may come late in this one.
  if (!is_usual && (first.quote == '"' || !holds("\"")) &&
      is_well_formed({outline_rows(first, extent, hints.row_limit, kHeadRows), {}}, extent,
                     hints)) {
    return first;
  }
  Hints own = hints;
  own.delimiter = first.delimiter;
  own.returns_are_data = first.row_ends == RowEnds::kFeed;
  return choose_dialect(extent, own, kHeadRows).outline.dialect;
}

}  // namespace rowsort::format

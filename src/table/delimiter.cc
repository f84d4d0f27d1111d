#include "table/delimiter.h"

#include <vector>

#include "table/lines.h"

namespace rowsort::table {
namespace {

Dialect dialect_for(char delimiter, const Hints& hints) {
  Dialect dialect{.delimiter = delimiter,
                  .quote = hints.quote.value_or('"'),
                  .escape = hints.escape,
                  .indented = hints.indented};
  if (delimiter == '\t' && !hints.quote) {
    dialect.quote_is_tentative = !hints.tabs_are_unquoted;
    if (hints.tabs_are_unquoted) dialect.quote = 0;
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
  Chooser(const Extent& extent, const Hints& hints, std::size_t most_rows)
      : extent_(extent),
        hints_(hints),
        most_rows_(most_rows),
        by_name_(hints.names > 0 && hints.header_rows != 0) {}

  [[nodiscard]] Candidate read(char delimiter) const {
    Candidate candidate{outline(delimiter), std::nullopt};
    candidate.header = header_of(candidate.outline);
    return candidate;
  }

  Candidate choose() {
    std::vector<Outline> outlines;
    for (const char delimiter : delimiters_to_try(extent_)) outlines.push_back(outline(delimiter));
    std::ranges::stable_sort(outlines, std::greater(), rows_of_one_width);

    std::optional<Candidate> regular;  // the best that divides most rows, whatever its header
    for (Outline& tried : outlines) {
      const bool divides = divides_most_rows(tried);
      if (!divides && !by_name_) continue;
      Candidate candidate{std::move(tried), std::nullopt};
      candidate.header = header_of(candidate.outline);
      if (!by_name_ || has_names(candidate, 2)) return candidate;
      if (divides && !regular) regular = std::move(candidate);
    }
    return by_name_ ? choose_by_name(std::move(regular)) : choose_by_shape();
  }

 private:
  [[nodiscard]] Outline outline(char delimiter) const {
    return outline_rows(dialect_for(delimiter, hints_), extent_, hints_.row_limit, most_rows_);
  }

  [[nodiscard]] std::optional<Header> header_of(const Outline& outline) const {
    return find_header(outline.dialect, extent_, Widths(outline.rows).usual(), hints_);
  }

  static std::size_t rows_of_one_width(const Outline& outline) {
    const Widths widths(outline.rows);
    return widths.count(widths.usual(2));
  }

  static bool divides_most_rows(const Outline& outline) {
    const Widths widths(outline.rows);
    return 2 * widths.count(1) < widths.rows();
  }

  static bool has_names(const Candidate& candidate, std::size_t least_width) {
    const auto& header = candidate.header;
    return header && header->is_complete && header->names.size() >= least_width;
  }

  [[nodiscard]] Candidate choose_by_name(std::optional<Candidate> regular) const {
    Candidate whole = read(Dialect::kOneColumn);
    if (has_names(whole, 1) && !whole.header->has_content_above) return whole;
    Candidate words = read(Dialect::kBlanks);
    if (regular) {
      // A word somewhere in a delimited table is no header, but `size name` over `1,200 a` is.
      const bool is_above =
          has_names(words, 2) && !words.header->has_content_above && regular->header &&
          words.header->begin <= regular->header->begin &&
          words.header->text.find(regular->outline.dialect.delimiter) == std::string::npos;
      return is_above ? std::move(words) : std::move(*regular);
    }
    if (has_names(words, 2) || !has_names(whole, 1)) return words;
    return whole;
  }

  [[nodiscard]] Candidate choose_by_shape() const {
    Candidate words = read(Dialect::kBlanks);
    const Widths widths(words.outline.rows);
    if (hints_.needs_columns || widths.most_have(widths.usual(2))) return words;
    return read(Dialect::kOneColumn);
  }

  const Extent& extent_;
  const Hints& hints_;
  std::size_t most_rows_;
  bool by_name_;
};

}  // namespace

Candidate choose_delimiter(const Extent& extent, const Hints& hints, std::size_t most_rows) {
  Chooser chooser(extent, hints, most_rows);
  const auto delimiter = hints.delimiter ? hints.delimiter : declared_delimiter(extent);
  return delimiter ? chooser.read(*delimiter) : chooser.choose();
}

}  // namespace rowsort::table

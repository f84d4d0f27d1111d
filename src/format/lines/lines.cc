#include "format/lines/lines.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "format/delimited/first_rows.h"
#include "format/delimited/header.h"
#include "format/formats.h"
#include "format/text/indented.h"
#include "format/text/line_format.h"
#include "format/text/printed.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

// The end of the first `count` words of `line`.
std::size_t end_of_words(std::string_view line, std::size_t count) {
  std::size_t at = 0;
  for (; count > 0; --count) {
    while (at < line.size() && is_blank(line[at])) ++at;
    while (at < line.size() && !is_blank(line[at])) ++at;
  }
  return at;
}

// How many words make the one value that starts each line, or 0 if not several do.
std::size_t count_leading_words(const FirstRows& lines, const Hints& hints) {
  constexpr std::size_t kLongestValue = 5;
  const auto below = lines.lines_below();
  if (!hints.fit || below.empty() || start_with_counts(lines)) return 0;
  const std::string first = without_escape_codes(lines.text());
  if (first.find(",\"") != std::string::npos) return 0;  // a quoted cell may span lines
  for (std::size_t count = kLongestValue; count > 1; --count) {
    const auto start = [count](std::string_view line) {
      return std::string(trim(line.substr(0, end_of_words(line, count))));
    };
    if (end_of_words(first, count) == end_of_words(first, count - 1) ||
        std::ranges::none_of(start(first), is_digit)) {
      continue;
    }
    std::vector<std::string> column(below.size());
    std::ranges::transform(below, column.begin(), start);
    const Fit fit = hints.fit(column, start(first));
    if (fit.kind == Fit::kValue && fit.misfits_below == 0 && !fit.is_number) return count;
  }
  return 0;
}

class WholeLineCutter : public CellCutter {
 public:
  WholeLineCutter(const Head& head, std::vector<Wanted> wanted)
      : CellCutter(std::move(wanted)), facts_(std::get<ListFacts>(head.facts)) {}

  std::span<const std::string_view> cut(std::size_t index) override {
    const bool untrimmed = wanted_[index].untrimmed;
    cells_.resize(batch_->size());
    for (std::size_t row = 0; row < cells_.size(); ++row) {
      cells_[row] = untrimmed ? batch_->row(row) : trim(batch_->row(row));
    }
    if (facts_.has_colours && !untrimmed) strip_colours(cells_, uncoloured_);
    for (std::size_t row = 0; facts_.leading_words > 0 && row < cells_.size(); ++row) {
      const std::string_view line = cells_[row];
      const std::size_t end = end_of_words(line, facts_.leading_words);
      cells_[row] = wanted_[index].column == 0 ? line.substr(0, end) : trim(line.substr(end));
    }
    return cells_;
  }

  void shrink() override { uncoloured_.release(); }

 private:
  ListFacts facts_;
  Bytes uncoloured_;
  Buffer<std::string_view> cells_;
};

class PlainLinesFormat : public LineFormat {
 public:
  using LineFormat::LineFormat;

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    require_same_row_ends(head(), input, hints, first_name);
    Head later;
    later.dialect = head().dialect;
    keep_on_top(input, hints.header_rows.value_or(0), hints.row_limit, later);
    return LaterRows{later.data_begin};
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return std::make_unique<WholeLineCutter>(head(), std::move(wanted));
  }
};

Head lines_head(const Extent& input, const Hints& hints, const Dialect& dialect,
                std::uint64_t top_rows) {
  Head head;
  head.facts = ListFacts();
  head.dialect = dialect;
  head.seeks_footer = false;
  head.columns = head.widest = 1;
  head.has_missing_cells = false;
  head.mean_row_bytes =
      outline_rows(dialect, input, hints.row_limit, hints.max_rows).mean_row_bytes();
  keep_on_top(input, top_rows, hints.row_limit, head);
  return head;
}

// The total of ls -l.
bool starts_with_block_count(const FirstRows& lines) {
  if (lines.lines_below().empty()) return false;
  std::vector<std::string_view> words;
  split_at_blanks(lines.lines_below()[0], words);
  return is_block_count(lines.text(), words.size()) &&
         words[0].find_first_not_of("-bcdlpsrwxStT.+@") == std::string_view::npos;
}

void propose_list(const Extent& input, const Hints& hints, Candidates& all) {
  const Dialect dialect = whole_lines(input, hints);
  if (!hints.format.empty()) {
    return all.push_back({"lines", "", {}, [input, &hints, dialect] {
                            return lines_head(input, hints, dialect, hints.header_rows.value_or(0));
                          }});
  }
  if (hints.has_dialect()) return;
  Candidate list{"a list", "--format lines"};
  list.evidence.has_keys =
      hints.names == 0 && !hints.needs_columns && hints.header_rows.value_or(0) == 0;
  std::uint64_t top_rows = 0;
  std::size_t leading_words = 0;
  bool is_numbered = false;
  if (list.evidence.has_keys) {
    // Comments above values misfit them, as a header would.
    const auto rows = outline_rows(dialect, input, hints.row_limit, kRowsCompared).rows;
    const auto row = std::ranges::find_if(rows, &RowShape::is_plain);
    const FirstRows lines(dialect, input.from(row == rows.end() ? input.begin : row->begin), hints);
    const bool has_values = are_single_values(lines);
    if (!has_values && !hints.has_keys()) leading_words = count_leading_words(lines, hints);
    // A month is one word, also where it starts a date.
    list.evidence.is_one_value = (has_values || leading_words > 0) && hints.first_type != "month";
    is_numbered = are_numbered_in_brackets(lines);
    if (has_values && std::ranges::any_of(rows.begin(), row, &RowShape::starts_with_hash) &&
        std::ranges::none_of(row, rows.end(), &RowShape::starts_with_hash)) {
      top_rows = static_cast<std::uint64_t>(row - rows.begin());
    }
    if (row == rows.begin() && starts_with_block_count(lines)) top_rows = 1;
  }
  list.head = [input, &hints, dialect, top_rows, leading_words, is_numbered] {
    Head head = lines_head(input, hints, dialect, top_rows);
    head.is_list = true;
    head.has_missing_cells = true;
    head.facts = ListFacts{starts_with_colours(input), leading_words};
    if (leading_words > 0) head.columns = head.widest = 2;
    if (is_numbered) head.types[""] = "alpha";
    head.evidence = "it shows no sign of a table";
    return head;
  };
  all.push_back(std::move(list));
}

}  // namespace

constexpr FormatType kListType{"lines", Signature::kNone, propose_list,
                               open_flat_or_tree<PlainLinesFormat>};

}  // namespace rowsort::format

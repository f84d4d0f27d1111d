// Tables whose cells are separated by one character or by runs of blanks, with quotes, a header and
// a footer.
#include <algorithm>
#include <array>
#include <memory>

#include "base/fail.h"
#include "base/text.h"
#include "base/tuning.h"
#include "format/appender.h"
#include "format/delimited/cells.h"
#include "format/delimited/decimal_marks.h"
#include "format/delimited/rewriter.h"
#include "format/delimited/table_head.h"
#include "format/delimited/united_margins.h"
#include "format/delimited/united_table.h"
#include "format/formats.h"
#include "format/text/footer.h"
#include "format/text/indented.h"
#include "format/text/line_format.h"
#include "format/text/quoting.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

std::string name_as_cell(const std::string& name, Dialect dialect, char delimiter) {
  const auto is_mark = [&](char c) {
    return c == dialect.quote || (dialect.escapes_only_in_quotes && c == dialect.escape);
  };
  dialect.delimiter = delimiter;
  Bytes cell;
  const bool wants_quotes = trim(name) != name || std::ranges::any_of(name, is_mark);
  if (const auto misfit = append_content(dialect, name, wants_quotes, cell)) {
    refuse_name(name, *misfit);
  }
  return std::string(cell.view());
}

char separator_of(const Dialect& dialect) {
  return dialect.has_delimiter() ? dialect.delimiter : '\t';
}

// New cells follow the delimiter, and short rows are padded up to them.
class DelimitedAppender : public CellAppender {
 public:
  DelimitedAppender(const Head& head, std::span<const std::string> names)
      : CellAppender(names.size(), {separator_of(head.dialect)}),
        head_(head),
        has_delimiter_(head.dialect.has_delimiter()),
        delimiter_(separator_of(head.dialect)) {
    if (std::ranges::any_of(std::array{delimiter_, head.dialect.quote, head.dialect.escape},
                            is_digit)) {
      fail(kUsage,
           "numbers cannot be added to a table whose delimiter, quote or escape is a digit");
    }
    delimiters_.assign(has_delimiter_ ? head.columns + 1 : 1, delimiter_);
    if (!head.header) return;
    // `names` counts the first column under R's short header too.
    std::string heading(has_delimiter_ ? left_after(head.columns, head.names.size()) : 0,
                        delimiter_);
    for (const std::string& name : names) {
      heading += delimiter_ + name_as_cell(name, head.dialect, delimiter_);
    }
    extend_header(head, std::move(heading));
  }

  void append(const NumberedRows& rows, io::Output& out) override {
    const std::string_view text(rows.text, rows.ends.back());
    std::size_t next = 0;  // in the batch
    std::size_t scanned = 0;
    write(rows, out, [&](std::string_view row, std::uint32_t begin) {
      std::size_t absent = 0;
      if (has_delimiter_) {
        // A CR and the empty row after it are scanned as one.
        if (next == scanned || batch_.begin(next) != begin) {
          scan(head_.dialect, {text, begin, UINT32_MAX, UINT32_MAX}, batch_);
          next = 0;
          scanned = batch_.size();
        }
        const std::size_t width = next < scanned ? batch_.width(next++) : head_.columns;
        absent = left_after(head_.columns, width);
        if (absent > 0 && is_misread(next - 1, row)) absent = 0;
      }
      return Place{without_line_end(row).size(), {delimiters_.data(), absent + 1}};
    });
  }

 private:
  // An input may need its own quoting only past its start, and then its rows keep their bytes.
  bool is_misread(std::size_t index, std::string_view row) {
    const bool is_whole = batch_.begin(index + 1) - batch_.begin(index) == row.size();
    if (is_whole && !has_run_on(head_.dialect, batch_, index)) return false;
    const Dialect usual{.delimiter = delimiter_, .row_ends = head_.dialect.row_ends};
    std::array others{usual, usual, with_spark_escapes(usual)};
    others[0].quote = 0;
    return std::ranges::any_of(others, [&](const Dialect& other) {
      return regular_row_size(other, row, head_.columns, other_) == row.size();
    });
  }

  const Head& head_;
  bool has_delimiter_;
  char delimiter_;
  Bytes delimiters_;
  RowBatch batch_;
  RowBatch other_;
};

// Of the input that has the row at `offset`.
std::size_t width_at(const Findings& found, std::uint64_t offset) {
  const auto after = std::ranges::upper_bound(found.heads, offset, {}, &InputHead::first_offset);
  const TableFacts& own = std::get<TableFacts>(after[-1].head->facts);
  return own.rewriting ? own.width : std::get<TableFacts>(found.heads[0].head->facts).width;
}

class TableFormat : public LineFormat {
 public:
  using LineFormat::LineFormat;

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    if (!joins_unlike_inputs()) require_same_row_ends(head(), input, hints, first_name);
    if (has_other_row_ends(head(), input, hints)) return std::nullopt;
    return find_later_table(input, hints, head(), first_name);
  }

  // Words have no way to leave a cell empty.
  [[nodiscard]] bool joins_unlike_inputs() const override {
    return head().header && !head().dialect.splits_at_blanks;
  }

  [[nodiscard]] std::optional<LaterRows> find_unlike_rows(const Extent& input, const Hints& hints,
                                                          const std::string& first_name,
                                                          const Detect& detect) const override {
    return find_unlike_table(input, hints, head(), first_name, detect);
  }

  [[nodiscard]] Style find_style(const Extent& rows, const Hints& hints) const override {
    return find_table_style(head(), rows, hints);
  }

  [[nodiscard]] std::string find_marks(const Extent& rows, const Hints& hints) const override {
    return joins_unlike_inputs() ? find_decimal_marks(head(), rows, hints.row_limit) : "";
  }

  [[nodiscard]] std::optional<UnitedHeads> unite(const Margins& margins,
                                                 const Hints& hints) const override {
    return unite_tables(margins, hints);
  }

  void require_column(std::size_t column) const override { require_in_every_input(head(), column); }

  [[nodiscard]] std::size_t own_column(std::size_t column, const std::string& name) const override {
    if (!facts_.rewriting) return Format::own_column(column, name);
    const Rewriting& plan = *facts_.rewriting;
    if (column >= plan.columns) return column - plan.columns + plan.places.size();
    const auto place = [&](std::uint32_t own) { return plan.places[own]; };
    const auto found = std::ranges::lower_bound(order_, column, {}, place);
    return found != order_.end() && place(*found) == column ? *found : kMaxColumns;
  }

  [[nodiscard]] std::unique_ptr<RowRewriter> rewriter() const override {
    if (!facts_.rewriting || facts_.rewriting->keeps_rows) return nullptr;
    return std::make_unique<TableRewriter>(head());
  }

  [[nodiscard]] Footer find_footer(const Extent& rows, const Hints& hints) const override {
    return format::find_footer(rows, {head().dialect, facts_.width, footer_rows(hints),
                                      hints.row_limit, head().is_list, hints.threads});
  }

  std::uint32_t guess_row_start(std::string_view text, RowBatch& scratch) const override {
    return format::guess_row_start(head().dialect, text, facts_.width, scratch);
  }

  // A line either starts a row, or goes on with a quoted cell.
  [[nodiscard]] std::vector<std::uint64_t> possible_row_starts(
      const Extent& rows, std::uint64_t row_limit) const override {
    std::vector<std::uint64_t> starts = LineFormat::possible_row_starts(rows, row_limit);
    Dialect dialect = head().dialect;
    dialect.quote_is_tentative = false;
    if (!starts.empty() && starts[0] != rows.end && dialect.quote != 0 &&
        !dialect.splits_at_blanks) {
      RowCursor row(dialect, rows.from(starts[0] - 1), row_limit);
      row.start_in_quotes();
      if (row.try_next()) starts.push_back(row.end());
    }
    return starts;
  }

  void refuse_row(const Window& window, std::uint32_t index,
                  std::uint64_t row_limit) const override {
    if (facts_.doubts_escapes) try_spark_escapes(head(), window.text().substr(index));
    LineFormat::refuse_row(window, index, row_limit);
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return make_table_cutter(head(), std::move(wanted));
  }

  // Quotes that a cell does not need are no part of it, so that two programs' exports agree.
  [[nodiscard]] RowContent content() const override {
    const Dialect& dialect = head().dialect;
    if (dialect.quote == 0 || !dialect.has_delimiter()) {
      return Format::content();
    }
    const std::string marks{dialect.quote, dialect.delimiter, dialect.escape, '\r', '\n'};
    return [&dialect, marks, batch = std::make_shared<RowBatch>(),
            plain = std::string()](std::string_view row) mutable -> std::string_view {
      if (row.find(dialect.quote) == std::string_view::npos) return without_line_end(row);
      scan(dialect, {row, 0, 1, 1}, *batch);
      if (batch->end() != row.size()) return without_line_end(row);
      plain.clear();
      for (std::size_t column = 0; column < batch->width(0); ++column) {
        const std::string_view cell = batch->cell(0, column);
        const bool is_needless = cell.starts_with(dialect.quote) && cell.ends_with(dialect.quote) &&
                                 cell.find_first_of(marks, 1) == cell.size() - 1;
        if (column > 0) plain += dialect.delimiter;
        plain += is_needless ? cell.substr(1, cell.size() - 2) : cell;
      }
      return plain;
    };
  }

  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override {
    return std::make_unique<DelimitedAppender>(head(), names);
  }

  [[nodiscard]] std::unique_ptr<TableOutput> open_output(const Anomalies& /*found*/,
                                                         io::Output& output) const override {
    return open_table_output(head(), output);
  }

  // Titles and units must be read only once.
  [[nodiscard]] Extent header_in(const Extent& top) const override {
    if (!head().header) return {top.input, top.begin, top.begin};
    RowCursor row(head().dialect, top.from(head().header->begin), kMaxRowBytes);
    return {top.input, head().header->begin, row.next() ? row.end() : top.end};
  }

  void describe(const Findings& found) const override {
    const Dialect& dialect = head().dialect;
    found.report.delimiter = delimiter_name(dialect);
    found.report.quote = dialect.quote == 0 ? "none" : std::string{dialect.quote};
    found.report.column_names.clear();  // its header shows them

    std::vector<std::string>& warnings = found.report.warnings;
    warnings.insert(warnings.end(), facts_.warnings.begin(), facts_.warnings.end());
    if (!facts_.gaps.empty()) warnings.push_back(describe_gaps(head()));
    found.warn(
        found[kDoubtfulMark],
        "the inputs may differ in their decimal marks, and this one does not show its own, so a "
        "key here may be read a thousand times too large or too small. Use --decimal point or "
        "--decimal comma if all have one mark.");
    found.warn(found[kUnplaced],
               "this row has a cell under no name, which is written after the last column. Give "
               "its column a name.");
    const Anomaly& repeats = found[kRepeatedHeader];
    found.warn(
        repeats,
        fmt::format(
            "this row repeats the header{}, and is sorted as data. If files were joined, "
            "give them to rowsort one by one; if it is data, use --header-rows 1 or -H.",
            repeats.count == 1 ? "" : fmt::format(" ({} do)", counted(repeats.count, "row"))));
    found.warn(found[kSwallowed],
               "the quote that opens here ends on a later line, where it does not fit, so it has "
               "probably swallowed a row. " +
                   quote_advice(dialect));
    found.warn(
        found[kLateComment],
        fmt::format(
            "this row starts with # and is sorted, but the first rows that do were taken for "
            "comments and stay on top. Use --header-rows {} in place of -H to confirm.",
            head().top_rows));
    const Anomaly& ragged = found[kRagged];
    const bool is_of_words = dialect.splits_at_blanks;
    found.warn(
        ragged,
        fmt::format(
            "this row has {}, but the table has {}{}. Such rows are kept, and sorted by the cells "
            "that they have. If that is wrong, check {}.",
            counted(ragged.first_width, is_of_words ? "word" : "cell"),
            counted(width_at(found, ragged.first_offset), "column"),
            ragged.count == 1 ? ""
                              : fmt::format(" ({} differ in all)", counted(ragged.count, "row")),
            is_of_words ? "--delimiter" : "--delimiter, --quote, --escape and --footer-rows"));
  }

 private:
  const TableFacts& facts_ = std::get<TableFacts>(head().facts);
  std::vector<std::uint32_t> order_ =
      facts_.rewriting ? in_table_order(*facts_.rewriting) : std::vector<std::uint32_t>();
};

}  // namespace

constexpr FormatType kTableType{.name = "table",
                                .propose = propose_tables,
                                .open = open_flat_or_tree<TableFormat>,
                                .takes_dialect = true};

}  // namespace rowsort::format

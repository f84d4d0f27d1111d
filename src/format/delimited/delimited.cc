#include "format/delimited/delimited.h"

#include "base/fail.h"
#include "format/blanks/blanks.h"
#include "format/delimited/cells.h"
#include "format/indented/indented.h"
#include "format/text/footer.h"

namespace rowsort::format {

std::unique_ptr<const Format> open_table(Head head) {
  if (head.dialect.splits_at_blanks) return open_blanks(std::move(head));
  return make_format<DelimitedFormat>(std::move(head));
}

std::string delimiter_name(const Dialect& dialect) {
  if (dialect.splits_at_blanks) return "space";
  if (dialect.delimiter == '\t') return "tab";
  return dialect.delimiter == kLines.delimiter ? "none" : std::string{dialect.delimiter};
}

Footer DelimitedFormat::find_footer(const Extent& rows, const Hints& hints) const {
  const auto count = head().has_footer ? hints.footer_rows : hints.footer_rows.value_or(0);
  return format::find_footer(
      rows, {head().dialect, head().width, count, hints.row_limit, head().is_list});
}

void DelimitedFormat::refuse_row(const Window& window, std::uint32_t index,
                                 std::uint64_t row_limit) const {
  if (head().doubts_escapes) try_spark_escapes(head(), window.text().substr(index));
  LineFormat::refuse_row(window, index, row_limit);
}

std::unique_ptr<CellCutter> DelimitedFormat::cutter(std::vector<Wanted> wanted) const {
  return std::make_unique<DelimitedCutter>(head(), std::move(wanted));
}

// Quotes that a cell does not need are no part of it, so that two programs' exports agree.
RowContent DelimitedFormat::content() const {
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

void DelimitedFormat::describe(const Anomalies& found, const Locate& locate, Report& report) const {
  const Dialect& dialect = head().dialect;
  report.delimiter = delimiter_name(dialect);
  report.quote = dialect.quote == 0 ? "none" : std::string{dialect.quote};

  if (const Anomaly& repeats = found[DelimitedCutter::kRepeatedHeader]; repeats.count > 0) {
    report.warnings.push_back(fmt::format(
        "{}: this row repeats the header{}, and is sorted as data. If files were joined, "
        "give them to rowsort one by one; if it is data, use --header-rows 1 or -H.",
        locate(repeats.first_offset),
        repeats.count == 1 ? "" : fmt::format(" ({} do)", counted(repeats.count, "row"))));
  }
  if (const Anomaly& swallowed = found[DelimitedCutter::kSwallowed]; swallowed.count > 0) {
    report.warnings.push_back(fmt::format(
        "{}: the quote that opens here ends on a later line, where it does not fit, so it has "
        "probably swallowed a row. {}",
        locate(swallowed.first_offset), quote_advice(dialect)));
  }
  if (const Anomaly& late = found[DelimitedCutter::kLateComment]; late.count > 0) {
    report.warnings.push_back(fmt::format(
        "{}: this row starts with # and is sorted, but the first rows that do were taken for "
        "comments and stay on top. Use --header-rows {} in place of -H to confirm.",
        locate(late.first_offset), head().top_rows));
  }
  if (const Anomaly& ragged = found[DelimitedCutter::kRagged]; ragged.count > 0) {
    report.warnings.push_back(fmt::format(
        "{}: this row has {}, but the table has {}{}. Such rows are kept, and sorted by the cells "
        "that they have. If that is wrong, check {}.",
        locate(ragged.first_offset), counted(ragged.first_width, terms().cell),
        counted(head().width, "column"),
        ragged.count == 1 ? "" : fmt::format(" ({} differ in all)", counted(ragged.count, "row")),
        terms().options));
  }
}

}  // namespace rowsort::format

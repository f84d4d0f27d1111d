#include "format/markdown/markdown.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"
#include "format/markdown/pipe_appender.h"
#include "format/markdown/pipe_tables.h"
#include "format/text/footer.h"
#include "format/text/line_format.h"
#include "format/text/lines.h"

namespace rowsort::format {
namespace {

// `tables` stands at the rule below `header`.
Head markdown_head(Header header, const PipeTables& tables) {
  Head head;
  head.format = "markdown";
  head.description = "Markdown";
  head.dialect = tables.dialect();
  head.line_end = tables.line_end();
  head.top_rows = header.row + 2;
  head.data_begin = tables.position();
  head.mean_row_bytes = header.text.size() + 1;
  head.names = header.names;
  head.columns = head.widest = head.names.size();
  head.width = 1;
  head.header = std::move(header);
  head.has_certain_header = true;
  return head;
}

std::optional<Header> next_with_keys(PipeTables& tables) {
  std::optional<Header> header = tables.next();
  for (; header && !header->is_complete; header = tables.next()) tables.skip_rows();
  return header;
}

class PipeCutter : public CellCutter {
 public:
  PipeCutter(std::vector<Wanted> wanted, std::size_t columns)
      : wanted_(std::move(wanted)), columns_(columns) {}

  void start(const Window& /*window*/, const RowBatch& batch) override {
    rows_ = batch.size();
    cells_.resize(rows_ * wanted_.size());
    too_wide_ = {};
    for (std::size_t row = 0; row < rows_; ++row) {
      split_at_pipes(batch.row(row), row_);
      if (row_.size() > columns_) too_wide_.add({1, batch.begin(row), row_.size()});
      for (std::size_t i = 0; i < wanted_.size(); ++i) {
        const std::size_t column = wanted_[i].column;
        const std::string_view cell =
            column < row_.size() ? row_[column] : batch.row(row).substr(0, 0);
        cells_[i * rows_ + row] = wanted_[i].untrimmed ? cell : trim(shown_text(cell));
      }
    }
  }

  std::span<const std::string_view> cut(std::size_t index) override {
    return {&cells_[index * rows_], rows_};
  }

  void find_anomalies(std::uint64_t offset, Anomalies& found) const override {
    if (too_wide_.count == 0) return;
    found[0].add({too_wide_.count, offset + too_wide_.first_offset, too_wide_.first_width});
  }

  void shrink() override { row_ = {}; }

 private:
  std::vector<Wanted> wanted_;
  std::size_t columns_;
  std::size_t rows_ = 0;
  std::vector<std::string_view> row_;
  Buffer<std::string_view> cells_;  // column by column
  Anomaly too_wide_;
};

class MarkdownFormat : public LineFormat {
 public:
  using LineFormat::LineFormat;

  [[nodiscard]] std::vector<Head> find_tables(const Extent& input,
                                              const Hints& hints) const override {
    std::vector<Head> heads;
    PipeTables tables(input, hints);
    while (auto header = next_with_keys(tables)) {
      Head head = markdown_head(std::move(*header), tables);
      head.part_begin = heads.empty() ? 0 : heads.back().part_end;
      tables.skip_rows();
      head.part_end = tables.position();
      heads.push_back(std::move(head));
    }
    if (!heads.empty()) heads.back().part_end = UINT64_MAX;
    return heads;
  }

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    require_same_row_ends(head(), input, hints, first_name);
    PipeTables tables(input, hints);
    const std::optional<Header> header = next_with_keys(tables);
    if (!header || header->names != head().names) {
      fail(kInput, "{}: it has no Markdown table with the header of {}. Sort each by itself.",
           input.input->name(), first_name);
    }
    return LaterRows{tables.position()};
  }

  [[nodiscard]] Footer find_footer(const Extent& rows, const Hints& hints) const override {
    PipeTables tables({rows.input, rows.begin, std::min(rows.end, head().part_end)}, hints,
                      head().dialect);
    tables.skip_rows();
    const Extent table{rows.input, rows.begin, tables.position()};
    const RowEnds ends = head().dialect.row_ends;
    if (const auto other = next_with_keys(tables)) {
      throw SeveralTables(kInput, locate(*rows.input, other->begin, ends) +
                                      ": a second Markdown table has the keys. Give this file to "
                                      "rowsort by itself, and each table is sorted alone.");
    }
    return format::find_footer(
        table,
        {{.delimiter = '|', .quote = 0, .row_ends = ends}, 1, hints.footer_rows, hints.row_limit});
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return std::make_unique<PipeCutter>(std::move(wanted), head().columns);
  }

  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override {
    return make_pipe_appender(head(), names);
  }

  void describe(const Anomalies& found, const Locate& locate, Report& report) const override {
    if (found[0].count == 0) return;
    report.warnings.push_back(fmt::format(
        "{}: this row has {}, but the table has {}. Write \\| for a pipe inside a cell.",
        locate(found[0].first_offset), counted(found[0].first_width, "cell"),
        counted(head().columns, "column")));
  }
};

// Without its name to go by: it has a table near the start, which is not inside a quoted cell.
bool starts_as_markdown(const Extent& input, const Hints& hints) {
  const std::string start = read_some(*input.input, input.begin, 64 * kKiB);
  const auto holds = [&](std::string_view part) { return start.find(part) != std::string::npos; };
  if (!holds("|") || (!holds("-|") && !holds("- |") && !holds("-:"))) return false;
  PipeTables tables({input.input, input.begin, input.begin + start.size()}, hints);
  const std::optional<Header> header = tables.next();
  if (!header || std::ranges::count(start.substr(0, header->begin - input.begin), '"') % 2 != 0)
    return false;
  if (!hints.needs_columns) return true;
  // A lone table is also one that is separated by pipes, where positions count from the line's
  // start.
  tables.skip_rows();
  return !tables.skip_blanks();
}

}  // namespace

std::optional<Head> detect_markdown(const Extent& input, const Hints& hints,
                                    std::size_t /*max_rows*/) {
  const bool is_insisted = !hints.format.empty();
  const bool has_own_layout = hints.indented || hints.header_rows;
  if (is_insisted && has_own_layout) {
    fail(kUsage, "--tree indent, -H and --header-rows do not apply to --format markdown");
  }
  const std::string& name = input.input->name();
  if (has_own_layout || hints.delimiter || hints.quote || hints.escape != 0 ||
      !(is_insisted || name.ends_with(".md") || name.ends_with(".markdown") ||
        starts_as_markdown(input, hints))) {
    return std::nullopt;
  }
  // With no table that has the keys, the one most like it makes the best message.
  std::optional<Head> best;
  PipeTables tables(input, hints);
  while (auto header = tables.next()) {
    if (header->is_complete) return markdown_head(std::move(*header), tables);
    if (!best || header->names_found > best->header->names_found) {
      best = markdown_head(std::move(*header), tables);
    }
    tables.skip_rows();
  }
  if (!best && is_insisted) {
    fail(kInput,
         "{}: it has no Markdown table outside its code blocks. One needs a header, and "
         "below it a rule such as |---|---|.",
         name);
  }
  return best;
}

std::unique_ptr<const Format> open_markdown(Head head) {
  return std::make_unique<MarkdownFormat>(std::move(head));
}

}  // namespace rowsort::format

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
#include "base/text.h"
#include "format/appender.h"
#include "format/formats.h"
#include "format/markdown/pipe_tables.h"
#include "format/text/footer.h"
#include "format/text/line_format.h"
#include "format/text/window.h"
#include "io/compression/compression.h"

namespace rowsort::format {
namespace {

std::optional<Head> next_with_keys(PipeTables& tables) {
  std::optional<Head> head = tables.next();
  while (head && !head->header->is_complete) head = tables.next();
  return head;
}

const std::string& rule_of(const Head& head) {
  return std::get<MarkdownFacts>(head.facts).context.back();
}

// A hash of the text above a table, whatever its blanks; 0 if there is none.
std::uint64_t hash_above(const Extent& document, const Head& head) {
  std::uint64_t hash = 0;
  const auto add = [&](std::string_view block, std::uint64_t /*offset*/) {
    for (const char c : block) {
      if (!is_blank(c) && !is_line_end(c))
        hash = 0x100000001B3 * hash + static_cast<unsigned char>(c);
    }
  };
  for_each_block({document.input, document.begin, head.header->begin}, add);
  return hash;
}

class PipeCutter : public CellCutter {
 public:
  PipeCutter(std::vector<Wanted> wanted, std::size_t columns)
      : CellCutter(std::move(wanted)), columns_(columns) {
    for (const Wanted& each : wanted_) needed_ = std::max(needed_, each.column + 1);
  }

  void prepare() override {
    const RowBatch& batch = *batch_;
    rows_ = batch.size();
    cells_.resize(rows_ * wanted_.size());
    for (std::size_t row = 0; row < rows_; ++row) {
      const std::size_t width = split_at_pipes(batch.row(row), needed_, row_);
      if (width > columns_) noted_[0].add({1, batch.begin(row), width});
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

  void shrink() override { row_ = {}; }

 private:
  std::size_t columns_;
  std::size_t needed_ = 0;
  std::size_t rows_ = 0;
  std::vector<std::string_view> row_;
  Buffer<std::string_view> cells_;  // column by column
};

// Rows keep or lack their closing pipe as before.
class PipeAppender : public CellAppender {
 public:
  PipeAppender(const Head& head, std::span<const std::string> names)
      : CellAppender(names.size(), " | "), head_(head) {
    for (const std::string& name : names) {
      std::string& cell = names_.emplace_back();
      for (const char c : name) {
        if (is_line_end(c)) refuse_name(name, c);
        if (c == '|' || c == '\\') cell += '\\';
        cell += c;
      }
    }
  }

  [[nodiscard]] std::vector<Edit> headings(const io::Input& first) const override {
    const Header& header = *head_.header;
    const std::string top = read_some(first, header.begin, head_.data_begin - header.begin);
    const std::size_t rule_begin = top.find_first_not_of("\r\n", header.text.size());
    const std::size_t rule_end = top.find_last_not_of("\r\n") + 1;
    const std::string_view rule = std::string_view(top).substr(rule_begin, rule_end - rule_begin);
    const bool is_spaced = trim(rule).find(' ') != std::string_view::npos;

    Edit names{header.begin + end_of_cells(header.text), ""};
    Edit dashes{header.begin + rule_begin + end_of_cells(rule), ""};
    for (const std::string& name : names_) {
      names.text += " | " + name;
      dashes.text += is_spaced ? " | ---" : "|---";
    }
    return {std::move(names), std::move(dashes)};
  }

  void append(const NumberedRows& rows, io::Output& out) override {
    write(rows, out, [&](std::string_view whole, std::uint32_t /*begin*/) {
      const std::string_view row = without_line_end(whole);
      const std::size_t cells = split_at_pipes(row, 0, none_);
      lead_.clear();
      lead_.append(std::string_view(" | "));
      for (std::size_t cell = cells; cell < head_.columns; ++cell) {
        lead_.append(std::string_view("| "));
      }
      return Place{end_of_cells(row), lead_.view()};
    });
  }

 private:
  // Before the closing pipe, if there is one, and one blank.
  static std::size_t end_of_cells(std::string_view row) {
    const std::size_t end = row.find_last_not_of(" \t") + 1;
    if (end < 2 || row[end - 1] != '|' || row[end - 2] == '\\') return end;
    return end - (is_blank(row[end - 2]) ? 2 : 1);
  }

  const Head& head_;
  std::vector<std::string> names_;
  std::vector<std::string_view> none_;
  Bytes lead_;
};

class MarkdownFormat : public LineFormat {
 public:
  using LineFormat::LineFormat;

  void for_each_table(const Extent& input, const Hints& hints,
                      const std::function<void(const Head&)>& use) const override {
    PipeTables tables(input, hints);
    std::uint64_t begin = 0;
    for (std::optional<Head> head = next_with_keys(tables); head;) {
      head->part_begin = begin;
      begin = tables.end_of_rows();
      std::optional<Head> next = next_with_keys(tables);
      if (next) head->part_end = begin;
      use(*head);
      head = std::move(next);
    }
  }

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    require_same_row_ends(head(), input, hints, first_name);
    PipeTables tables(input, hints);
    const std::optional<Head> later = next_with_keys(tables);
    const auto indent = [](const Head& of) { return indent_of(rule_of(of)); };
    if (!later || later->names != head().names || indent(*later) != indent(head())) {
      fail(kInput, "{}: it has no Markdown table with the header of {}. Sort each by itself.",
           input.input->name(), first_name);
    }
    if (const std::uint64_t above = hash_above(input, *later);
        above != 0 && above != head().header->above) {
      fail(
          kInput,
          "{}: the text above its table is not that in {}, and would be lost. Sort each by itself.",
          input.input->name(), first_name);
    }
    return LaterRows{later->data_begin};
  }

  [[nodiscard]] Footer find_footer(const Extent& rows, const Hints& hints) const override {
    PipeTables tables({rows.input, rows.begin, std::min(rows.end, head().part_end)}, hints, head());
    const Extent table{rows.input, rows.begin, tables.end_of_rows()};
    const RowEnds ends = head().dialect.row_ends;
    if (const auto other = next_with_keys(tables)) {
      return {.begin = table.end, .next_table = other->header->begin};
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
    return std::make_unique<PipeAppender>(head(), names);
  }

  [[nodiscard]] Extent header_in(const Extent& top) const override {
    return top.from(head().header->begin);
  }

  void describe(const Findings& found) const override {
    found.warn(
        found[0],
        fmt::format("this row has {}, but the table has {}. Write \\| for a pipe inside a cell.",
                    counted(found[0].first_width, "cell"), counted(head().columns, "column")));
  }
};

// Without its name to go by: it has a table near the start, which is not inside a quoted cell.
bool starts_as_markdown(const Extent& input, const Hints& hints) {
  const std::string start = read_start(input);
  const auto holds = [&](std::string_view part) { return start.find(part) != std::string::npos; };
  if (!holds("|") || (!holds("-|") && !holds("- |") && !holds("-:"))) return false;
  if (!may_hold_rule(start)) return false;
  PipeTables tables({input.input, input.begin, input.begin + start.size()}, hints);
  const std::optional<Head> head = tables.next();
  if (!head) return false;
  const std::string_view above =
      std::string_view(start).substr(0, head->header->begin - input.begin);
  // Polars draws --- below each name, inside a box or not, and a quoted cell may hold a table.
  if (above.ends_with("-+" + head->line_end) || std::ranges::count(above, '"') % 2 != 0)
    return false;
  if (above.starts_with("shape: (") && rule_of(*head).starts_with("| ---")) {
    fail(kInput,
         "{}: Polars has printed types and wrapped cells as rows here. Print the table in its "
         "default style, or sort the DataFrame itself.",
         input.input->name());
  }
  // In a plain table, -|- is a row of missing cells.
  const std::string_view rule = trim(rule_of(*head));
  return rule.starts_with('|') || rule.find("--") != rule.npos || rule.find(':') != rule.npos;
}

// Moving the lines of any other document would break it.
bool is_flat_list(const Extent& input, const Hints& hints) {
  for (RowCursor line(whole_lines(input, hints), input, hints.row_limit); line.next();) {
    const std::string_view marker = line.text().substr(0, 2);
    if (!trim(line.text()).empty() && marker != "- " && marker != "* " && marker != "+ ")
      return false;
  }
  return true;
}

bool is_named_as_markdown(std::string_view file_name) {
  const std::string extension = io::inner_extension(file_name);
  return extension == ".md" || extension == ".markdown";
}

std::optional<Head> detect_markdown(const Extent& input, const Hints& hints) {
  const bool is_insisted = !hints.format.empty();
  const bool has_own_layout = hints.indented || hints.header_rows;
  if (is_insisted && has_own_layout) {
    fail(kUsage, "--tree indent, -H and --header-rows do not apply to --format markdown");
  }
  if (has_own_layout || hints.has_dialect() ||
      !(is_insisted || is_named_as_markdown(input.input->name()) ||
        starts_as_markdown(input, hints))) {
    return std::nullopt;
  }
  // With no table that has the keys, the one most like it makes the best message.
  std::optional<Head> best;
  PipeTables tables(input, hints);
  while (std::optional<Head> head = tables.next()) {
    if (head->header->is_complete) {
      head->header->above = hash_above(input, *head);
      return head;
    }
    if (!best || head->header->names_found > best->header->names_found) best = std::move(head);
  }
  if (!best && (is_insisted || hints.names > 0 || !is_flat_list(input, hints))) {
    fail(kInput,
         "{}: it has no Markdown table outside its code blocks and quotations. One needs a header, "
         "and below it a rule such as |---|---|. To sort it as plain text, use --format table.",
         input.input->name());
  }
  return best;
}

}  // namespace

constexpr FormatType kMarkdownType{"markdown", Signature::kRows, propose_signed<detect_markdown>,
                                   open_as<MarkdownFormat>, is_named_as_markdown};

}  // namespace rowsort::format

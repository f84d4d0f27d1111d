// What commands print for people to read: columns that line up on a terminal, with blanks between
// them or in a box. Names and cells may hold blanks, or be empty.
#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/tuning.h"
#include "format/aligned/rows.h"
#include "format/aligned/search.h"
#include "format/appender.h"
#include "format/formats.h"
#include "format/text/line_format.h"
#include "format/text/printed.h"
#include "format/text/row_cursor.h"
#include "format/text/scanner.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

Head aligned_head(const LineSample& lines, AlignedTable table) {
  const Extent& input = lines.input();
  const Hints& hints = lines.hints();
  const std::vector<std::string>& added = lines.added_names();
  table.added = added.size();
  table.columns += added.size();
  if (table.header_line) table.names.insert(table.names.end(), added.begin(), added.end());

  Head head;
  head.description = table.is_boxed() ? "a table in a box" : "aligned in columns";
  if (table.joint == Joint::kRuleAbove) head.description += " with a rule above each row";
  if (table.joint == Joint::kRuleBelow) head.description += " with a rule below each row";
  head.dialect = whole_lines(input, hints);
  keep_on_top(input, table.top_lines, hints.row_limit, head);
  head.columns = head.widest = table.columns;
  head.names = lines.decoded(table.names);
  head.mean_row_bytes = lines.lines().back().begin / lines.lines().size() + 1;
  if (table.header_line) {
    const ShownLine& line = lines.lines()[*table.header_line];
    head.header = {.row = *table.header_line,
                   .begin = line.begin,
                   .text = read_some(*input.input, line.begin, line.bytes),
                   .names = head.names,
                   .is_complete = lines.has_keys(table.names),
                   .rival = {},
                   .is_certain = table.is_boxed()};
  }
  if (!table.is_boxed()) look_for_second_table(input, hints, head);
  head.facts = std::move(table);
  return head;
}

bool may_be_aligned(const Hints& hints) {
  if (!hints.format.empty() && hints.indented) {
    fail(kUsage, "--tree indent does not apply to --format aligned");
  }
  return !hints.indented && !hints.has_dialect();
}

std::optional<Head> find_boxed_head(const Extent& input, const Hints& hints) {
  if (!may_be_aligned(hints)) return std::nullopt;
  LineSample lines(input, hints);
  std::optional<AlignedTable> table = find_boxed_table(lines);
  if (!table) return std::nullopt;
  table->top_lines = std::max(table->top_lines, hints.header_rows.value_or(0));
  return aligned_head(lines, std::move(*table));
}

std::optional<Head> find_later_head(const Extent& input, Hints hints, const Head& first) {
  hints.format = first.format;
  if (std::optional<Head> boxed = find_boxed_head(input, hints)) return boxed;
  if (!first.header) hints.header_rows = first.top_rows;
  LineSample lines(input, hints);
  std::optional<SpacedTable> found = find_spaced_table(lines);
  if (!found) return std::nullopt;
  return aligned_head(lines, std::move(found->table));
}

class AlignedFormat : public LineFormat {
 public:
  using LineFormat::LineFormat;

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    require_same_row_ends(head(), input, hints, first_name);
    const std::optional<Head> later = find_later_head(input, hints, head());
    if (!later || later->description != head().description) return std::nullopt;
    if (later->names != head().names || later->columns != head().columns) {
      fail(kInput,
           "{}: its columns are not those of {}. Inputs that are sorted together need the same "
           "header.",
           input.input->name(), first_name);
    }
    if (later->top_rows > head().top_rows && !hints.header_rows) {
      refuse_later_top(input, later->header ? later->header->begin : later->data_begin, first_name);
    }
    Head own = head();
    own.facts = later->facts;
    return LaterRows{later->data_begin, std::move(own)};
  }

  [[nodiscard]] Footer find_footer(const Extent& rows, const Hints& hints) const override {
    return find_aligned_footer(table_, head().dialect, rows, hints);
  }

  // A box's last border, unless each row brings its own.
  [[nodiscard]] Extent closing_in(const Extent& footer) const override {
    RowCursor line(head().dialect, footer, kMaxRowBytes);
    const bool closes = table_.is_boxed() && line.next() && table_.is_rule(line.text());
    return {footer.input, footer.begin, closes ? line.end() : footer.begin};
  }

  std::uint32_t guess_row_start(std::string_view text, RowBatch& /*scratch*/) const override {
    const std::uint32_t first = end_of_line(text, 0);
    if (table_.joint == Joint::kNone || table_.joint == Joint::kMark) return first;
    return end_of_row(text, first, true).value_or(text.size());
  }

  [[nodiscard]] bool is_splittable() const override { return false; }

  void split(const Window& window, const ScanRange& range, RowBatch& batch) const override {
    if (table_.joint == Joint::kNone) return LineFormat::split(window, range, batch);
    const bool is_last = window.reaches_end() && range.text.size() == window.text().size();
    scanning::start(range, batch);
    const std::size_t max_rows = std::min<std::size_t>(range.max_rows, range.max_marks);
    for (std::uint32_t at = range.begin;
         at < std::min<std::size_t>(range.stop, range.text.size()) && batch.size() < max_rows;) {
      const std::optional<std::uint32_t> end = end_of_row(range.text, at, is_last);
      if (!end) break;
      at = *end;
      batch.row_marks.push_back(static_cast<std::uint32_t>(batch.marks.size()));
      batch.marks.push_back(at - 1);
    }
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return make_aligned_cutter(head(), std::move(wanted));
  }

  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override {
    // In the first line of a row's cells.
    return std::make_unique<LineAppender>(head(), names, '\t', [this](std::string_view row) {
      const std::uint32_t begin = table_.joint == Joint::kRuleAbove ? end_of_line(row, 0) : 0;
      return without_line_end(row.substr(0, end_of_line(row, begin))).size();
    });
  }

  void describe(const Findings& found) const override {
    if (found[kStrayLines].count > 0 && found[kGuessedRows].count > 0 &&
        found[kGuessedRows].first_offset > found[kStrayLines].first_offset) {
      refuse_second_table(found.locate(found[kStrayLines].first_offset));
    }
    found.warn(
        found[kGuessedRows],
        "this row does not line up with the others, so its cells are a guess. Have the program "
        "print wider columns, or a delimiter.");
    found.warn(
        found[kStrayLines],
        "this line is blank or repeats the header, and is sorted as a row. If a second table "
        "starts here, sort each by itself.");
    found.warn(found[kElidedRows],
               "the program left rows out here, so only those that it printed are sorted.");
    found.warn(found[kJoinedRows],
               "the lines from here to the next rule are taken for one row, though they fill every "
               "cell. If they are several, print the table with no rules between its rows.");
  }

 private:
  [[nodiscard]] std::uint32_t end_of_line(std::string_view text, std::uint32_t begin) const {
    return next_line_start(text, begin + 1, head().dialect.row_ends);
  }

  // Nothing if the row may go on after `text`, which it cannot if `is_last`.
  [[nodiscard]] std::optional<std::uint32_t> end_of_row(std::string_view text, std::uint32_t begin,
                                                        bool is_last) const {
    std::string shown;
    for (std::uint32_t at = begin, end = 0; at < text.size(); at = end) {
      end = end_of_line(text, at);
      if (!ends_row(head().dialect.row_ends, text[end - 1])) return std::nullopt;
      std::string_view line = without_line_end(text.substr(at, end - at));
      if (line.find(kEscapeCode) != std::string_view::npos)
        line = shown = without_escape_codes(line);
      if (table_.joint == Joint::kMark) {
        if (!table_.has_mark(line)) return end;
      } else if (table_.joint == Joint::kWrapped) {
        if (at > begin && !table_.is_wrapped(line)) return at;
      } else if (table_.is_rule(line)) {
        if (table_.joint == Joint::kRuleBelow) return end;
        if (at > begin) return at;
      }
    }
    return is_last ? std::optional(static_cast<std::uint32_t>(text.size())) : std::nullopt;
  }

  const AlignedTable& table_ = std::get<AlignedTable>(head().facts);
};

void propose_spaced(const Extent& input, const Hints& hints, Candidates& all) {
  if (!may_be_aligned(hints)) return;
  const auto lines = std::make_shared<LineSample>(input, hints);
  std::optional<SpacedTable> found = find_spaced_table(*lines);
  if (!found && lines->is_insisted()) {
    fail(kInput, "{}: its first lines have no columns. To sort whole lines, use --format lines.",
         input.input->name());
  }
  if (!found) return;
  all.push_back({"aligned in columns", "--format aligned", found->evidence});
  all.back().head = [lines, spaced = std::move(*found)] {
    Head head = aligned_head(*lines, spaced.table);
    head.evidence = spaced.header_sign;
    return head;
  };
}

}  // namespace

constexpr FormatType kBoxedType{"aligned", Signature::kDrawing, propose_signed<find_boxed_head>,
                                open_as<AlignedFormat>};
constexpr FormatType kSpacedType{"aligned", Signature::kNone, propose_spaced,
                                 open_as<AlignedFormat>};

}  // namespace rowsort::format

#include "format/delimited/united_margins.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "base/tuning.h"
#include "format/delimited/header.h"
#include "format/delimited/rewriter.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

const Rewriting& rewriting_of(const Head& head) {
  return std::get<TableFacts>(head.facts).rewriting.value();
}

// A row on top of an input, as the table writes it.
struct TopRow {
  std::uint64_t begin = 0;
  std::string text;
  std::map<std::size_t, std::string> cells{};   // by the table's columns
  std::map<std::size_t, std::string> values{};  // those that are filled, unquoted and decoded
};

// R's short header has no cell for the first column, which is then `skipped`.
TopRow read_top_row(RowCursor& row, const Head& head, std::size_t skipped) {
  const Rewriting& plan = rewriting_of(head);
  const io::CellDecoder decoder(plan.from);
  TableRewriter rewriter(head);
  TopRow top{row.begin(), std::string(row.text())};
  Bytes cell;
  for (std::size_t at = 0; at < row.width(); ++at) {
    const std::size_t own = at + skipped;
    const bool has_place = own < plan.places.size();
    const std::size_t place =
        has_place ? plan.places[own] : plan.columns + own - plan.places.size();
    if (!row.cell(at).empty()) top.values[place] = decoder.decode(row.cell(at));
    cell.clear();
    if (!rewriter.append_cell(row.raw_cell(at), cell)) rewriter.refuse(row.locate());
    if (has_place || top.values.contains(place)) top.cells[place] = cell.view();
  }
  return top;
}

std::size_t skipped_by_header(const Head& head) {
  return left_after(head.names.size(), head.header->names.size());
}

// Those that were found, or else all that --header-rows keeps below the names.
std::deque<TopRow> read_sub_headings(const Extent& top, const Head& head, const Hints& hints) {
  const std::vector<std::string>& known = std::get<TableFacts>(head.facts).sub_headings;
  std::deque<TopRow> rows;
  if (known.empty() && !hints.header_rows) return rows;
  RowCursor row(head.dialect, top, hints.row_limit);
  for (std::size_t index = 0; row.try_next(); ++index) {
    const bool is_one = hints.header_rows
                            ? index > head.header->row && !is_rule(head.dialect, row.text())
                            : std::ranges::count(known, row.text()) > 0;
    if (is_one) rows.push_back(read_top_row(row, head, 0));
  }
  return rows;
}

// The filled cells of each row above the header, but for # lines and `sep=`, by where it starts.
std::map<std::uint64_t, std::string> read_titles(const Extent& top, const Head& head,
                                                 std::uint64_t row_limit) {
  std::map<std::uint64_t, std::string> titles;
  const std::vector<std::string>& names = head.header->names;
  // Most tops have room for nothing but the names, and need not be read again.
  if (top.size() <= fmt::formatted_size("{}\r\n", fmt::join(names, ","))) return titles;
  const io::CellDecoder decoder(top.input->encoding());
  std::vector<std::string> cells;
  for (RowCursor row(head.dialect, top, row_limit); row.try_next(); cells.clear()) {
    for (std::size_t at = 0; at < row.width(); ++at) cells.push_back(decoder.decode(row.cell(at)));
    // Inputs that share a head may have their header in different rows.
    if (cells == names) break;
    std::erase(cells, "");
    if (cells.empty() || trim(row.text()).starts_with('#') || delimiter_in(row.text())) continue;
    titles[row.begin()] = fmt::to_string(fmt::join(cells, " "));
  }
  return titles;
}

std::string join_cells(const TopRow& row, std::size_t first, std::size_t width, char delimiter) {
  std::string text;
  for (const auto& [place, cell] : row.cells) {
    text.append(place - std::exchange(first, place), delimiter);
    text += cell;
  }
  return text.append(left_after(width, first + 1), delimiter);
}

class UnitedTop {
 public:
  UnitedTop(const Margins& margins, const Hints& hints, const Head& first, Head& table)
      : margins_(margins), hints_(hints), first_(first), table_(table), plan_(rewriting_of(first)) {
    RowCursor row(first.dialect, margins.tops[0].from(first.header->begin), margins.row_limit);
    if (row.next()) header_ = read_top_row(row, first, skipped_by_header(first));
    below_ = read_sub_headings(margins.tops[0], first, hints);
    first_rows_ = below_.size();
    named_ = plan_.places.size();
  }

  void add(const Extent& top, const Head& head, bool adds_names) {
    if (adds_names) add_names(top, head);
    for (TopRow& row : read_sub_headings(top, head, hints_)) {
      if (merge(row)) continue;
      if (below_.size() == first_rows_) {
        facts_.warnings.push_back(
            fmt::format("{}: {} is taken for units, sub-headings or a total, and stays on top. Use "
                        "--header-rows {} to sort it.",
                        locate(*top.input, row.begin, head.dialect.row_ends), in_quotes(row.text),
                        head.header->row + 1));
      }
      below_.push_back(std::move(row));
    }
  }

  void finish() {
    const char delimiter = table_.dialect.delimiter;
    const std::size_t width = plan_.keeps_columns ? 0 : plan_.columns;
    const auto replace = [&](const TopRow& row, std::string text) {
      if (text == row.text) return;
      facts_.top_edits.push_back({row.begin, std::move(text), row.text.size()});
    };
    replace(header_, join_cells(header_, skipped_by_header(first_), width, delimiter));
    for (std::size_t i = 0; i < below_.size(); ++i) {
      std::string text = join_cells(below_[i], 0, width, delimiter);
      if (i < first_rows_) {
        replace(below_[i], std::move(text));
      } else {
        facts_.top_edits.push_back({margins_.tops[0].end, text + table_.line_end});
        ++table_.top_rows;
      }
    }
  }

 private:
  // Only the new ones need be such as the table can hold.
  void add_names(const Extent& top, const Head& head) {
    const std::vector<std::uint32_t>& places = rewriting_of(head).places;
    const std::size_t skipped = skipped_by_header(head);
    RowCursor row(head.dialect, top.from(head.header->begin), margins_.row_limit);
    if (!row.next()) return;
    TableRewriter rewriter(head);
    Bytes cell;
    for (std::size_t own = skipped; own < std::min(places.size(), row.width() + skipped); ++own) {
      if (places[own] < named_ || header_.cells.contains(places[own])) continue;
      cell.clear();
      if (!rewriter.append_cell(row.raw_cell(own - skipped), cell)) rewriter.refuse(row.locate());
      header_.cells[places[own]] = cell.view();
    }
  }

  // Into the first row that it does not contradict. No cell is lost.
  bool merge(const TopRow& row) {
    constexpr std::size_t kMaxCompared = 16;
    for (std::size_t i = 0; i < std::min(below_.size(), kMaxCompared); ++i) {
      TopRow& other = below_[i];
      const bool agrees = std::ranges::all_of(row.values, [&](const auto& value) {
        const auto found = other.values.find(value.first);
        return found == other.values.end() || found->second == value.second;
      });
      if (!agrees) continue;
      for (const auto& [place, value] : row.values) {
        if (other.values.emplace(place, value).second) other.cells[place] = row.cells.at(place);
      }
      return true;
    }
    return false;
  }

  const Margins& margins_;
  const Hints& hints_;
  const Head& first_;
  Head& table_;
  TableFacts& facts_ = std::get<TableFacts>(table_.facts);
  const Rewriting& plan_;
  TopRow header_;
  std::size_t named_ = 0;  // the first input's columns
  std::deque<TopRow> below_;
  std::size_t first_rows_ = 0;  // of those
};

// A note has one cell, and is under no column. `output` may be null.
void rewrite_footer(const Extent& footer, const Head& head, io::Output* output) {
  if (footer.size() == 0) return;
  TableRewriter rewriter(head);
  std::vector<std::string_view> cells;
  Bytes text;
  for (RowCursor row(head.dialect, footer, kMaxRowBytes); row.next(); text.clear()) {
    cells.resize(row.width());
    for (std::size_t column = 0; column < cells.size(); ++column) {
      cells[column] = row.raw_cell(column);
    }
    const bool is_note = cells.size() == 1;
    if (is_note ? !rewriter.append_cell(cells[0], text) : !rewriter.append_row(cells, text)) {
      rewriter.refuse(row.locate());
    }
    if (is_note) text.append(rewriting_of(head).line_end);
    if (output != nullptr) output->write(text.view());
  }
}

bool is_rewritten(const Head& head) {
  const auto& plan = std::get<TableFacts>(head.facts).rewriting;
  return plan && !plan->keeps_rows;
}

class UnitedOutput : public TableOutput {
 public:
  UnitedOutput(const Head& head, io::Output& output)
      : TableOutput(head, output, std::get<TableFacts>(head.facts).keeps_later_tops) {}

  void write_top(const Margins& margins, std::span<const Edit> edits) override {
    std::vector<Edit> all;
    // Whole rows come after the cells that end a header with no line end.
    const auto place = [](const Edit& edit) {
      return std::pair(edit.offset, !edit.text.empty() && is_line_end(edit.text.back()));
    };
    std::ranges::merge(std::get<TableFacts>(head_.facts).top_edits, edits, std::back_inserter(all),
                       {}, place, place);
    TableOutput::write_top(margins, all);
  }

  void write_bottom(const Margins& margins) override {
    for (std::size_t i = 0; i < margins.footers.size(); ++i) {
      const Head& head = *margins.footer_heads[i];
      if (margins.on_copy) margins.on_copy(*margins.footers[i].input);
      if (is_rewritten(head)) {
        rewrite_footer(margins.footers[i], head, &output_);
      } else {
        copy_rows(margins.footers[i], head);
      }
    }
  }
};

}  // namespace

void unite_margins(const Margins& margins, const Hints& hints, std::span<const Head* const> heads,
                   Head& table) {
  if (table.header) {
    UnitedTop top(margins, hints, *heads[0], table);
    // An input with the first's header has the first's head, and its own may start elsewhere.
    std::set<const Head*> seen{margins.top_heads[0]};
    for (std::size_t i = 1; i < heads.size(); ++i) {
      const bool is_new = seen.insert(margins.top_heads[i]).second;
      top.add(margins.tops[i], *heads[i], is_new && heads[i]->header != heads[0]->header);
    }
    top.finish();
  }
  // A stream has no footer yet.
  for (std::size_t i = 0, footer = 0; i < heads.size() && footer < margins.footers.size(); ++i) {
    if (margins.footers[footer].input != margins.tops[i].input) continue;
    if (is_rewritten(*heads[i])) rewrite_footer(margins.footers[footer], *heads[i], nullptr);
    ++footer;
  }
}

std::optional<std::string> warn_of_lost_title(const Margins& margins, const Hints& hints) {
  if (!margins.top_heads[0]->header || hints.header_rows) return std::nullopt;
  std::set<std::string> kept;
  for (std::size_t i = 0; i < margins.tops.size(); ++i) {
    const Extent& top = margins.tops[i];
    const Head& head = *margins.top_heads[i];
    for (auto& [begin, title] : read_titles(top, head, margins.row_limit)) {
      if (i == 0) {
        kept.insert(std::move(title));
      } else if (!kept.contains(title)) {
        return fmt::format(
            "{}: the title {} is left out, as only the top of {} is written. If every input has as "
            "many rows above its data, count them in --header-rows N to confirm.",
            locate(*top.input, begin, head.dialect.row_ends), in_quotes(title),
            margins.tops[0].input->name());
      }
    }
  }
  return std::nullopt;
}

std::unique_ptr<TableOutput> open_table_output(const Head& table, io::Output& output) {
  return std::make_unique<UnitedOutput>(table, output);
}

}  // namespace rowsort::format

// Where the columns of one aligned table lie, and which of its lines are rows.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/fields.h"

namespace rowsort::format {

// What a program counted when it padded its cells. Go's and Python's count characters, and C's
// printf counts bytes.
enum class Measure { kDisplay, kCharacters, kBytes };
inline constexpr std::array kMeasures = {Measure::kDisplay, Measure::kCharacters, Measure::kBytes};

std::size_t width_of(std::string_view text, Measure measure);

// Whether each byte takes one position under every measure.
bool is_narrow_text(std::string_view text);

struct Word {
  std::string_view text;
  std::size_t begin = 0;  // positions
  std::size_t end = 0;
};

inline constexpr std::size_t kMaxWords = 4096;

// Replaces `words` with those of `line`, in which a tab goes on to the next multiple of 8. Word
// number kMaxWords takes all the rest.
void split_words(std::string_view line, Measure measure, std::vector<Word>& words);

// Two words of one line, and all between them.
inline std::string_view text_through(const Word& first, const Word& last) {
  return {first.text.begin(), last.text.end()};
}

// The cells of one line. It is reused from line to line.
struct LineCells {
  std::vector<std::string_view> cells;  // one for each column: trimmed, and views of the line
  std::vector<Word> words;              // scratch

  [[nodiscard]] std::string_view first_filled() const {
    for (const std::string_view cell : cells) {
      if (!cell.empty()) return cell;
    }
    return {};
  }
  [[nodiscard]] bool has_blank_among(std::span<const std::size_t> columns) const {
    return std::ranges::any_of(columns, [&](std::size_t at) { return cells[at].empty(); });
  }
};

enum class Cut {
  kSure,
  kGuessed,  // a cell overflows, and the words could be shared out in more than one way
  kNoRow,
  kElision,  // it stands for rows that were not printed
};

// What makes one row of several lines.
enum class Joint {
  kNone,
  kMark,       // psql's + at the edge of a cell that goes on
  kWrapped,    // a line that leaves certain cells blank goes on with the row above, as in Polars
  kRuleAbove,  // each row starts with a rule
  kRuleBelow,  // each row ends with one
};

struct SpacedColumn {
  // Positions. Cells are usually flush with one end of the name.
  std::size_t name_begin = 0;
  std::size_t name_end = 0;
  std::size_t begin = 0;
  std::size_t gutter = 0;  // how many positions before `begin` are blank: 1 or 2; 0 in the first
  // What the first rows show. It settles where the words of a row that overflows belong.
  bool may_be_empty = false;
  bool has_blanks = false;
  // What the columns after it need, which the grid works out.
  std::size_t words_after = 0;  // at least
  bool has_blanks_after = false;

  bool operator==(const SpacedColumn&) const = default;
  ROWSORT_FIELDS(name_begin, name_end, begin, gutter, may_be_empty, has_blanks, words_after,
                 has_blanks_after)
};

// How the words of a line lie in the columns.
struct Placing {
  std::size_t filled = 0;
  std::size_t flush = 0;  // of the filled cells
};

// Columns that only blanks separate.
class SpacedGrid {
 public:
  SpacedGrid() = default;
  // Under a rule of dashes, cells need not be flush.
  SpacedGrid(std::vector<SpacedColumn> columns, bool is_ruled);

  Cut cut(std::string_view line, LineCells& out) const;
  [[nodiscard]] bool is_surely_row(std::string_view line, LineCells& out) const;

  // Cuts by position alone. Nothing if a word reaches into a gutter under every measure.
  std::optional<Placing> place(std::string_view line, LineCells& out) const;

  // A line such as `---- ------`.
  static bool is_rule(std::string_view line);

  bool operator==(const SpacedGrid&) const = default;
  ROWSORT_FIELDS(columns_, is_ruled_)

 private:
  bool cut_narrow(std::string_view line, LineCells& out) const;
  std::optional<Placing> place_words(std::string_view line, Measure measure, LineCells& out) const;
  std::size_t words_of_cell(std::span<const Word> words, std::size_t i, std::size_t shift,
                            bool& had_choice) const;
  Cut share_out(std::string_view line, LineCells& out) const;

  std::vector<SpacedColumn> columns_;
  bool is_ruled_ = false;
};

// Columns between bars, which stand below the junctions of a rule such as +---+---+ or ───┼───.
class BoxedGrid {
 public:
  // Nothing if the line is no such rule.
  static std::optional<BoxedGrid> under(std::string_view rule);

  [[nodiscard]] std::size_t bars() const { return junctions_.size(); }
  [[nodiscard]] std::size_t columns() const { return has_sides_ ? bars() - 1 : bars() + 1; }
  [[nodiscard]] std::size_t width() const { return end_; }

  Cut cut(std::string_view line, LineCells& out) const;
  [[nodiscard]] bool is_surely_row(std::string_view line, LineCells& out) const;
  [[nodiscard]] bool is_rule(std::string_view line) const;
  // A mark takes the place of the blank at a cell's right edge.
  [[nodiscard]] bool has_mark(std::string_view line) const;
  // Learns from a line, and says whether it is a row.
  bool take_as_model(std::string_view line);

  bool operator==(const BoxedGrid&) const = default;
  ROWSORT_FIELDS(junctions_, end_, is_drawn_, has_sides_, pads_cells_)

 private:
  [[nodiscard]] std::array<std::string_view, 2> marks() const;
  [[nodiscard]] std::size_t mark_bytes(std::string_view cell) const;
  [[nodiscard]] std::size_t find_bar(std::string_view line, std::size_t from) const;
  bool split_at_bars(std::string_view line, std::optional<Measure> measure,
                     std::vector<std::string_view>& cells) const;
  bool split(std::string_view line, std::vector<std::string_view>& cells) const;

  std::vector<std::size_t> junctions_;  // positions
  std::size_t end_ = 0;
  bool is_drawn_ = false;  // and not ASCII
  bool has_sides_ = false;
  bool pads_cells_ = false;
};

// A table that was found in the first lines. Lines are given to it without escape codes.
struct AlignedTable {
  std::variant<SpacedGrid, BoxedGrid> grid;
  Joint joint = Joint::kNone;
  std::size_t columns = 0;
  std::size_t added = 0;  // of those, by --rank or --count: each follows a tab, outside the grid
  std::optional<std::size_t> header_line;  // from 0
  std::vector<std::string> names;          // in the input's encoding
  std::size_t top_lines = 0;
  // What stands between the lines of each column's cell; past its end, LF.
  std::vector<std::string> glue;
  std::vector<std::size_t>
      filled;            // under Joint::kWrapped, the columns that a row's first line fills
  std::string row_rule;  // between the first two rows; the others are told by comparing with it

  [[nodiscard]] bool is_boxed() const { return std::holds_alternative<BoxedGrid>(grid); }
  Cut cut(std::string_view line, LineCells& out) const;
  // Whether `line`, which `out` has the cells of, is a row even below the end of the table.
  [[nodiscard]] bool is_surely_row(std::string_view line, LineCells& out) const;
  [[nodiscard]] bool is_rule(std::string_view line) const;
  [[nodiscard]] bool has_mark(std::string_view line) const;
  [[nodiscard]] bool is_wrapped(std::string_view line) const;

  bool operator==(const AlignedTable&) const = default;
  ROWSORT_FIELDS(grid, joint, columns, added, header_line, names, top_lines, glue, filled, row_rule)
};

// As psql and other database shells end a table: "(2 rows)", in any language.
inline bool is_row_count(std::string_view line) {
  return line.size() > 4 && line[0] == '(' && line[1] >= '0' && line[1] <= '9' &&
         line.find(')') == line.find_last_not_of(' ') && line.find(' ') < line.find(')');
}

}  // namespace rowsort::format

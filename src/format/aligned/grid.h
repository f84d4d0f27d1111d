// Where the columns of one aligned table lie, and which of its lines are rows.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/aligned/screen.h"
#include "format/head.h"

namespace rowsort::format {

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

// Lines are given without escape codes. Threads share a grid.
class Grid {
 public:
  virtual ~Grid() = default;

  [[nodiscard]] virtual bool is_boxed() const = 0;
  virtual Cut cut(std::string_view line, LineCells& out) const = 0;
  // Whether `line`, which `out` has the cells of, is a row even below the end of the table.
  [[nodiscard]] virtual bool is_surely_row(std::string_view line, LineCells& out) const = 0;
  [[nodiscard]] virtual bool is_rule(std::string_view line) const = 0;
  // Under Joint::kMark.
  [[nodiscard]] virtual bool has_mark(std::string_view /*line*/) const { return false; }
  // Under Joint::kWrapped.
  [[nodiscard]] virtual bool is_wrapped(std::string_view /*line*/) const { return false; }
};

// One of the first lines of an input.
struct ShownLine {
  std::string text;  // without escape codes
  std::uint64_t begin = 0;
  std::size_t bytes = 0;  // with them, and with `added`
  std::string added{};    // the cells after tabs, if they were taken off `text`

  [[nodiscard]] bool has_escape_codes() const { return bytes > text.size() + added.size(); }
};

// A table that was found in the first lines.
struct AlignedTable {
  std::shared_ptr<const Grid> grid;
  Joint joint = Joint::kNone;
  std::size_t columns = 0;
  std::optional<std::size_t> header_line;  // from 0
  std::vector<std::string> names;          // in the input's encoding
  std::size_t top_lines = 0;
  // What stands between the lines of each column's cell; past its end, LF.
  std::vector<std::string> glue{};
};

// As psql and other database shells end a table: "(2 rows)", in any language.
inline bool is_row_count(std::string_view line) {
  return line.size() > 4 && line[0] == '(' && line[1] >= '0' && line[1] <= '9' &&
         line.find(')') == line.find_last_not_of(' ') && line.find(' ') < line.find(')');
}

}  // namespace rowsort::format

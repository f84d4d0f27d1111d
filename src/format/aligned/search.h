// Looks for an aligned table in the first lines of an input.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "format/aligned/grid.h"
#include "format/formats.h"
#include "format/hints.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {

// One of the first lines of an input.
struct ShownLine {
  std::string text;  // without escape codes
  std::uint64_t begin = 0;
  std::size_t bytes = 0;  // with them, and with `added`
  std::string added{};    // the cells after tabs, if they were taken off `text`

  [[nodiscard]] bool has_escape_codes() const { return bytes > text.size() + added.size(); }
};

// Reads no further than it is asked to, so that other formats are ruled out cheaply.
class LineSample {
 public:
  // A header lies among this many, unless the user says otherwise.
  static constexpr std::size_t kSearched = 24;

  // `hints` must outlive it. Lines may end in added cells, each after a tab.
  LineSample(const Extent& input, const Hints& hints);

  // Whether there is such a line, within the limits. It may move the other lines.
  bool has(std::size_t index);
  // Empty if there is none.
  std::string text(std::size_t index) { return has(index) ? lines_[index].text : ""; }
  [[nodiscard]] std::span<const ShownLine> lines() const { return lines_; }

  [[nodiscard]] const Extent& input() const { return input_; }
  [[nodiscard]] const Hints& hints() const { return hints_; }
  [[nodiscard]] bool is_insisted() const { return !hints_.format.empty(); }
  [[nodiscard]] std::size_t searched() const;
  // The names of those cells, from the first line that has them.
  [[nodiscard]] const std::vector<std::string>& added_names() const { return added_names_; }
  [[nodiscard]] std::vector<std::string> decoded(std::span<const std::string> names) const;
  // How many of the keys that are names are among `names` or those, and whether all are.
  [[nodiscard]] std::size_t count_keys(std::span<const std::string> names) const;
  [[nodiscard]] bool has_keys(std::span<const std::string> names) const {
    return count_keys(names) == hints_.names;
  }

 private:
  Extent input_;
  const Hints& hints_;
  io::CellDecoder decoder_;
  RowCursor cursor_;
  std::uint64_t bytes_ = 0;
  std::vector<ShownLine> lines_;
  std::size_t added_;
  std::vector<std::string> added_names_;
};

std::optional<AlignedTable> find_boxed_table(LineSample& lines);

struct SpacedTable {
  AlignedTable table;
  Evidence evidence{};
  std::string_view header_sign{};
};

// Unless the hints insist, it finds only a table whose cells keep to its columns. With no header,
// a key must need them.
std::optional<SpacedTable> find_spaced_table(LineSample& lines);

// `names` are the words of the header, or the dashes below it if `is_ruled`. Words of a header that
// are one blank apart make one name, unless the rows have cells under each. A first column with no
// name has an empty span. With no names, every position that all rows leave blank is a gutter.
std::vector<SpacedColumn> find_spaced_columns(std::span<const Word> names, bool is_ruled,
                                              std::span<const ShownLine> rows);

}  // namespace rowsort::format

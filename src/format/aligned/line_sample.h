// The start of an input, in which an aligned table is looked for.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "format/aligned/grid.h"
#include "format/hints.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {

// Reads no further than it is asked to, so that other formats are ruled out cheaply.
class LineSample {
 public:
  // A header lies among this many, unless the user says otherwise.
  static constexpr std::size_t kSearched = 24;

  // `hints` must outlive it. Lines may end in `added` cells, each after a tab.
  LineSample(const Extent& input, const Hints& hints, std::size_t max_lines, std::size_t added);

  // Whether there is such a line, within the limits. It may move the other lines.
  bool has(std::size_t index);
  // Empty if there is none.
  std::string text(std::size_t index) { return has(index) ? lines_[index].text : ""; }
  [[nodiscard]] std::span<const ShownLine> lines() const { return lines_; }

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
  const Hints& hints_;
  io::CellDecoder decoder_;
  RowCursor cursor_;
  std::uint64_t max_lines_;
  std::uint64_t bytes_ = 0;
  std::vector<ShownLine> lines_;
  std::size_t added_;
  std::vector<std::string> added_names_;
};

}  // namespace rowsort::format

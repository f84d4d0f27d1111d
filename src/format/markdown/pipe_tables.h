// Finds the tables of a Markdown document, and the cells of their rows.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "format/head.h"
#include "format/hints.h"
#include "format/markdown/blocks.h"
#include "format/text/row_cursor.h"
#include "io/encoding.h"

namespace rowsort::format {

// Replaces `cells` with the first `most` trimmed cells of `row`, and returns how many it has. The
// outer pipes are optional.
std::size_t split_at_pipes(std::string_view row, std::size_t most,
                           std::vector<std::string_view>& cells);

// A cell without the emphasis, code marks or link that enclose it.
std::string_view shown_text(std::string_view cell);

// Reads lines in order. `hints` must outlive it.
class PipeTables {
 public:
  PipeTables(const Extent& document, const Hints& hints);
  // From any row of the table that has this head. It reads nothing above, which a stream may have
  // dropped.
  PipeTables(const Extent& rest, const Hints& hints, const Head& head);

  // The head of the next table, whose header is complete if it has the keys. It then stands at the
  // table's rule.
  std::optional<Head> next();
  // Passes the rows of the table that it stands in, and returns where they end.
  std::uint64_t end_of_rows();

 private:
  bool advance();
  [[nodiscard]] Header read_header() const;

  const Hints& hints_;
  const io::Input& input_;
  Dialect dialect_;
  RowCursor line_;
  MarkdownBlocks blocks_;
  MarkdownBlocks::Role role_ = MarkdownBlocks::Role::kOther;
  bool has_ended_ = false;
  std::size_t lines_ = 0;
  Extent above_;       // the text of the line before
  Extent current_;     // and of this one
  std::uint64_t end_;  // after this one's line end
};

}  // namespace rowsort::format

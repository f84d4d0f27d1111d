// Follows the blocks of a Markdown document a line at a time, to find its tables.
//
// cmark-gfm decides. It holds all that it parses, so it gets a few lines at a time, after those
// that reopen the blocks that they are in.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

struct cmark_node;

namespace rowsort::format {

// False proves that no line of it is a table's rule, far sooner than parsing it would.
bool may_hold_rule(std::string_view text);

// The index of the first pipe from `from` on that is not escaped, or npos.
std::size_t next_pipe(std::string_view line, std::size_t from);

// Makes short stand-ins for lines, which give the same blocks: a parser takes hundreds of bytes for
// each cell and each emphasis, and a line may have millions.
// It takes lines in order, since a rule must stay as much wider than its header as it was.
class LineDigest {
 public:
  std::string of(std::string_view line);

 private:
  std::size_t pipes_ = 0;  // of the last line
  std::size_t kept_ = 0;   // of those
};

class MarkdownBlocks {
 public:
  // A table in a quotation is not one's own to sort, and counts as other lines do.
  enum class Role { kOther, kRule, kRow };

  // It parses whenever it has `window` lines.
  explicit MarkdownBlocks(std::size_t window = 64) : window_(window) {}
  // Goes on among the rows of a table, from the context() that was there at its rule.
  explicit MarkdownBlocks(std::vector<std::string> context);

  // `line` has no line end. The line before a rule is its table's header.
  Role take(std::string_view line);

  // After a rule: the size of any list markers before the header's cells.
  [[nodiscard]] std::size_t header_offset() const { return header_offset_; }
  [[nodiscard]] const std::vector<std::string>& context() const { return lines_; }

 private:
  [[nodiscard]] bool is_plainly_row(std::string_view line) const;
  bool is_row(std::string_view line);
  bool parse();
  void reopen(const std::vector<cmark_node*>& path);

  std::size_t window_ = 64;
  LineDigest digest_;
  std::vector<std::string> lines_;
  std::size_t new_lines_ = 0;
  bool is_in_table_ = false;
  std::string indent_;  // of a line that is known to be in that table
  std::size_t header_offset_ = 0;
};

}  // namespace rowsort::format

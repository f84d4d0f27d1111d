#include "format/markdown/blocks.h"

#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "base/bytes.h"
#include "base/text.h"
#include "format/text/scanner.h"
#include "values/cursor.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kUsualPipes = 16;

// Whether it has only the characters of a line such as |---|:-:|, perhaps in a quotation.
bool may_be_rule(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of("> \t"), line.size()));
  return line.find_first_not_of("|-: \t\v\f") == std::string_view::npos &&
         line.find('-') != std::string_view::npos &&
         line.find_first_of("|:") != std::string_view::npos;
}

// Its two ends, which may hold a block's marker or close a tag.
void append_piece(std::string_view piece, std::string& digest) {
  constexpr std::size_t kHead = 256;
  constexpr std::size_t kTail = 64;
  if (piece.size() <= kHead + kTail) {
    digest += piece;
    return;
  }
  digest += piece.substr(0, kHead);
  const bool is_escaped = piece[piece.size() - kTail - 1] == '\\';
  digest += piece.substr(piece.size() - kTail - (is_escaped ? 1 : 0));
}

// What would end a block of HTML anywhere in the line.
std::string closers_in(std::string_view line) {
  constexpr auto kClosers = std::to_array<std::string_view>(
      {"-->", "?>", "]]>", "</script>", "</pre>", "</style>", "</textarea>"});
  std::string found;
  for (const std::string_view closer : kClosers) {
    if (line.find(closer) != std::string_view::npos) found += closer;
  }
  return found;
}

using Document = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

Document parse_lines(const std::vector<std::string>& lines) {
  static cmark_syntax_extension* const kTables = [] {
    cmark_gfm_core_extensions_ensure_registered();
    return cmark_find_syntax_extension("table");
  }();
  cmark_parser* const parser = cmark_parser_new(CMARK_OPT_DEFAULT);
  cmark_parser_attach_syntax_extension(parser, kTables);
  for (const std::string& line : lines) {
    cmark_parser_feed(parser, line.data(), line.size());
    cmark_parser_feed(parser, "\n", 1);
  }
  Document document(cmark_parser_finish(parser), cmark_node_free);
  cmark_parser_free(parser);
  return document;
}

bool is_a(cmark_node* node, cmark_node_type type) { return cmark_node_get_type(node) == type; }
bool is_table(cmark_node* node) {
  return cmark_node_get_type_string(node) == std::string_view("table");
}
// From 0.
std::size_t first_line(cmark_node* node) { return cmark_node_get_start_line(node) - 1; }

// From the document down to its last block.
std::vector<cmark_node*> last_path(const Document& document) {
  std::vector<cmark_node*> path{document.get()};
  for (cmark_node* child = nullptr; (child = cmark_node_last_child(path.back())) != nullptr;) {
    path.push_back(child);
    if (!is_a(child, CMARK_NODE_LIST) && !is_a(child, CMARK_NODE_ITEM) &&
        !is_a(child, CMARK_NODE_BLOCK_QUOTE)) {
      break;
    }
  }
  return path;
}

// A table's own start is that of any paragraph that its header ends.
std::size_t rule_line(cmark_node* table) {
  cmark_node* const row = cmark_node_next(cmark_node_first_child(table));
  return row != nullptr ? first_line(row) - 1 : cmark_node_get_end_line(table) - 1;
}

// The item's marker, with its content where it was; and for content a heading, which ends at once.
std::string opener_of(cmark_node* item, std::string_view line) {
  const std::size_t marker_end =
      std::min(line.find_first_of(" \t", cmark_node_get_start_column(item) - 1), line.size());
  const std::size_t content = line.find_first_not_of(" \t", marker_end);
  const bool is_aligned =
      content <= marker_end + 4 &&
      std::ranges::count(line.substr(marker_end, content - marker_end), '\t') < 2;
  return std::string(line.substr(0, is_aligned ? content : marker_end)) + (is_aligned ? "#" : " #");
}

std::string_view indent_in(std::string_view line) { return line.substr(0, indent_of(line)); }

}  // namespace

bool may_hold_rule(std::string_view text) {
  constexpr std::string_view kInRule = "|-:> \t\v\f";
  const auto is_edge = [&](std::size_t at) {
    return at >= text.size() || is_line_end(text[at]) || text[at] == '\0';
  };
  for (std::size_t at = 0; (at = text.find('-', at)) != std::string_view::npos;) {
    const std::size_t before = text.find_last_not_of(kInRule, at);
    at = std::min(text.find_first_not_of(kInRule, at), text.size());
    if (is_edge(before) && is_edge(at)) return true;
  }
  return false;
}

std::size_t next_pipe(std::string_view line, std::size_t from) {
  std::size_t at = line.find('|', from);
  while (at != std::string_view::npos && at > 0 && line[at - 1] == '\\')
    at = line.find('|', at + 1);
  return at;
}

std::string LineDigest::of(std::string_view line) {
  std::size_t pipes = 0;
  std::size_t last_pipe = 0;
  for (std::size_t at = 0; (at = next_pipe(line, at)) != std::string_view::npos; ++at) {
    ++pipes;
    last_pipe = at;
  }
  const std::size_t dropped_above = pipes_ - kept_;
  pipes_ = pipes;
  kept_ = may_be_rule(line) ? std::clamp(left_after(pipes, dropped_above),
                                         std::min(pipes, kUsualPipes / 2), 2 * kUsualPipes)
                            : std::min(pipes, kUsualPipes);

  std::string digest;
  std::size_t begin = 0;
  for (std::size_t pipe = 1; pipe <= kept_; ++pipe) {
    const std::size_t end = next_pipe(line, begin);
    append_piece(line.substr(begin, end - begin), digest);
    digest += '|';
    begin = (pipe == kept_ ? last_pipe : end) + 1;
  }
  append_piece(line.substr(begin), digest);
  if (digest.size() < line.size()) {
    digest.insert(std::min(digest.rfind('|'), digest.size()), closers_in(line));
  }
  // The parser would end a line at a CR, and leave no block for a link's definition.
  for (std::size_t at = 0; at < digest.size(); ++at) {
    if (digest[at] == '\r' || (digest[at] == ':' && at > 0 && digest[at - 1] == ']'))
      digest[at] = 'x';
  }
  return digest;
}

MarkdownBlocks::MarkdownBlocks(std::vector<std::string> context)
    : lines_(std::move(context)), is_in_table_(true), indent_(indent_in(lines_.back())) {}

// The fast twin of is_row(): the line is indented as a row was, and can open no other block.
bool MarkdownBlocks::is_plainly_row(std::string_view line) const {
  if (!line.starts_with(indent_) || line.size() == indent_.size()) return false;
  line.remove_prefix(indent_.size());
  const char first = to_lower(line[0]);
  if (first == '|') return line.find_first_not_of("| \t\v\f") != std::string_view::npos;
  if (is_small(first) || !is_ascii(first)) return true;
  const std::size_t blank = line.find_first_of(" \t\v\f");
  const bool may_be_marker = blank != std::string_view::npos &&
                             (blank <= 1 || line[blank - 1] == '.' || line[blank - 1] == ')');
  return line.find('|') != std::string_view::npos && !line.starts_with("``") &&
         std::string_view("#<>~").find(first) == std::string_view::npos &&
         (!may_be_marker || (blank == 1 && is_digit(first)));
}

bool MarkdownBlocks::is_row(std::string_view line) {
  lines_.push_back(LineDigest().of(line));
  const Document document = parse_lines(lines_);
  lines_.pop_back();
  cmark_node* const last = last_path(document).back();
  if (!is_table(last) || cmark_node_next(cmark_node_first_child(last)) == nullptr) return false;
  indent_ = indent_in(line);
  return true;
}

MarkdownBlocks::Role MarkdownBlocks::take(std::string_view line) {
  if (is_in_table_ && (is_plainly_row(line) || is_row(line))) return Role::kRow;
  lines_.push_back(digest_.of(line));
  is_in_table_ = (may_be_rule(line) || ++new_lines_ >= window_) && parse();
  if (is_in_table_) indent_ = indent_in(line);
  return is_in_table_ ? Role::kRule : Role::kOther;
}

// Returns whether the last line is a table's rule.
bool MarkdownBlocks::parse() {
  const Document document = parse_lines(lines_);
  const std::vector<cmark_node*> path = last_path(document);
  const auto is_quotation = [](cmark_node* node) { return is_a(node, CMARK_NODE_BLOCK_QUOTE); };
  const bool is_rule = is_table(path.back()) && rule_line(path.back()) + 1 == lines_.size() &&
                       std::ranges::none_of(path, is_quotation);
  if (is_rule) {
    cmark_node* const parent = cmark_node_parent(path.back());
    const bool has_marker =
        is_a(parent, CMARK_NODE_ITEM) && first_line(parent) + 2 == lines_.size();
    header_offset_ = has_marker ? cmark_node_get_start_column(path.back()) - 1 : 0;
  }
  reopen(path);
  return is_rule;
}

// Keeps only the lines that lead to the same open blocks.
void MarkdownBlocks::reopen(const std::vector<cmark_node*>& path) {
  new_lines_ = 0;
  if (path.size() == 1) return lines_.clear();
  cmark_node* const last = path.back();
  const std::size_t first = is_table(last) ? rule_line(last) : first_line(last);
  std::vector<std::string> kept;
  std::size_t item_line = SIZE_MAX;
  for (cmark_node* const node : path) {
    if (node == last || !is_a(node, CMARK_NODE_ITEM) || first_line(node) == first) continue;
    // An inner item on the same line has the outer one's marker too.
    if (std::exchange(item_line, first_line(node)) == first_line(node)) kept.pop_back();
    kept.push_back(opener_of(node, lines_[item_line]));
  }
  if (is_table(last)) kept.push_back(lines_[first]);  // a rule will do for a header

  // A block's end may be given a line early or late. A rule that failed can rule out a later one,
  // but the parser does not try every line that looks like one, so the first few are kept.
  constexpr std::size_t kMaxFailedRules = 16;
  const auto end = static_cast<std::size_t>(cmark_node_get_end_line(last));
  const bool is_text = is_a(last, CMARK_NODE_PARAGRAPH) || is_a(last, CMARK_NODE_HEADING);
  for (std::size_t line = first, before = first, rules = 0; line < lines_.size(); ++line) {
    const bool is_at_edge = line <= first + 1 || (line + 2 >= end && line <= end + 1);
    const bool is_failed_rule = is_text && may_be_rule(lines_[line]) && ++rules <= kMaxFailedRules;
    if (!is_at_edge && line + 1 != lines_.size() && !is_failed_rule) continue;
    // Lines that only now meet must not make a table.
    if (std::exchange(before, line) + 1 < line && is_text && may_be_rule(lines_[line])) {
      kept.push_back('x' + std::string(3 * kUsualPipes, '|'));  // too wide for any rule
    }
    kept.push_back(std::move(lines_[line]));
  }
  lines_ = std::move(kept);
}

}  // namespace rowsort::format

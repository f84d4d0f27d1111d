// The lines that MarkdownBlocks takes for rows are those that cmark-gfm does in the whole document.
#include <cmark-gfm-core-extensions.h>
#include <cmark-gfm.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "format/markdown/blocks.h"
#include "support/random.h"

namespace rowsort::format {
namespace {

using Role = MarkdownBlocks::Role;

// NOLINTNEXTLINE(misc-no-recursion): the documents are shallow
void mark_tables(cmark_node* node, std::vector<Role>& roles) {
  if (cmark_node_get_type(node) == CMARK_NODE_BLOCK_QUOTE) return;
  if (cmark_node_get_type_string(node) == std::string_view("table")) {
    auto line = static_cast<std::size_t>(cmark_node_get_end_line(node)) - 1;
    for (cmark_node* row = cmark_node_first_child(node); (row = cmark_node_next(row)) != nullptr;) {
      roles[line--] = Role::kRow;
    }
    roles[line] = Role::kRule;
    return;
  }
  for (cmark_node* child = cmark_node_first_child(node); child != nullptr;
       child = cmark_node_next(child)) {
    mark_tables(child, roles);
  }
}

std::vector<Role> roles_in_whole(const std::string& text, std::size_t lines) {
  cmark_gfm_core_extensions_ensure_registered();
  cmark_parser* const parser = cmark_parser_new(CMARK_OPT_DEFAULT);
  cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser, text.data(), text.size());
  cmark_node* const document = cmark_parser_finish(parser);
  std::vector<Role> roles(lines, Role::kOther);
  mark_tables(document, roles);
  cmark_node_free(document);
  cmark_parser_free(parser);
  return roles;
}

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

std::vector<std::string> random_document(testing::Random& random) {
  const std::string words = repeated("*w* ", 200);
  const std::vector<std::string> others = {"",
                                           "",
                                           "",
                                           "text",
                                           "c",
                                           "# a | b",
                                           "```",
                                           "``` a | b",
                                           "~~~",
                                           "---",
                                           "===",
                                           "***",
                                           "<div>",
                                           "<!-- a | b",
                                           "-->",
                                           "<b>a</b> | b",
                                           "| a | b |",
                                           "a | b",
                                           "| - | - |",
                                           "-5 | b",
                                           "1. | b",
                                           "1.5 | b",
                                           "1 | b",
                                           "- | b",
                                           "* a | b",
                                           "`a` | b",
                                           "|",
                                           "||",
                                           "a \\| b",
                                           "|---|",
                                           ":-:",
                                           "-",
                                           "[a](b) | c",
                                           "| " + words + " | b |",
                                           words + "-->" + words,
                                           "<img src=\"" + words + "\">"};
  std::vector<std::string> lines;
  std::string indent;
  while (lines.size() < 40) {
    if (random.one_in(3))
      indent = random.pick({"", "", "", " ", "  ", "   ", "    ", "\t", "> ", "      "});
    const std::string marker =
        random.pick({"", "", "", "", "- ", "1. ", "10) ", "-\t", "- - ", "*   "});
    if (!random.one_in(3)) {
      lines.push_back(indent + marker + others[random.below(others.size())]);
      continue;
    }
    const std::size_t width = random.pick({1, 2, 2, 16, 17, 50});
    lines.push_back(indent + marker + random.pick({"|", ""}) + repeated(" h |", width));
    indent += std::string(marker.size(), ' ');
    lines.push_back(indent + random.pick({"|", ""}) +
                    repeated("---|", width + (random.one_in(6) ? 1 : 0)));
  }
  return lines;
}

TEST(MarkdownBlocks, MayHoldEveryRuleThatTheParserFinds) {
  std::size_t rules = 0;
  for (int seed = 0; seed < 5000; ++seed) {
    testing::Random random(seed);
    const std::string text = random.pick({"a|b", "|a|", "> a|b", "- a|b"}) +
                             std::string(random.pick({"\n", "\r\n", "\r"})) +
                             random.text("---||: \t>x", random.between(1, 7)) +
                             random.pick({"", "\n", "\r\n"});
    if (roles_in_whole(text, 2)[1] != Role::kRule) continue;
    ++rules;
    ASSERT_TRUE(may_hold_rule(text)) << text;
  }
  EXPECT_GT(rules, 100);
  EXPECT_FALSE(may_hold_rule("a,b\nx-|-,-:\n-|-y\n"));
}

TEST(MarkdownBlocks, AgreeWithTheWholeDocumentInAnyWindow) {
  std::size_t rows = 0;
  for (int seed = 0; seed < 1500; ++seed) {
    testing::Random random(seed);
    const std::vector<std::string> lines = random_document(random);
    std::string text;
    for (const std::string& line : lines) text += line + '\n';
    const std::vector<Role> expected = roles_in_whole(text, lines.size());
    MarkdownBlocks blocks(random.pick({1, 3, 64}));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const Role role = blocks.take(lines[i]);
      ASSERT_EQ(role, expected[i]) << "seed " << seed << ", line " << i + 1 << " of\n" << text;
      if (role == Role::kRule && random.one_in(2)) blocks = MarkdownBlocks(blocks.context());
      rows += role == Role::kRow ? 1 : 0;
    }
  }
  EXPECT_GT(rows, 1000);
}

}  // namespace
}  // namespace rowsort::format

// The rewriter's fast paths against its plain twin, and both against the cells that went in.
#include "format/delimited/rewriter.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "format/text/quoting.h"
#include "support/random.h"
#include "support/text_input.h"

namespace rowsort::format {
namespace {

using testing::Random;

Dialect any_table_dialect(Random& random) {
  Dialect dialect{.delimiter = random.pick({',', ',', ';', '\t'}),
                  .quote = random.pick({'"', '"', '"', '\''}),
                  .escape = random.pick({'\0', '\0', '\\'})};
  dialect.escapes_only_in_quotes = dialect.escape != 0 && random.one_in(2);
  return dialect;
}

Head any_unlike_head(Random& random) {
  Head head;
  head.dialect = any_table_dialect(random);
  TableFacts& facts = head.facts.emplace<TableFacts>();
  facts.quoting = "shown";
  facts.width = random.between(1, 6);
  Rewriting& plan = facts.rewriting.emplace();
  plan.dialect = random.one_in(2) ? head.dialect : any_table_dialect(random);
  plan.line_end = random.pick({"\n", "\r\n"});
  plan.keeps_columns = random.one_in(5);
  plan.columns = facts.width + (plan.keeps_columns ? 0 : random.pick({0, 1, 3, 40}));
  plan.places.resize(plan.columns);
  std::iota(plan.places.begin(), plan.places.end(), 0);
  for (std::size_t swaps = plan.keeps_columns ? 0 : random.below(4); swaps > 0; --swaps) {
    std::swap(plan.places[random.below(facts.width)], plan.places[random.below(plan.columns)]);
  }
  const bool has_spare = !plan.keeps_columns && facts.width > 1 && random.one_in(5);
  plan.places.resize(facts.width - (has_spare ? 1 : 0));
  plan.recodes = random.one_in(3);
  return head;
}

std::vector<std::string> contents_of(const Dialect& dialect, const RowBatch& batch,
                                     std::size_t row) {
  std::vector<std::string> cells;
  for (std::size_t column = 0; column < batch.width(row); ++column) {
    std::string scratch(batch.cell(row, column).size(), ' ');
    char* to = scratch.data();
    cells.emplace_back(unquote(dialect, batch.cell(row, column), to));
  }
  return cells;
}

std::string any_rows(Random& random, const Head& head) {
  const std::size_t width = std::get<TableFacts>(head.facts).width;
  Bytes text;
  for (std::size_t rows = random.between(1, 30); rows > 0; --rows) {
    const std::size_t cells = random.one_in(6) ? random.between(1, width + 2) : width;
    const std::string_view alphabet = random.one_in(2) ? "abc" : "abc ,;\t\"'\\\n\r";
    for (std::size_t column = 0; column < cells; ++column) {
      if (column > 0) text.push_back(head.dialect.delimiter);
      const std::string content = random.text(alphabet, random.pick({0, 0, 1, 3, 9, 40}));
      append_content(head.dialect, content + (random.one_in(9) ? "é" : ""), random.one_in(5), text);
    }
    text.append(std::string_view(random.pick({"\n", "\r\n", "\r\r\n"})));
  }
  return std::string(text.view());
}

TEST(TableRewriter, AgreesWithItsTwinAndKeepsEveryCell) {
  for (std::uint64_t seed = 0; seed < 1500; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Head head = any_unlike_head(random);
    const Rewriting& plan = *std::get<TableFacts>(head.facts).rewriting;
    const auto input = testing::text_input(any_rows(random, head));
    Window window;
    window.load({input.get(), 0, input->size()}, input->size(), "\n", RowEnds::kAny);
    RowBatch batch;
    scan(head.dialect, {window.text(), 0, UINT32_MAX, UINT32_MAX}, batch);
    ASSERT_EQ(batch.end(), input->size());

    TableRewriter rewriter(head);
    Bytes fast;
    Buffer<std::uint32_t> ends;
    rewriter.rewrite(window, batch, nullptr, fast, ends);
    Bytes plain;
    for (std::size_t row = 0; row < batch.size(); ++row) {
      std::vector<std::string_view> cells(batch.width(row));
      for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = batch.cell(row, i);
      ASSERT_TRUE(rewriter.append_row(cells, plain));
      ASSERT_EQ(ends[row], plain.size());
    }
    ASSERT_EQ(fast.view(), plain.view());

    RowBatch written;
    scan(plan.dialect, {fast.view(), 0, UINT32_MAX, UINT32_MAX}, written);
    ASSERT_EQ(written.size(), batch.size());
    for (std::size_t row = 0; row < batch.size(); ++row) {
      const std::vector<std::string> own = contents_of(head.dialect, batch, row);
      std::vector<std::string> expected(plan.columns + own.size());
      for (std::size_t i = 0; i < own.size(); ++i) {
        const std::size_t placed = plan.places.size();
        expected[i < placed ? plan.places[i] : plan.columns + i - placed] = own[i];
      }
      if (batch.row(row).find_first_not_of(' ') == std::string::npos) {
        ASSERT_EQ(written.row(row), batch.row(row));
        continue;
      }
      std::vector<std::string> found = contents_of(plan.dialect, written, row);
      found.resize(expected.size());
      ASSERT_EQ(found, expected);
    }
  }
}

}  // namespace
}  // namespace rowsort::format

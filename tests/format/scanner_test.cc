#include "format/text/scanner.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "format/text/quoting.h"
#include "format/text/row_cursor.h"
#include "support/targets.h"
#include "support/text_input.h"

namespace rowsort::format {
namespace {

using Cells = std::vector<std::vector<std::string>>;

Cells cells_of(const std::string& text, const Dialect& dialect = {}) {
  const auto input = testing::text_input(text);
  Cells rows;
  for (RowCursor row(dialect, {input.get(), 0, input->size()}, kMiB); row.next();) {
    rows.emplace_back();
    for (std::size_t i = 0; i < row.width(); ++i) rows.back().emplace_back(row.cell(i));
  }
  return rows;
}

std::string fault_of(const std::string& text, const Dialect& dialect = {}) {
  try {
    cells_of(text, dialect);
  } catch (const BadRow& error) {
    return error.what();
  }
  return "";
}

TEST(Scanner, ReadsQuotesAndEveryLineEnd) {
  testing::on_each_target([] {
    EXPECT_EQ(cells_of("a,b\r\nc\rd,\n\ne"), (Cells{{"a", "b"}, {"c"}, {"d", ""}, {""}, {"e"}}));
    EXPECT_EQ(cells_of("a,\r\r\nb\r\r\r\nc\r\rd"),
              (Cells{{"a", ""}, {"b"}, {""}, {"c"}, {""}, {"d"}}));
    EXPECT_EQ(cells_of("\"a,\r\nb\",\"\"\"\",\"\"\n"), (Cells{{"a,\r\nb", "\"", ""}}));
    EXPECT_EQ(cells_of("5\" nail, \"a,b\" ,\"c\"d\"e\n"), (Cells{{"5\" nail", "a,b", "cd\"e"}}));
  });
}

TEST(Scanner, TakesOtherLineEndsForDataAsTheDialectSays) {
  using namespace std::string_literals;
  testing::on_each_target([] {
    EXPECT_EQ(cells_of("a\rb\r\nc\r,d\ne\rf", {.row_ends = RowEnds::kFeed}),
              (Cells{{"a\rb"}, {"c\r", "d"}, {"e\rf"}}));
    EXPECT_EQ(cells_of("a\nb\r\0\0c\r\n"s, lines_ending(RowEnds::kNul)),
              (Cells{{"a\nb\r"}, {""}, {"c\r\n"}}));
  });
  EXPECT_THAT(fault_of("a\rb\n\"", {.row_ends = RowEnds::kFeed}), ::testing::HasSubstr(":2: "));
  EXPECT_THAT(fault_of("a\n\n\0\""s, {.row_ends = RowEnds::kNul}), ::testing::HasSubstr(":2: "));
}

TEST(Scanner, ReadsRunsOfBlanks) {
  testing::on_each_target([] {
    EXPECT_EQ(
        cells_of("  a \t b  \n\"c d\" e\"\n \n", {.delimiter = ' ', .splits_at_blanks = true}),
        (Cells{{"a", "b"}, {"c d", "e\""}, {""}}));
  });
}

TEST(Scanner, TakesASpaceOrALeadingTabAsTheDialectSays) {
  EXPECT_EQ(cells_of("a  b\tc\n", {.delimiter = ' '}), (Cells{{"a", "", "b\tc"}}));
  EXPECT_EQ(cells_of("\t \ta\t\tb\n\t\nc\n", {.delimiter = '\t', .skips_leading_tabs = true}),
            (Cells{{"a", "", "b"}, {""}, {"c"}}));
}

TEST(Scanner, AnEscapeMakesTheNextCharacterPlain) {
  EXPECT_EQ(cells_of("a\\,b,\"c\\\"\",\\N,d\\\ne\n", {.escape = '\\'}),
            (Cells{{"a,b", "c\"", "\\N", "d\ne"}}));
}

TEST(Scanner, NamesTheLineOfAFault) {
  using ::testing::HasSubstr;
  EXPECT_THAT(fault_of("a\r\n\"b\nc\",\"d\ne\n"), HasSubstr("t.csv:3: the quote that opens here"));
  EXPECT_THAT(fault_of("a\n" + std::string(2 * kMiB, 'x')), HasSubstr(":2: this row is longer"));
  EXPECT_THAT(fault_of("a\n" + std::string(kMaxColumns, ',')), HasSubstr("1,000,000 columns"));
  EXPECT_EQ(fault_of(std::string(kMaxColumns - 1, ',')), "");
}

// A wrong guess costs only time, but on ordinary files there should be none.
TEST(RowStart, IsGuessedRightAmongQuotedLineBreaks) {
  Bytes text;
  std::vector<std::size_t> starts;
  for (int i = 0; i < 60; ++i) {
    starts.push_back(text.size());
    text.append(std::string_view(i % 3 == 0 ? "7,\"one,\r\ntwo\r\n\r\n\"\"three\"\"\",x\r\n"
                                            : "8,\"four, five\",y\r\n"));
  }
  RowBatch scratch;
  for (std::size_t from = 0; from < starts[50]; ++from) {
    EXPECT_EQ(from + guess_row_start({}, text.view().substr(from), 3, scratch),
              *std::ranges::upper_bound(starts, from));
  }
}

}  // namespace
}  // namespace rowsort::format

#include <gtest/gtest.h>

#include "format/text/column_sums.h"
#include "format/text/row_cursor.h"
#include "support/random.h"
#include "support/text_input.h"

namespace rowsort::format {
namespace {

// Each # is a digit. A column has one spelling, so that no large number hides a small one's error.
std::string spelt(testing::Random& random, std::string cell) {
  for (char& c : cell) c = c == '#' ? random.text("00123456789", 1)[0] : c;
  return cell;
}

std::string some_spelling(testing::Random& random) {
  if (random.one_in(4)) return '"' + random.text("####.,- ", random.below(40)) + '"';
  return random.pick({"#", "####", "-##.##", "#.###", " ## ", "\"$#,###.##\"", "\"#.###,## €\"",
                      "(###)", "# ###", "#\xA0###", "\"##,##,###\"", "#.#################", "##:##",
                      "#.#.#", "", "\"#\n#,#\n\""});
}

TEST(ColumnSums, EqualTheirPlainTwinOnAnyThreads) {
  for (int seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    testing::Random random(seed);
    const std::array spellings = {some_spelling(random), some_spelling(random)};
    std::string text;
    for (std::size_t rows = random.between(1, 300); rows > 0; --rows) {
      text += spelt(random, spellings[0] + ',' + spellings[1]);
      text += random.one_in(9) ? "\r\n" : ',' + spelt(random, some_spelling(random)) + '\n';
    }
    const auto input = testing::text_input(text);
    const Extent rows{input.get(), 0, text.size()};
    ColumnSums plain{};
    for (RowCursor row({}, rows, kMiB); row.next() && row.end() != rows.end;) {
      for (std::size_t i = 0; i < row.width(); ++i) plain.at(i).add(row.cell(i));
    }
    Summing how{{}, 3, 0b111, kMiB, 1, random.pick<std::uint64_t>({40, 500, kMiB})};
    const ColumnSums alone = sum_above_last_row(rows, how);
    how.threads = 3;
    const ColumnSums shared = sum_above_last_row(rows, how);
    for (std::size_t i = 0; i < 3; ++i) {
      ASSERT_EQ(alone[i].sum, shared[i].sum);
      ASSERT_EQ(alone[i].addends, plain[i].addends);
      for (std::size_t mark = 0; mark < 2; ++mark) {
        const double error = 1e-13 * plain[i].magnitude[mark];
        ASSERT_NEAR(alone[i].sum[mark], plain[i].sum[mark], error);
        ASSERT_NEAR(alone[i].magnitude[mark], plain[i].magnitude[mark], error);
      }
    }
  }
}

TEST(ColumnSums, DoNotOverflowAPlace) {
  std::string text;
  for (int row = 0; row <= 20'000; ++row) text += "99\n";
  const auto input = testing::text_input(text);
  const ColumnSums sums = sum_above_last_row({input.get(), 0, text.size()}, {{}, 1, 1, kMiB});
  EXPECT_TRUE(sums[0].equals({99 * 20'000, 99 * 20'000}));
}

}  // namespace
}  // namespace rowsort::format

#include <gtest/gtest.h>

#include "support/random.h"
#include "support/scanned.h"
#include "support/targets.h"

namespace rowsort::format {
namespace {

TEST(Scanner, EqualsItsPlainTwin) {
  testing::on_each_target([] {
    for (int seed = 0; seed < 2500; ++seed) {
      testing::Random random(seed);
      Dialect dialect{.delimiter = random.pick({',', '\t', ' ', '\n'}),
                      .quote = random.pick({'"', '"', '"', '\0'})};
      dialect.splits_at_blanks = dialect.delimiter == ' ' && !random.one_in(4);
      dialect.row_ends = random.pick({RowEnds::kAny, RowEnds::kAny, RowEnds::kFeed, RowEnds::kNul});
      const std::string filler(random.pick({0, 2, 20, 150}), random.pick({'x', 'x', ' '}));
      const std::string text =
          random.text(filler + "x,,\t \"\"\n\r" + terminator(dialect.row_ends), random.below(700));
      const auto batch_rows = static_cast<std::uint32_t>(random.between(1, 40));
      ASSERT_EQ(testing::scan_all(scan, dialect, text, batch_rows),
                testing::scan_all(scan_plainly, dialect, text, batch_rows))
          << "seed " << seed;
    }
  });
}

// The scanner picks its loops by the marks that it has met, and by whether a quote or CR was one.
TEST(Scanner, EqualsItsPlainTwinAsTheTextChanges) {
  testing::on_each_target([] {
    for (int seed = 0; seed < 300; ++seed) {
      testing::Random random(seed);
      Dialect dialect{.delimiter = random.pick({',', ',', ' '}),
                      .quote = random.pick({'"', '"', '"', '\0'})};
      dialect.splits_at_blanks = dialect.delimiter == ' ' && !random.one_in(4);
      if (random.one_in(4)) dialect.row_ends = RowEnds::kFeed;
      std::string text;
      for (int part = 0; part < 4; ++part) {
        const std::string filler(random.pick({0, 10, 40, 100, 300}), 'x');
        const char* rare = random.pick({"", "", "\"", "\r", "\r\r\r\n", "\"\"\r\t"});
        text +=
            random.text(filler + random.pick({", \n", ",,,,,,   \n"}) + rare, random.below(3000));
        if (random.one_in(2))
          text.append(63 - text.size() % 64, 'x').append(random.pick({",\"", "x\""}));
      }
      const std::uint32_t batch_rows = random.pick({30U, 500U, 5000U});
      ASSERT_EQ(testing::scan_all(scan, dialect, text, batch_rows),
                testing::scan_all(scan_plainly, dialect, text, batch_rows))
          << "seed " << seed;
    }
  });
}

}  // namespace
}  // namespace rowsort::format

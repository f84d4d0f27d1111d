#include <gtest/gtest.h>

#include "format/log/pair_cells.h"
#include "support/random.h"
#include "support/targets.h"

namespace rowsort::format {
namespace {

std::string some_name(testing::Random& random) {
  return random.pick({"a", "b", "ts", "time", "http.request.id", "http.requist.id", "é", "-a", "#a",
                      "a/B_@9#", "a:b", ""});
}

std::string line_of_pairs(testing::Random& random) {
  std::string line;
  for (std::size_t words = random.below(30); words > 0; --words) {
    const std::string value =
        random.text(random.one_in(8) ? "a =\"\\]\t" : "a=1", random.below(random.pick({3, 9, 90})));
    line += some_name(random) + (random.one_in(10) ? "" : "=");
    line += random.one_in(3) ? '"' + value + random.pick({" \"", "\"", "\"", "\"]"}) : value;
    line += random.pick({" ", " ", " ", "  ", "\t", ""});
  }
  return line;
}

TEST(Pairs, AreTakenAsByThePlainTwin) {
  testing::on_each_target([] {
    for (int seed = 0; seed < 3000; ++seed) {
      testing::Random random(seed);
      const std::string line = line_of_pairs(random);
      const std::string padded = line + random.text("a=\" ", kPadding);
      std::string_view quick(padded.data(), line.size());
      std::string_view plain = quick;
      SomePairs pairs;
      while (const std::size_t count = take_pairs(quick, pairs)) {
        for (const Pair& pair : std::span(pairs).first(count)) {
          const Pair expected = take_pair(plain).value();
          ASSERT_EQ(pair.name, expected.name) << line;
          ASSERT_EQ(pair.value, expected.value) << line;
        }
      }
      ASSERT_FALSE(take_pair(plain)) << line;
    }
  });
}

TEST(PairCells, AreThoseThatASearchForEachNameFinds) {
  for (int seed = 0; seed < 2000; ++seed) {
    testing::Random random(seed);
    std::vector<Wanted> wanted(random.between(1, 6));
    for (Wanted& each : wanted) each.name = some_name(random);
    const std::string text = line_of_pairs(random);
    const std::string padded = text + std::string(kPadding, '=');
    const std::string_view line(padded.data(), text.size());
    PairCells cells(wanted);
    cells.start(2);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const std::string& name = wanted[i].name;
      std::string_view value = find_value(line, name);
      if (value.data() == nullptr && name == "ts") value = find_value(line, "time");
      if (value.data() == nullptr && name == "time") value = find_value(line, "ts");
      std::string scratch(2 * line.size(), '\0');
      char* to = scratch.data();
      const std::string_view cell = cells.cell(1, line, i, to);
      ASSERT_EQ(cell, unquote_word(value, to)) << name << " in " << line;
      ASSERT_EQ(cell.data() == nullptr, value.data() == nullptr);
    }
  }
}

}  // namespace
}  // namespace rowsort::format

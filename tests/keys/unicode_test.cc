#include <gtest/gtest.h>

#include "keys/column.h"
#include "keys/unicode.h"
#include "support/random.h"

namespace rowsort::keys::test {
namespace {

// Marks that join, stay, change places or change, with letters of several scripts before them.
std::string marked_text(testing::Random& random) {
  std::string text;
  for (std::size_t letters = random.below(6); letters > 0; --letters) {
    text += random.pick({"a", "e", "O", "q", "Long word 12", "\u00E2", "\u1EA1", "\u03B1", "\u0438",
                         "\u304B", "\u1100", "\u1100\u1161", "\uAC00", "\u0915", "\u0B47",
                         "\U00011099"});
    while (random.one_in(2)) {
      text += random.one_in(4)
                  ? random.pick({"\u0323", "\u031B", "\u0344", "\u0340", "\u0345", "\u3099",
                                 "\u1161", "\u11A8", "\u093C", "\u094D", "\u0B3E", "\U000110BA",
                                 "\u212B", "\u0958", "\U0002F800", "\x01", "\x02", "\xCC", "\xFF"})
                  : random.pick({"\u0301", "\u0302", "\u0308"});
    }
  }
  return text;
}

TEST(Nfc, EqualsItsPlainTwin) {
  testing::Random random(1);
  int joined = 0;
  for (int round = 0; round < 20'000; ++round) {
    const std::string text = marked_text(random);
    const std::string padded =
        text + random.pick({"\u0301", "\x81", "a"}) + std::string(kPadding, 'a');
    std::string out(text.size() + 8, '\0');
    const char* const end = put_nfc({padded.data(), text.size()}, out.data());
    if (end == nullptr) continue;
    out.resize(end - out.data());
    std::string scratch;
    ASSERT_TRUE(is_utf8(text)) << text;
    ASSERT_EQ(out, to_nfc(text, scratch));
    joined += out == text ? 0 : 1;
  }
  EXPECT_GT(joined, 1000);
}

TEST(Nfc, GivesTheKeysOfThePlainPath) {
  for (int seed = 0; seed < 100; ++seed) {
    testing::Random random(seed);
    Strings cells(60);
    for (std::string& cell : cells) cell = marked_text(random);
    const CellRules rules{.missing = Strings(random.below(2), cells[30]),
                          .ignore_case = random.one_in(4)};
    const TestColumn column(cells, random.pick({":text", ":alpha", ":text-", ":alpha-"}), rules,
                            "\u0301");
    column.check_guess(column.resolved(), random.between(1, 20));
  }
}

}  // namespace
}  // namespace rowsort::keys::test

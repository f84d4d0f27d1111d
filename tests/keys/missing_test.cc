// Where misfits and missing cells go.
#include <numeric>

#include "keys/support.h"

namespace rowsort::keys::test {
namespace {

Strings sorted(const Strings& cells, std::string_view modifiers, const CellRules& rules = {}) {
  const Strings keys = TestColumn(cells, modifiers, rules).keys();
  std::vector<std::size_t> order(cells.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return keys[a] < keys[b]; });
  Strings result;
  for (const std::size_t index : order) result.push_back(cells[index]);
  return result;
}

std::uint64_t missing_in(const Strings& cells, std::string_view modifiers,
                         const CellRules& rules = {}) {
  return TestColumn(cells, modifiers, rules).report().missing;
}

TEST(Missing, ValuesThenMisfitsThenMissingInBothDirections) {
  const Strings cells = {"NA", "b", "inf", "", "a", "-inf", "5"};
  EXPECT_EQ(sorted(cells, ""), (Strings{"-inf", "5", "inf", "a", "b", "NA", ""}));
  EXPECT_EQ(sorted(cells, "-"), (Strings{"inf", "5", "-inf", "b", "a", "NA", ""}));
  EXPECT_EQ(sorted(cells, " nulls first"), (Strings{"NA", "", "-inf", "5", "inf", "a", "b"}));
  EXPECT_EQ(sorted(cells, "- nulls first"), (Strings{"NA", "", "inf", "5", "-inf", "b", "a"}));
}

TEST(Missing, EmptyTextGoesLastInBothDirections) {
  for (const char* type : {"text", "alpha", "bytes", "nocase", "natural", "locale", "order(a,b)"}) {
    const Strings cells = {"b", "", "a"};
    EXPECT_EQ(sorted(cells, fmt::format(":{}", type)), (Strings{"a", "b", ""}));
    EXPECT_EQ(sorted(cells, fmt::format(":{}-", type)), (Strings{"b", "a", ""}));
    EXPECT_EQ(sorted(cells, fmt::format(":{}- nulls first", type)), (Strings{"", "b", "a"}));
  }
}

TEST(Missing, WordsCountOnlyInTypesThatCanBeInferred) {
  const Strings words = {"NA",      "n/a",   "NaN", "NULL",   "None",      "nil",   "\\N",  "#N/A",
                         "#div/0!", "#REF!", "-",   "--",     "–",         "—",     "\x97", ".",
                         "?",       "*",     "-.-", "<none>", "<unknown>", "<nil>", "<NA>"};
  for (const char* type : {":number", ":date", ":ip", ":weekday"}) {
    EXPECT_EQ(missing_in(words, type), words.size()) << type;
  }
  EXPECT_EQ(missing_in(words, ":text"), 0);
  EXPECT_EQ(missing_in(words, ""), 0);
  EXPECT_EQ(missing_in({"nah", "#1", "- -", "-1"}, ":number"), 0);
}

TEST(Missing, NamedSpellingsMatchTheTrimmedDecodedCell) {
  const CellRules rules{.missing = {"-999", " néant "}};
  const Strings cells = {"1", " -999 ", "-999.0", "néant", "n\351ant", "Néant"};
  for (const char* type : {":number", ":text", ":bytes", ":nocase", ":order(1,-999)"}) {
    EXPECT_EQ(missing_in(cells, type, rules), 3) << type;
  }
}

TEST(Missing, AJobHasNone) {
  const CellRules rules{.nothing_is_missing = true};
  EXPECT_EQ(sorted({"a", "", "\1"}, ":bytes", rules), (Strings{"", "\1", "a"}));
  EXPECT_EQ(sorted({"", "a"}, ":bytes-", rules), (Strings{"a", ""}));
  EXPECT_EQ(TestColumn({"1", "", "NA"}, ":number", rules).report().misfits, 2);
}

TEST(Misfits, BringOneWarningWithTheirCountAndTheFirst) {
  EXPECT_EQ(TestColumn({"1", "2", "ask", "3", "later"}, "").messages(),
            Strings{"t:3: \"c\" is a number column, but 2 cells are not numbers (first: \"ask\"); "
                    "they sort after the numbers. Use --missing ask --missing later if those stand "
                    "for no value."});
  EXPECT_EQ(TestColumn({"a", "\x1B"}, ":order(a)").messages(),
            Strings{"t:2: \"c\" is sorted by listed values, but 1 cell is not a listed value "
                    "(\"\\x1b\"); it sorts after the listed values. Correct it, or use c:alpha to "
                    "sort the whole column as text."});
}

TEST(Spellings, TellValuesAndMissingCellsApart) {
  const Strings cells = {"1.1", "1.10", "2", "NA", "", "null"};
  const Strings rising = TestColumn(cells, "").spellings();
  EXPECT_LT(rising[0], rising[1]);
  EXPECT_NE(rising[3], rising[4]);
  EXPECT_NE(rising[3], rising[5]);
  const Strings falling = TestColumn(cells, "-").spellings();
  EXPECT_GT(falling[0], falling[1]);
  EXPECT_TRUE(keeps_spellings_apart(key_of(""), {.type = "number"}));
  EXPECT_FALSE(keeps_spellings_apart(key_of(":number"), {.type = "number"}));
  EXPECT_FALSE(keeps_spellings_apart(key_of(""), {.type = "nocase"}));
}

}  // namespace
}  // namespace rowsort::keys::test

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <map>
#include <numeric>
#include <random>
#include <sstream>

#include "keys/support.h"
#include "keys/types.h"

namespace rowsort::keys::test {
namespace {

std::string type_of(const Strings& cells, const CellRules& rules = {}) {
  return TestColumn(cells, "", rules).reading().type;
}

TEST(Inference, NeedsMoreThanHalfOfTheCellsThatAreNotMissing) {
  EXPECT_EQ(type_of({}), "text");
  EXPECT_EQ(type_of({"", "NA"}), "text");
  EXPECT_EQ(type_of({"1", "x"}), "text");
  EXPECT_EQ(type_of({"1", "2", "x"}), "number");
  EXPECT_EQ(type_of({"1", "NA", "-", ""}), "number");
  EXPECT_EQ(type_of({"1", "x", "x"}, {.missing = {"x"}}), "number");
  EXPECT_EQ(type_of({"x"}, {.ignore_case = true}), "nocase");
  EXPECT_EQ(type_of({"\2435"}), "number");
}

TEST(Inference, TakesTheTypeThatMostCellsFitAndThenTheEarlier) {
  EXPECT_EQ(type_of({"1", "2"}), "number");
  EXPECT_EQ(type_of({"1", "2", "3K"}), "size");
  EXPECT_EQ(type_of({"5ms", "7ms"}), "number");
  EXPECT_EQ(type_of({"5ms", "7s"}), "duration");
  EXPECT_EQ(type_of({"20240305", "2024-03-06"}), "date");
  EXPECT_EQ(type_of({"13/1/2024", "1/13/2024", "x"}), "date");
  EXPECT_EQ(type_of({"5:34", "9 PM"}), "time");
  EXPECT_EQ(type_of({"10.0.0.1", "10.0.0.2"}), "ip");
  EXPECT_EQ(type_of({"10.0.0.1", "10.0.0.300"}), "version");
}

TEST(Inference, VersionsNeedThreePartsThatAreNoDate) {
  EXPECT_EQ(type_of({"1.9", "1.10"}), "number");
  EXPECT_EQ(type_of({"v1.9", "v1.10"}), "text");
  EXPECT_EQ(type_of({"1.2.10", "1.2.9", "1.3"}), "version");
  EXPECT_EQ(type_of({"05.03.24", "5.3.2024"}), "date");
  EXPECT_EQ(type_of({"45.33.24", "45.3.2024"}), "text");
}

TEST(Inference, ReportsCountsAndTheRunnerUp) {
  const KeyReport report = TestColumn({"1K", "2M", "3", "x", ""}, "-").report();
  EXPECT_EQ(report.type, "size");
  EXPECT_TRUE(report.inferred && report.descending);
  EXPECT_EQ((std::vector{report.values, report.misfits, report.missing}),
            (std::vector<std::uint64_t>{3, 1, 1}));
  EXPECT_EQ(report.runner_up, "number");
  EXPECT_EQ(report.runner_up_values, 1);
  EXPECT_EQ(TestColumn({"a"}, ":Date(DMY)").report().type, "date(dmy)");
  EXPECT_EQ(TestColumn({"1,5 kg"}, "").report().detail, "decimal comma, unit kg");
}

TEST(Inference, TellsAValueFromAName) {
  EXPECT_TRUE(is_typed_value(key_of(""), {}, {.type = "number"}, " 40 "));
  EXPECT_FALSE(is_typed_value(key_of(""), {}, {.type = "number"}, "price"));
  EXPECT_FALSE(is_typed_value(key_of(""), {}, {.type = "number"}, ""));
  EXPECT_FALSE(is_typed_value(key_of(""), {}, {.type = "text"}, "40"));
}

Strings column_like(std::string_view pattern) {
  std::string visible(94, ' ');
  std::iota(visible.begin(), visible.end(), '!');
  const std::map<char, std::string> choices = {{'#', "0123456789"},
                                               {'x', "0123456789abcdef"},
                                               {'@', "abcdefghijklmnopqrstuvwxyz"},
                                               {'&', "KMG"},
                                               {'*', visible}};
  std::mt19937 random(1);
  Strings cells(3000, std::string(pattern));
  for (std::string& cell : cells) {
    for (char& c : cell) {
      if (const auto found = choices.find(c); found != choices.end()) {
        c = found->second[random() % found->second.size()];
      }
    }
  }
  return cells;
}

TEST(Confirmation, OrdinaryColumnsNeedNoSurvey) {
  for (const char* pattern :
       {"@@@@@@", "José @@", "https://a.org/@@/##", "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
        "**********", "### @@@@ St", "##", "-#.####", "$1#,###.##", "#,# kg", "20##-10-1#",
        "10/2#/20##", "0#:1#", "#h1#m", "#.#&", "1##.#.##.#", "1.##.#", "Mar", "Sunday"}) {
    for (const char* odd : {"", "unknown", "2001-01-01", "7"}) {
      Strings cells = column_like(pattern);
      for (std::size_t i = 50; i < cells.size(); i += 100) cells[i] = odd;
      const TestColumn column(cells, "");
      const Tally tally = column.encode(column.reading()).tally;
      EXPECT_TRUE(column.is_confirmed(column.reading(), tally)) << pattern << " with " << odd;
    }
  }
}

TEST(Confirmation, OneLateCellCanOverturnAGuess) {
  for (const auto& [pattern, late] : {std::pair{"###", "3K"},
                                      {"1,###", "1,5"},
                                      {"# kg", "5"},
                                      {"1/2/20##", "1/13/2024"},
                                      {"#.#.#.#", "1.2.3"}}) {
    Strings cells = column_like(pattern);
    const Reading guess = TestColumn(cells, "").reading();
    cells.emplace_back(late);
    const TestColumn column(cells, "");
    EXPECT_NE(column.reading(), guess) << pattern;
    EXPECT_FALSE(column.is_confirmed(guess, column.encode(guess).tally)) << pattern;
  }
}

const Strings& specimens() {
  static const Strings kSpecimens = {"",
                                     "NA",
                                     "-",
                                     "\x96",
                                     "x",
                                     "Maria",
                                     "é",
                                     "7",
                                     "1.5",
                                     "1,5",
                                     "1,234",
                                     "1.234,5",
                                     "$5",
                                     "€5",
                                     "\2005",
                                     "₹5",
                                     "R$5",
                                     "US$ 5",
                                     "(5)",
                                     "−5",
                                     "inf",
                                     "5 kg",
                                     "5,5 kg",
                                     "6 lb",
                                     "EUR 5",
                                     "EUR\2405",
                                     "5K",
                                     "5M",
                                     "5ms",
                                     "1h",
                                     "PT1H",
                                     "2024-03-05",
                                     "20240305",
                                     "5/3/2024",
                                     "3/5/2024",
                                     "13/1/2024",
                                     "1/13/2024",
                                     "5.3.2024",
                                     "1 Jan 55",
                                     "Tue, 5 Mar 2024",
                                     "Mar 2024",
                                     "[5/Mar/2024:10:00:00]",
                                     "5:34",
                                     "10.0.0.1",
                                     "192.168.100.200",
                                     "::1",
                                     "a::",
                                     "fe80::1",
                                     "1.2.3",
                                     "v1.2.3",
                                     "1.9",
                                     "May",
                                     "sun",
                                     "550e8400-e29b-41d4",
                                     "12345678901234567e5"};
  return kSpecimens;
}

TEST(Confirmation, NeverDiffersFromASurvey) {
  for_all([] {
    for (int round = 0; round < 8; ++round) {
      Strings kinds(1 + below(4));
      for (std::string& kind : kinds) kind = one_of(specimens());
      Strings cells(1 + below(40));
      for (std::string& cell : cells) cell = one_in(2) ? kinds.front() : one_of(kinds);
      const CellRules rules{.missing = Strings(below(2), kinds.back()),
                            .decimal = one_in(6) ? ',' : '\0',
                            .semicolon_separated = one_in(2)};
      const std::string type = one_of({"", "", "", "-", ":number", ":date"});
      const TestColumn column(cells, type, rules, one_of({"7", "an", " "}));
      column.check_guess(column.reading(), 1 + below(15));
      for (const std::string& kind : kinds) {
        column.check_guess(TestColumn({kind}, type, rules).reading(), 1 + below(15));
      }
    }
  });
}

TEST(Survey, FiltersOutNoTypeThatFits) {
  for (const std::string& specimen : specimens()) {
    const Tally surveyed = TestColumn({specimen}, "").survey();
    for (std::size_t i = 0; i < inferable_types().size(); ++i) {
      const std::string name(inferable_types()[i]->facts().name);
      const TestColumn column({specimen}, fmt::format(":{}", name));
      if (name == "version" && std::count(specimen.begin(), specimen.end(), '.') < 2) continue;
      if (name == "version" && specimen == "5.3.2024") continue;
      EXPECT_EQ(surveyed.fits.at(i), column.report().values) << specimen << " as " << name;
    }
  }
}

TEST(Tally, SurvivesSerialization) {
  const TestColumn column({"3/11/2024", "10/2/2024", "2024-01-01", "5 kg"}, "");
  std::stringstream stream;
  cereal::BinaryOutputArchive{stream}(column.survey(), column.encode(column.reading()).tally,
                                      column.reading());
  Tally surveyed;
  Tally encoded;
  Reading reading;
  cereal::BinaryInputArchive{stream}(surveyed, encoded, reading);
  EXPECT_EQ(choose(key_of(""), {}, surveyed), reading);
  EXPECT_EQ(column.messages(reading, encoded, &surveyed), column.messages());
}

TEST(Tally, KeepsTheLowestPlacesInAnyOrder) {
  Tally tally;
  for (const auto& [place, symbol] : {std::pair{9, "$"}, {7, "€"}, {8, "£"}, {3, "$"}, {5, "$"}}) {
    tally.note(Clue::kCurrency, place, "cell", symbol);
  }
  EXPECT_EQ(tally.first(Clue::kCurrency)->place, 3);
  EXPECT_EQ(tally.first_unlike(Clue::kCurrency)->label, "€");
  EXPECT_EQ(tally.first(Clue::kMisfit), nullptr);
}

}  // namespace
}  // namespace rowsort::keys::test

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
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
  return TestColumn(cells, "", rules).resolved().type;
}

TEST(Inference, NeedsMoreThanHalfOfTheCellsThatAreNotMissing) {
  EXPECT_EQ(type_of({}), "alpha");
  EXPECT_EQ(type_of({"", "NA"}), "alpha");
  EXPECT_EQ(type_of({"1", "x"}), "alpha");
  EXPECT_EQ(type_of({"1", "2", "x"}), "number");
  EXPECT_EQ(type_of({"1", "NA", "-", ""}), "number");
  EXPECT_EQ(type_of({"1", "x", "x"}, {.missing = {"x"}}), "number");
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

TEST(Inference, VersionsNeedAMarkOrThreePartsThatAreNoDate) {
  EXPECT_EQ(type_of({"1.9", "1.10"}), "number");
  EXPECT_EQ(type_of({"v1.9", "v1.10"}), "version");
  EXPECT_EQ(type_of({"1.2.10", "1.2.9", "1.3"}), "version");
  EXPECT_EQ(type_of({"05.03.24", "5.3.2024"}), "date");
  EXPECT_EQ(type_of({"45.33.24", "45.3.2024"}), "alpha");
}

TEST(Inference, RangesCountOnlyIfAllRise) {
  EXPECT_EQ(type_of({"1-02", "1-12", "2-11"}), "number");
  EXPECT_EQ(type_of({"1-02", "1-12", "2-11", "2-01"}), "alpha");
  EXPECT_EQ(type_of({"1-2 kg", "3-4 kg", "6-5 kg"}), "alpha");
  EXPECT_EQ(type_of({"7", "8", "9", "1-2", "6-5"}), "number");
}

TEST(Inference, CodesStayText) {
  EXPECT_EQ(type_of({"4e1f09a", "", "1234567", "abcdefa"}), "text");
  EXPECT_EQ(type_of({"4e1f09a", "tbd"}, {.missing = {"tbd"}}), "text");
  EXPECT_EQ(type_of({"4e1f09a"}, {.ignore_case = true}), "nocase");
  EXPECT_EQ(type_of({"4e1f09a", "9b20c7"}), "alpha");
  EXPECT_EQ(type_of({"Bob", "amy"}), "alpha");
  EXPECT_EQ(type_of({"9 Abbey", "12 Mill"}), "alpha");
  EXPECT_EQ(type_of({"é1", "ab1"}), "alpha");
}

TEST(Inference, ChromosomesNeedEveryCellAndNotOnlyNumbers) {
  EXPECT_EQ(type_of({"1", "22", "X", "MT", ""}), "chrom");
  EXPECT_EQ(type_of({"chr2", "chrM", "chrUn_gl000220", "chr2L"}), "chrom");
  EXPECT_EQ(type_of({"1", "22"}), "number");
  EXPECT_EQ(type_of({"1", "22", "100", "X"}), "number");
  EXPECT_EQ(type_of({"X", "M"}), "alpha");
  EXPECT_EQ(type_of({"chr2", "Chris"}), "alpha");
}

TEST(Inference, LabelsNeedALetterThatIsNoScale) {
  EXPECT_EQ(type_of({"9B", "10B", "9A"}), "alpha");
  EXPECT_EQ(type_of({"1", "2", " 12 ", "3c", ""}), "alpha");
  EXPECT_EQ(type_of({"7K", "10G", "8M"}), "size");
  EXPECT_EQ(type_of({"6A", "16A", "0"}), "number");
  EXPECT_EQ(type_of({"1", "2.5", "1A"}), "number");
}

TEST(Inference, CollateGivesTheTypeOfAllText) {
  const CellRules natural{.collate = {.name = "natural"}};
  EXPECT_EQ(type_of({"Bob", "adam"}, natural), "natural");
  EXPECT_EQ(type_of({"4e1f09a", "9b20c77"}, natural), "natural");
  EXPECT_EQ(type_of({"chr1", "chrX"}, natural), "natural");
  EXPECT_EQ(type_of({"9", "10"}, natural), "number");
  EXPECT_EQ(TestColumn({"a"}, ":text", natural).resolved().type, "text");
}

TEST(Inference, ReportsCountsAndTheRunnerUp) {
  const KeyReport report = TestColumn({"10G", "9G", "3", "x", ""}, "-").report();
  EXPECT_EQ(report.type, "size");
  EXPECT_TRUE(report.inferred && report.descending);
  EXPECT_EQ((std::vector{report.values, report.misfits, report.missing}),
            (std::vector<std::uint64_t>{3, 1, 1}));
  EXPECT_EQ(report.runner_up, "number");
  EXPECT_EQ(report.runner_up_values, 1);
  EXPECT_EQ(TestColumn({"a"}, ":Date(DMY)").report().type, "date(dmy)");
  EXPECT_EQ(TestColumn({"1,5 kg"}, "").report().detail, "decimal comma, unit kg");
}

TEST(Inference, ARunnerUpMustChangeTheOrder) {
  EXPECT_EQ(TestColumn({"10", "9", "100"}, "").report().runner_up, "");
  EXPECT_EQ(TestColumn({"10.0.0.9", "10.0.0.10"}, "").report().runner_up, "");
  EXPECT_EQ(TestColumn({"12:00", "1:02:03"}, "").report().runner_up, "duration");
}

TEST(Inference, EvidenceDecidesBetweenTwoReadings) {
  EXPECT_EQ(type_of({"950K", "2B", "1G"}), "size");
  EXPECT_EQ(type_of({"950K", "1.2B"}), "number");
  EXPECT_EQ(type_of({"950K", "2B", "70"}), "number");
  EXPECT_EQ(type_of({"41:05", "1:00:12"}), "duration");
  EXPECT_EQ(type_of({"11:05.5", "1:00:12"}), "duration");
  EXPECT_EQ(type_of({"11:05", "1:00:12", "1-00:00:00"}), "duration");
  EXPECT_EQ(type_of({"41:05", "1:00:12 PM"}), "time");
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

TEST(Confirmation, OrdinaryColumnsNeedNoProfile) {
  for (const char* pattern :
       {"@@@@@@", "José @@", "https://a.org/@@/##", "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
        "**********", "### @@@@ St", "##", "-#.####", "$1#,###.##", "#,# kg", "20##-10-1#",
        "10/2#/20##", "0#:1#", "#h1#m", "#.#&", "1##.#.##.#", "1.##.#", "Mar", "Sunday"}) {
    for (const char* odd : {"", "unknown", "2001-01-01", "7"}) {
      Strings cells = column_like(pattern);
      for (std::size_t i = 50; i < cells.size(); i += 100) cells[i] = odd;
      const TestColumn column(cells, "");
      const ColumnStats stats = column.encode(column.resolved()).stats;
      EXPECT_TRUE(column.is_confirmed(column.resolved(), stats)) << pattern << " with " << odd;
    }
  }
}

TEST(Confirmation, OneLateCellCanOverturnAGuess) {
  for (const auto& [pattern, late] : {std::pair{"###", "3K"},
                                      {"1,###", "1,5"},
                                      {"# kg", "5"},
                                      {"1/2/20##", "1/13/2024"},
                                      {"#.#.#.#", "1.2.3"},
                                      {"@#@#", "@"},
                                      {"@@@@", "abc1"},
                                      {"1#", "X"},
                                      {"1-1#", "2-01"},
                                      {"1##m", "2"},
                                      {"chr#", "chair"}}) {
    Strings cells = column_like(pattern);
    const ResolvedType guess = TestColumn(cells, "").resolved();
    cells.emplace_back(late);
    const TestColumn column(cells, "");
    EXPECT_NE(column.resolved(), guess) << pattern;
    EXPECT_FALSE(column.is_confirmed(guess, column.encode(guess).stats)) << pattern;
  }
}

const Strings& example_cells() {
  static const Strings kCells = {"",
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
                                 "12345678901234567e5",
                                 "2B",
                                 "1.2B",
                                 "1.2m",
                                 "2 million",
                                 "3G",
                                 "0",
                                 "5 mg",
                                 "3/8",
                                 "5-9",
                                 "555-0100",
                                 "<5",
                                 "about 5",
                                 "72*",
                                 "0x1f",
                                 "=\"9\"",
                                 "٩",
                                 "3.9",
                                 "3.10",
                                 "1.004",
                                 "03.2024",
                                 "41:05",
                                 "9:05",
                                 "1:00:12",
                                 "9 PM",
                                 "an hour ago",
                                 "in 2 days",
                                 "Jan 20",
                                 "Jan 99",
                                 "Q1 2022",
                                 "9 janv. 2023",
                                 "ao\373t",
                                 "mai",
                                 "out",
                                 "Montag",
                                 "пн",
                                 "1:2.0-1",
                                 "2024-03-05 10:00 IST",
                                 "12 Mill Road",
                                 "9 Quay",
                                 "Python 3.10",
                                 "Fall 2021",
                                 "X",
                                 "chr1",
                                 "ab1",
                                 "1AB",
                                 "9A",
                                 "12a",
                                 "10C",
                                 "0A",
                                 "500m",
                                 "2-01",
                                 "1-2 kg",
                                 "9# note",
                                 "<none>"};
  return kCells;
}

TEST(Confirmation, NeverDiffersFromAProfile) {
  for_all([] {
    for (int round = 0; round < 8; ++round) {
      Strings kinds(1 + below(4));
      for (std::string& kind : kinds) kind = one_of(example_cells());
      Strings cells(1 + below(40));
      for (std::string& cell : cells) cell = one_in(2) ? kinds.front() : one_of(kinds);
      const CellRules rules{.missing = Strings(below(2), kinds.back()),
                            .decimal = one_in(6) ? ',' : '\0',
                            .semicolon_separated = one_in(2),
                            .collate = {.name = one_in(6) ? "text" : ""}};
      const std::string type = one_of({"", "", "", "-", ":number", ":date"});
      const TestColumn column(cells, type, rules, one_of({"7", "an", " "}));
      column.check_guess(column.resolved(), 1 + below(15));
      for (const std::string& kind : kinds) {
        column.check_guess(TestColumn({kind}, type, rules).resolved(), 1 + below(15));
      }
    }
  });
}

TEST(Types, ThoseThatCanBeInferredComeFirst) {
  for (std::size_t i = 0; i < all_types().size(); ++i) {
    EXPECT_EQ(all_types()[i]->inferable(), i < kInferableTypes) << all_types()[i]->name;
  }
}

TEST(Profile, FiltersOutNoTypeThatFits) {
  for (const std::string& example : example_cells()) {
    const ColumnStats profiled = TestColumn({example}, "").profile();
    for (std::size_t i = 0; i < inferable_types().size(); ++i) {
      const Type& type = *inferable_types()[i];
      const ColumnStats own =
          TestColumn({example}, "").encode({.type = std::string(type.name)}).stats;
      const auto fitting = [&](const ColumnStats& stats) {
        return type.fitting != nullptr ? type.fitting({}, stats) : stats.fits.at(i);
      };
      EXPECT_EQ(fitting(profiled), fitting(own)) << example << " as " << type.name;
    }
  }
}

TEST(ColumnStats, SurvivesSerialization) {
  const TestColumn column({"3/11/2024", "10/2/2024", "2024-01-01", "5 kg"}, "");
  std::stringstream stream;
  cereal::BinaryOutputArchive{stream}(column.profile(), column.encode(column.resolved()).stats,
                                      column.resolved());
  ColumnStats profiled;
  ColumnStats encoded;
  ResolvedType resolved;
  cereal::BinaryInputArchive{stream}(profiled, encoded, resolved);
  EXPECT_EQ(choose(key_of(""), {}, profiled), resolved);
  EXPECT_EQ(column.messages(resolved, encoded, &profiled), column.messages());
}

TEST(ColumnStats, SamplesTheSameCellsForAnyCut) {
  const TestColumn column(column_like("## @ St"), "");
  const auto sampled = [&](std::size_t batch_size) {
    const ColumnStats stats = column.profile(batch_size);
    Strings all;
    for (const Sampled& each : stats.sampled(CommonStat::kValueLike)) {
      all.push_back(fmt::format("{} {} {}", each.cell, each.offset, each.cells));
    }
    return all;
  };
  EXPECT_EQ(sampled(3000).size(), kMaxSampled);
  EXPECT_EQ(sampled(7), sampled(3000));
}

TEST(ColumnStats, OfACleanColumnAllocateNothing) {
  for (const char* pattern : {"@@@@@@", "###", "#.##", "20##-10-1#", "0#:1#", "#h1#m", "Apr"}) {
    const TestColumn column(column_like(pattern), "");
    const ColumnStats stats = column.encode(column.resolved()).stats;
    EXPECT_TRUE(stats.examples.empty() && stats.samples.empty()) << pattern;
  }
}

TEST(ColumnStats, KeepsTheLowestOffsetsInAnyOrder) {
  constexpr Stat kSymbol = NumberStat::kCurrency;
  ColumnStats stats;
  for (const auto& [offset, symbol] : {std::pair{9, "$"}, {7, "€"}, {8, "£"}, {3, "$"}, {5, "$"}}) {
    stats.note(kSymbol, offset, "cell", symbol);
  }
  EXPECT_EQ(stats.first(kSymbol)->offset, 3);
  EXPECT_EQ(stats.first_unlike(kSymbol)->label, "€");
  EXPECT_EQ(stats.first(CommonStat::kMisfit), nullptr);
}

}  // namespace
}  // namespace rowsort::keys::test

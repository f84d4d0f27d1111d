#include <fmt/format.h>
#include <gtest/gtest.h>

#include "keys/column.h"
#include "keys/infer/text_proofs.h"
#include "support/random.h"

namespace rowsort::keys::test {
namespace {

using testing::Random;

constexpr int kRounds = 30'000;

std::string pick_word(Random& random, std::string_view words) {
  const std::size_t at = words.rfind('|', random.below(words.size())) + 1;
  return std::string(words.substr(at, words.find('|', at) - at));
}

std::string hash_like(Random& random) {
  std::string cell;
  for (std::size_t parts = random.between(2, 8); parts > 0; --parts) {
    cell += pick_word(random, "0|1|5|20|2020|a|b|c|d|e|f|A|B|C|D|E|F|dec|Feb|CAD|ca|de|x");
  }
  return cell;
}

std::string telephone_like(Random& random) {
  std::string cell = random.pick({"", "", "", "+", "(", "-", "+("});
  for (std::size_t groups = random.between(2, 6); groups > 0; --groups) {
    cell += random.one_in(4) ? pick_word(random, "2024|2021-22|03|12|103000|0500|20240305")
                             : random.text("01129", random.between(1, 4));
    if (groups > 1)
      cell += random.pick(
          {" ", " ", " ", "-", "-", "-", ") ", " (", ")", " -", "- ", " - ", ")-", "+"});
  }
  return cell;
}

std::string address_like(Random& random) {
  std::string cell = pick_word(random, "1|3|9|12|123|2024|0|123456|1234567");
  for (std::size_t words = random.between(1, 4); words > 0; --words) {
    cell += random.pick({" ", " ", " ", " ", " ", " ", ", ", ". ", ".", "  ", ""});
    cell +=
        random.one_in(3)
            ? random.text("abcdehkmpstwxyABDEKMNPQSTW", random.between(1, 3))
            : pick_word(
                  random,
                  "Mill|Road|St|rue|N|S|E|W|N.|W.|5th|345th|2ND|1st|5|2024|10^3|5m|10:30|"
                  "March|mai|of|de|del|"
                  "marzo|Week|KW|Quarter|QtrFY|trimestre|Q1|or more|and "
                  "up|to|million|lakh|mil|€|$|K|m|kg|MB|"
                  "days|ago|old|left|BC|AD|am|PM|a|p|m.|Uhr|x|(x)|*|%|txt|a@b|a/b|EUR|٣|é|．txt");
  }
  return cell;
}

// Calls `check` with the profile of each cell that `proves` passes, of which there must be many.
template <class Proves, class Check>
void for_each_proven(std::string (*draw)(Random&), Proves proves, Check check) {
  Random random(1);
  int proven = 0;
  for (int round = 0; round < kRounds && !::testing::Test::HasFailure(); ++round) {
    const std::string cell = draw(random);
    const std::string padded = cell + random.text("7a .\x84", 3) + std::string(kPadding, '7');
    if (!proves(std::string_view(padded).substr(0, cell.size()))) continue;
    ++proven;
    SCOPED_TRACE(cell);
    check(TestColumn({cell}, "").profile());
  }
  EXPECT_GT(proven, kRounds / 20);
}

// A backward range only ever counts against `number`.
void expect_no_evidence(ColumnStats stats) {
  stats.counts[NumberStat::kBackwardRange] = 0;
  EXPECT_EQ(stats.examined, 1);
  EXPECT_EQ(stats.fits, ColumnStats().fits);
  EXPECT_EQ(stats.counts, ColumnStats().counts);
}

TEST(TextProofs, PassNoCellThatAParserWouldCount) {
  for_each_proven(hash_like, is_short_hash, expect_no_evidence);
  for_each_proven(telephone_like, is_plain_telephone_number, expect_no_evidence);
  const auto korean_like = [](Random& random) {
    std::string cell = pick_word(random, "\u1100|\u110B|\u1041");
    while (!random.one_in(3)) cell += pick_word(random, "\u1161|\u11AF| \u1100|1|\u17E1|\xE1\x84");
    return cell;
  };
  for_each_proven(korean_like, is_decomposed_korean, expect_no_evidence);
}

TEST(TextProofs, ANumberedNameIsValueLikeAndAtMostANumberWithAUnit) {
  const values::NameFilter names;
  const auto proves = [&](std::string_view cell) { return is_numbered_name(cell, names); };
  for_each_proven(address_like, proves, [](ColumnStats stats) {
    EXPECT_EQ(std::exchange(stats.counts[CommonStat::kValueLike], 0), 1);
    for (const Stat stat : std::initializer_list<Stat>{
             NumberStat::kWithUnit, only_under(NumberStat::kWithUnit, '.'),
             only_under(NumberStat::kWithUnit, ','), NumberStat::kRangeWithUnit,
             NumberStat::kAmbiguousWithUnit, NumberStat::kNoMonth}) {
      stats.counts[stat] = 0;
    }
    stats.fits[0] = 0;
    expect_no_evidence(stats);
  });
}

TEST(RandomRanks, EqualTheirPlainTwin) {
  Random random(1);
  const std::string text = random.text("ab 1\xE9", 1000);
  std::vector<std::string_view> cells(1001);
  for (std::string_view& cell : cells) {
    cell = std::string_view(text).substr(random.below(500),
                                         random.below(random.pick({5, 40, 130, 300})));
  }
  std::vector<std::uint64_t> ranks(cells.size());
  random_ranks(cells, ranks.data());
  for (std::size_t i = 0; i < cells.size(); ++i) ASSERT_EQ(ranks[i], random_rank(cells[i]));
}

TEST(TextProofs, LeaveTheTypeAndTheMessagesAsAProfileHasThem) {
  const auto samples = [](const ColumnStats& stats) {
    std::vector<std::uint64_t> offsets;
    for (const Stat stat : {CommonStat::kValueLike, CommonStat::kValueLikeWidths}) {
      for (const Sampled& each : stats.sampled(stat)) offsets.push_back(each.offset);
    }
    return offsets;
  };
  int passed_over = 0;
  for (int seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::string streets =
        random.pick({"Mill Road|Quay|W 42nd St|rue de la Paix", "apples", "lb|oz|apples"});
    const auto other = random.pick({hash_like, telephone_like, address_like, address_like});
    const std::size_t odds = random.pick({1, 2, 4, 50});
    const std::size_t highest = random.pick({5, 2000});
    Strings cells(random.between(100, 400));
    for (std::string& cell : cells) {
      cell = random.one_in(odds)
                 ? other(random)
                 : fmt::format("{} {}", random.below(highest), pick_word(random, streets));
      if (random.one_in(200)) cell = random.pick({"", "N/A", "N1,200", "7"});
    }
    const TestColumn column(cells, "", {.missing = Strings(random.below(2), cells[0])});
    const ResolvedType alpha{.type = "alpha"};
    column.check_guess(alpha, 60);
    const ColumnStats encoded = column.encode(alpha, 60).stats;
    if (!encoded.has(CommonStat::kPassedOver) ||
        encoded.unexamined != encoded.count(CommonStat::kPassedOver))
      continue;
    ++passed_over;
    EXPECT_EQ(samples(encoded), samples(column.profile()));
  }
  EXPECT_GT(passed_over, 10);
}

}  // namespace
}  // namespace rowsort::keys::test

// Nearly sorted tables against a plain stable sort, with a chunk's border anywhere.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "api/calls.h"
#include "support/tiny_tuning.h"

namespace rowsort::testing {
namespace {

using NumberedRows = std::vector<std::pair<std::size_t, std::string>>;

NumberedRows nearly_sorted_rows(Random& random, std::size_t count, std::size_t rarity) {
  const std::size_t ties = random.pick({1, 1, 5, 200});
  const std::size_t reach = random.pick({3, 30, 100'000});
  NumberedRows rows;
  for (std::size_t row = 0; row < count; ++row) {
    const std::size_t shift = random.one_in(rarity) ? random.below(2 * reach) : reach;
    const std::size_t key = (row + shift) / ties;
    rows.emplace_back(
        key, fmt::format("{},{}\n", key, random.one_in(9) ? "\"a\n1,b\"" : std::to_string(row)));
  }
  return rows;
}

std::string table_of(std::span<const NumberedRows::value_type> rows) {
  std::string text = "n,note\n";
  for (const auto& row : rows) text += row.second;
  return text;
}

TEST(NearlySorted, EqualsAStableSortWhateverTheTuning) {
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    NumberedRows rows =
        nearly_sorted_rows(random, random.between(20, 600), random.pick({4, 30, 9999}));
    const std::size_t border = random.between(10, rows.size());
    std::vector inputs{table_of(std::span(rows).first(border)),
                       table_of(std::span(rows).subspan(border))};
    if (random.one_in(2)) inputs[random.below(2)].pop_back();
    const AdjustTuning tiny = tiny_tuning(random);
    std::string output;
    api::sort({Source::buffer(inputs[0]), Source::buffer(inputs[1])}, Target::buffer(output),
              {.keys = "n"}, [&](Tuning& tuning) {
                tiny(tuning);
                tuning.min_patched_bytes = 0;
                tuning.min_referenced_row = UINT64_MAX;
              });
    std::ranges::stable_sort(rows, {}, &NumberedRows::value_type::first);
    ASSERT_EQ(output, table_of(rows)) << "seed " << seed;
  }
}

TEST(NearlySorted, NeedsNoTemporaryFile) {
  Random random(1);
  NumberedRows rows = nearly_sorted_rows(random, 20'000, 100);
  const std::string input = table_of(rows);
  std::string output;
  api::sort({Source::buffer(input)}, Target::buffer(output), {.keys = "n"}, [](Tuning& tuning) {
    tuning.temp_dir = "/no/such/folder";
    tuning.memory = 1000;
    tuning.chunk_bytes = 4000;
    tuning.min_patched_bytes = 0;
  });
  std::ranges::stable_sort(rows, {}, &NumberedRows::value_type::first);
  EXPECT_TRUE(output == table_of(rows));
}

}  // namespace
}  // namespace rowsort::testing

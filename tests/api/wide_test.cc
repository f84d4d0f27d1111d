// Tables in which each of very many columns is a key, against a plain stable sort.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "api/calls.h"
#include "support/tiny_tuning.h"

namespace rowsort::testing {
namespace {

std::string text_of_numbers(const std::vector<std::vector<int>>& rows) {
  std::string text;
  for (const std::vector<int>& row : rows) text += fmt::format("{}\n", fmt::join(row, ","));
  return text;
}

TEST(Wide, EveryColumnCountsWhateverTheTuning) {
  for (int seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const std::size_t columns = random.pick({60, 70, 400});
    // Rows differ in few cells, so that any column may be the one that decides.
    std::vector rows(random.between(2, 60), std::vector(columns, 7));
    for (std::vector<int>& row : rows) {
      for (int i = 0; i < 2; ++i) row[random.below(columns)] = random.pick({-3, 0, 10, 123'456});
    }
    const std::string input = text_of_numbers(rows);
    std::string output;
    api::sort({Source::buffer(input)}, Target::buffer(output), {}, tiny_tuning(random));
    std::ranges::stable_sort(rows);
    ASSERT_EQ(output, text_of_numbers(rows)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace rowsort::testing

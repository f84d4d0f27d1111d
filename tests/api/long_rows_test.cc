// Keys that are cut to a prefix, and rows that stay in a mapped file, against a sort with neither.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <string>
#include <vector>

#include "api/calls.h"
#include "io/os/mapping.h"
#include "support/tiny_tuning.h"

namespace rowsort::testing {
namespace {

// Many cells start as an earlier one does.
std::string table_of_long_cells(Random& random) {
  std::vector<std::string> cells{""};
  std::string table = "text,n\n";
  const bool is_ascii = random.one_in(3);
  const std::size_t kept = random.pick({1, 30, 200});
  for (std::size_t row = random.between(2, 150); row > 0; --row) {
    std::string cell = cells[random.below(cells.size())].substr(0, random.below(kept));
    for (std::size_t pieces = random.below(40); pieces > 0; --pieces) {
      cell += is_ascii || !random.one_in(6)
                  ? random.pick({"a", "A", "l", "e", "zz", "0", "12", " ", "-", "\x01"})
                  : random.pick({"é", "\u0301", "\u0327", "·", "ß", "İ", "٣", "เ", "가"});
    }
    if (random.one_in(20)) cell += '\xE9';
    table += fmt::format("{},{}\n", cells.emplace_back(cell), random.below(3));
  }
  if (random.one_in(2)) table.pop_back();
  return table;
}

TEST(LongRows, SortAsTheyDoWithWholeKeysAndCopies) {
  io::allow_mappings();
  const std::string path = ::testing::TempDir() + "long-rows.csv";
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    std::ofstream(path, std::ios::binary) << table_of_long_cells(random);
    Options options;
    options.keys = fmt::format(
        "{}text{}{},n", random.pick({"", "", "n,"}),
        random.pick({"", ":alpha", ":text", ":bytes", ":nocase", ":natural", ":locale(de)"}),
        random.pick({"+", "-"}));
    if (options.keys.starts_with("n,")) options.keys.resize(options.keys.size() - 2);
    options.encoding = "UTF-8";
    options.unique = random.one_in(4);
    if (random.one_in(4)) options.rank = "rank";
    if (random.one_in(4)) options.limit = random.between(1, 50);

    std::string plain;
    const Report expected = api::sort({Source::file(path)}, Target::buffer(plain), options, {});
    const AdjustTuning tiny = tiny_tuning(random);
    std::string output;
    // A small file that comes alone is read into memory, where there is nothing to map.
    const Report report = api::sort({Source::file(path), Source::buffer("")},
                                    Target::buffer(output), options, [&](Tuning& tuning) {
                                      tiny(tuning);
                                      tuning.min_cut_row = 1;
                                    });
    ASSERT_EQ(output, plain) << "seed " << seed;
    ASSERT_EQ(report.warnings, expected.warnings) << "seed " << seed;
  }
}

}  // namespace
}  // namespace rowsort::testing

// A cutter that has learnt a row's shape against a new one, which must parse.
#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "format/json/fields.h"
#include "support/random.h"
#include "support/targets.h"

namespace rowsort::format {
namespace {

// Nothing if the row is refused.
std::optional<std::vector<std::string>> fields_of(CellCutter& cutter, const std::string& row) {
  const auto input = io::make_input(
      "rows", row.size(), {},
      [&](std::uint64_t at, std::span<char> into) { row.copy(into.data(), into.size(), at); });
  Window window;
  window.load({input.get(), 0, row.size()}, row.size(), "\n", RowEnds::kFeed);
  RowBatch batch;
  window.scan(lines_ending(RowEnds::kFeed), {window.text(), 0, UINT32_MAX, 1}, batch);
  if (try_rows([&] { cutter.start(window, batch); })) return std::nullopt;
  std::vector<std::string> fields;
  for (std::size_t i = 0; i < 4; ++i) {
    fields.emplace_back(cutter.has_column(i) ? "=" : "").append(cutter.cut(i)[0]);
  }
  return fields;
}

std::string filled_shape(testing::Random& random, std::string_view shape) {
  std::string row;
  for (const char c : shape) {
    if (c != '?') {
      row += c;
    } else if (random.one_in(2)) {
      row += '"' +
             random.text(random.one_in(4) ? "ab\\\"n,:}\t\xC3\xA9" : "ab ,:}",
                         random.below(random.pick({4, 70}))) +
             '"';
    } else {
      row +=
          random.pick({"1", "-2.5e+3", "null", "true", "NaN", "tru", "01", "", "[3]", "{}", "1 2"});
    }
  }
  if (random.one_in(10)) row[random.below(row.size())] = random.pick({'x', '"', ' ', '\\'});
  return row;
}

TEST(JsonShape, GivesWhatTheParserDoes) {
  const std::vector<Wanted> wanted{{0, "a"}, {0, "b.c"}, {0, "d[1]"}, {0, "e", true}};
  testing::on_each_target([&] {
    for (int seed = 0; seed < 60; ++seed) {
      testing::Random random(seed);
      const char* const shape =
          random.pick({R"({"a":?,"b":{"c":?}})", R"( { "e" : ? , "d":[?, ?],"x":?} )",
                       R"({"a":?,"a":?,"b.c":?,"b":?})", R"({"x\"y":?,"\u0061":?})",
                       R"({"a very long name that fills more than one vector":?,"e":?})"});
      const auto learning = make_field_cutter(wanted, "");
      for (int i = 0; i < 60; ++i) {
        const std::string row = filled_shape(random, shape);
        const auto parsing = make_field_cutter(wanted, "");
        ASSERT_EQ(fields_of(*learning, row), fields_of(*parsing, row)) << row;
      }
    }
  });
}

}  // namespace
}  // namespace rowsort::format

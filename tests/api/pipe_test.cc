// --check and --limit on a pipe that passes its share of memory give the answer of a file.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <functional>

#include "api/scenario.h"

namespace rowsort::testing {
namespace {

constexpr std::size_t kPipedRows = 36'000;

using MakeCell = std::function<std::string(std::size_t row, Random& random)>;

std::string piped_table(const MakeCell& cell, Random& random) {
  std::string text = "k,note\n";
  for (std::size_t row = 0; row < kPipedRows; ++row) {
    text += fmt::format("{},\"row\n{:20}\"\n", cell(row, random), row);
  }
  return text + "Total,\n";
}

struct Answer {
  std::string text;  // the rows, the disorder or the error
  std::vector<std::string> warnings{};
  std::uint64_t rows = 0;
  std::uint64_t values = 0;
};

Answer answer_to(const std::string& table, const Options& options, bool is_piped) {
  const std::vector<std::string> inputs = {table};
  const auto sources = sources_of(inputs, is_piped);
  const AdjustTuning small = [](Tuning& tuning) {
    tuning.spool_bytes = 1000;
    tuning.chunk_bytes = 20'000;
    tuning.head_start_bytes = 200'000;
  };
  Answer answer;
  try {
    const Report report = options.limit
                              ? api::sort(sources, Target::buffer(answer.text), options, small)
                              : api::check(sources, options, small);
    if (report.disorder) answer.text = report.disorder->message;
    answer.warnings = report.warnings;
    answer.rows = report.rows;
    answer.values = report.keys.at(0).values;
  } catch (const Error& error) {
    answer.text = error.what();
  }
  return answer;
}

void expect_the_files_answer(const MakeCell& cell, const Options& options) {
  Random random(1);
  const std::string table = piped_table(cell, random);
  const Answer file = answer_to(table, options, false);
  const Answer pipe = answer_to(table, options, true);
  EXPECT_EQ(pipe.text, file.text);
  EXPECT_EQ(pipe.warnings, file.warnings);
  EXPECT_EQ(pipe.rows, file.rows);
  EXPECT_EQ(pipe.values, file.values);
  EXPECT_EQ(pipe.rows, kPipedRows) << pipe.text;
}

std::string rising_cell(std::size_t row, Random& /*random*/) { return std::to_string(row); }

std::string scattered_cell(std::size_t row, Random& random) {
  if (row == 20'000) return "misfit";
  return random.one_in(50) ? "" : std::to_string(random.below(3000));
}

TEST(Pipe, ALimitGivesTheFilesRows) {
  expect_the_files_answer(rising_cell, {.keys = "k-", .limit = 1});
  expect_the_files_answer(scattered_cell, {.keys = "k", .unique = true, .limit = 9});
  expect_the_files_answer(scattered_cell,
                          {.keys = "k-", .limit = 20, .rank = "r", .with_ties = true});
}

TEST(Pipe, ACheckNamesTheLine) {
  const auto one_stray = [](std::size_t row, Random&) {
    return std::to_string(row == 23'456 ? 7 : row);
  };
  expect_the_files_answer(rising_cell, {.keys = "k", .unique = true});
  expect_the_files_answer(one_stray, {.keys = "k"});
}

TEST(Pipe, LaterRowsMayChangeTheType) {
  const auto text_wins = [](std::size_t row, Random&) {
    return fmt::format("{}{}", row < 17'000 ? "" : "x", 90'000 + row);
  };
  const auto numbers_win = [](std::size_t row, Random&) {
    return fmt::format("{}{}", row < 17'000 ? "x" : "", row);
  };
  for (const MakeCell& cell : {MakeCell(text_wins), MakeCell(numbers_win)}) {
    expect_the_files_answer(cell, {.keys = "k", .limit = 3});
    expect_the_files_answer(cell, {.keys = "k"});
  }
}

TEST(Pipe, OneRowAnywhereDecidesWhetherTextIsCodes) {
  // The last two differ in order as `alpha` and as `text`.
  const auto codes = [](std::size_t row, Random&) {
    if (row + 2 < kPipedRows) return fmt::format("m{}", 10'000 + row);
    return std::string(row % 2 == 0 ? "B00000" : "a00000");
  };
  const auto hashes = [](std::size_t /*row*/, Random& random) {
    return fmt::format("c{:06x}", random.below(1 << 24));
  };
  for (const MakeCell& cell : {MakeCell(codes), MakeCell(hashes)}) {
    for (const std::size_t longer : {std::size_t{25'000}, kPipedRows}) {
      const auto one_longer = [&](std::size_t row, Random& random) {
        return cell(row, random) + (row == longer ? "x" : "");
      };
      expect_the_files_answer(one_longer, {.keys = "k", .limit = 3});
      expect_the_files_answer(one_longer, {.keys = "k"});
    }
  }
}

TEST(Pipe, AWarningNamesItsRow) {
  const auto one_in_yen = [](std::size_t row, Random&) {
    return fmt::format("{}{}", row == 25'000 ? "¥" : "$", row);
  };
  expect_the_files_answer(one_in_yen, {.keys = "k", .limit = 3});
  expect_the_files_answer(one_in_yen, {.keys = "k"});
}

TEST(Pipe, TheFirstRowsMayBeUndecidable) {
  const auto settled_late = [](std::size_t row, Random& random) {
    return std::string(row == 30'000 ? "03/25/2024" : random.pick({"03/04/2024", "04/03/2024"}));
  };
  expect_the_files_answer(settled_late, {.keys = "k", .limit = 3});
}

TEST(Pipe, LaterRowsMayChangeTheDecimalMark) {
  const auto turns_to_thousands = [](std::size_t row, Random& random) {
    if (row > kPipedRows - 9000) return std::string("\"1.234,5\"");
    return fmt::format("{}{}", 1 + random.below(9), random.pick({"", ".250", ".125"}));
  };
  expect_the_files_answer(turns_to_thousands, {.keys = "k", .limit = 3});
  expect_the_files_answer(turns_to_thousands, {.keys = "k"});
}

}  // namespace
}  // namespace rowsort::testing

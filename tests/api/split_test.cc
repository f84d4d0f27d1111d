// --split-by and --split-rows against the reference's rows, and with each system call failing.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "api/scenario.h"
#include "support/failing_system.h"
#include "support/tiny_tuning.h"

namespace rowsort::testing {
namespace {

using FileTexts = std::map<std::string, std::string>;

class Split : public ::testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directory(place_); }
  void TearDown() override { std::filesystem::remove_all(place_); }

  // Takes the folder away.
  FileTexts take_files() const {
    FileTexts files;
    for (const auto& file : std::filesystem::directory_iterator(folder_)) {
      files[file.path().filename()] =
          (std::ostringstream() << std::ifstream(file.path()).rdbuf()).str();
    }
    std::filesystem::remove_all(folder_);
    return files;
  }

  std::filesystem::path place_ =
      std::filesystem::temp_directory_path() / fmt::format("rowsort-split-{}", getpid());
  std::filesystem::path folder_ = place_ / "out";
};

// For the characters that scenarios have.
std::string plain_stem(const reference::Row& row, std::size_t column) {
  if (column >= row.cells.size() || row.cells[column].empty()) return "%missing";
  std::string stem;
  for (const char c : row.cells[column]) {
    const bool is_plain = c >= ' ' && c != '/' && (c != '-' || !stem.empty());
    stem += is_plain ? std::string{c} : fmt::format("%{:02X}", c);
  }
  return stem;
}

FileTexts plain_split(const Scenario& scenario, std::size_t column) {
  const std::uint64_t size = scenario.options.split_rows;
  FileTexts files;
  for (std::size_t i = 0; i < scenario.written.size(); ++i) {
    const reference::Row& row = scenario.written[i];
    const std::string stem =
        size > 0 ? fmt::format("part-{:05}", i / size) : plain_stem(row, column);
    files.try_emplace(stem + ".x", scenario.header).first->second += row.text;
  }
  if (files.empty()) files[size > 0 ? "part-00000.x" : "%missing.x"] = scenario.header;
  return files;
}

TEST_F(Split, DealsOutTheRowsOfTheReferenceWhateverTheTuning) {
  int tried = 0;
  for (std::uint64_t seed = 0; tried < 120 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Scenario scenario = make_scenario(random);
    const std::size_t column = random.between(1, 5);
    if (random.one_in(4)) {
      scenario.options.split_rows = random.pick({1, 7, 200});
    } else {
      scenario.options.split_by = fmt::format("c{}", column);
    }
    const FileTexts expected = plain_split(scenario, column);
    const auto is_too_long = [](const auto& file) { return file.first.size() > 255; };
    if (!scenario.options.tree.empty() || std::ranges::any_of(expected, is_too_long)) continue;
    ++tried;
    std::vector<Source> sources;
    sources.reserve(scenario.inputs.size());
    for (const std::string& input : scenario.inputs)
      sources.push_back(Source::buffer(input, "in.x"));
    for (const AdjustTuning& adjust : {AdjustTuning(), tiny_tuning(random)}) {
      const Report report = api::sort(sources, Target::file(folder_), scenario.options, adjust);
      EXPECT_EQ(take_files(), expected);
      EXPECT_EQ(report.rows_written, scenario.rows_written);
    }
  }
}

TEST_F(Split, NeedsAPath) {
  std::string output;
  EXPECT_THROW(sort({Source::buffer("a\n")}, Target::buffer(output), {.split_rows = 1}), Error);
  EXPECT_EQ(output, "");
}

class SplitFaults : public Split, public ::testing::WithParamInterface<std::tuple<Call, int>> {
 protected:
  // Returns whether the sort succeeded.
  bool split() const {
    const std::array ways = {Options{.split_by = "team"},
                             Options{.unique = true, .split_by = "team"},
                             Options{.split_rows = 25}};
    Options options = ways.at(std::get<int>(GetParam()));
    options.keys = "n";
    options.temp_dir = place_;
    try {
      api::sort({Source::file(input_)}, Target::file(folder_), options, [](Tuning& tuning) {
        if (std::get<Call>(GetParam()) != Call::kWrite) return;  // or else there are thousands
        tuning.threads = 2;
        tuning.chunk_bytes = 600;
        tuning.max_buckets = 4;
        tuning.buffer_bytes = 0;
        tuning.memory = 3000;
        tuning.stripe_bytes = 1000;
      });
      return true;
    } catch (const Error& error) {
      EXPECT_TRUE(error.kind() == Error::Kind::kSystem || error.kind() == Error::Kind::kLimit);
      return false;
    }
  }

  std::filesystem::path input_ = place_ / "in.csv";
};

TEST_P(SplitFaults, EndInTheWholeFolderOrNone) {
  std::string table = "n,team,text\n";
  for (int i = 0; i < 60; ++i)
    table += fmt::format("{},t{},{:x>30}\n", 100 + i * 7 % 60, i % 3, "");
  std::ofstream(input_) << table << "Total,,\n";
  ASSERT_TRUE(split());
  const FileTexts whole = take_files();
  ASSERT_EQ(whole.size(), 4);
  for (int nth = 0;; ++nth) {
    const FailingSystem system(std::get<Call>(GetParam()), nth);
    const bool succeeded = split();
    if (succeeded) {
      ASSERT_EQ(take_files(), whole) << "call " << nth;
    }
    ASSERT_EQ(std::distance(std::filesystem::directory_iterator(place_), {}), 1) << "call " << nth;
    if (system.has_failed()) continue;
    EXPECT_TRUE(succeeded && nth > 1);
    break;
  }
  EXPECT_EQ((std::ostringstream() << std::ifstream(input_).rdbuf()).str(), table + "Total,,\n");
}

INSTANTIATE_TEST_SUITE_P(Each, SplitFaults,
                         ::testing::Combine(::testing::Values(Call::kRead, Call::kWrite,
                                                              Call::kAllocate, Call::kOpen,
                                                              Call::kName),
                                            ::testing::Range(0, 3)));

}  // namespace
}  // namespace rowsort::testing

// Fails the Nth read, write or allocation of a sort, for every N.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "api/calls.h"
#include "support/failing_system.h"

namespace rowsort::testing {
namespace {

namespace fs = std::filesystem;

class Faults : public ::testing::TestWithParam<std::tuple<Call, bool>> {
 protected:
  void SetUp() override {
    fs::create_directory(folder_);
    std::vector<std::string> rows;
    rows.reserve(80);
    for (int i = 0; i < 80; ++i) {
      rows.push_back(std::to_string(1000 + i * 7 % 80) + "," + std::string(35, 'x') + "\n");
    }
    std::ofstream input(folder_ / "in.csv");
    input << "n,text\n";
    for (const std::string& row : rows) input << row;
    std::ranges::sort(rows);
    for (const std::string& row : rows) sorted_ += row;
  }
  void TearDown() override { fs::remove_all(folder_); }

  static bool is_spilling() { return std::get<bool>(GetParam()); }

  // Returns whether the sort succeeded.
  [[nodiscard]] bool sort() const {
    std::ofstream(folder_ / "out.csv") << "old";
    const auto adjust = [&](Tuning& tuning) {
      tuning.threads = 2;
      tuning.chunk_bytes = 600;
      tuning.max_buckets = 4;
      tuning.buffer_bytes = 0;
      // Too little memory spills twice. With more, tiny pages divide it into regions.
      tuning.memory = is_spilling() ? 3000 : 100'000;
      tuning.page_bytes = 160;
      tuning.stripe_bytes = 1000;
      tuning.bucket_bytes = 300;
    };
    try {
      api::sort({Source::file(folder_ / "in.csv")}, Target::file(folder_ / "out.csv"),
                {.keys = "n", .temp_dir = folder_}, adjust);
      return true;
    } catch (const Error& error) {
      EXPECT_TRUE(error.kind() == Error::Kind::kSystem || error.kind() == Error::Kind::kLimit);
      return false;
    }
  }

  [[nodiscard]] std::string output() const {
    return (std::ostringstream() << std::ifstream(folder_ / "out.csv").rdbuf()).str();
  }

  fs::path folder_ = fs::temp_directory_path() / ("rowsort-faults-" + std::to_string(getpid()));
  std::string sorted_ = "n,text\n";
};

TEST_P(Faults, EndInTheRightOutputOrAnErrorWithTheOldFileWhole) {
  for (int nth = 0;; ++nth) {
    const FailingSystem system(std::get<Call>(GetParam()), nth);
    const bool succeeded = sort();
    ASSERT_EQ(output(), succeeded ? sorted_ : "old") << "call " << nth;
    ASSERT_EQ(std::distance(fs::directory_iterator(folder_), {}), 2);
    if (system.has_failed()) continue;
    EXPECT_TRUE(succeeded && system.has_spilled() == is_spilling() &&
                nth > (is_spilling() ? 3 : 0));
    break;
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Faults,
                         ::testing::Combine(::testing::Values(Call::kRead, Call::kWrite,
                                                              Call::kAllocate),
                                            ::testing::Bool()));

}  // namespace
}  // namespace rowsort::testing

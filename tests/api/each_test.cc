// Each file alone: what is left untouched, and what a failure leaves.
#include "api/each.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "io/input/file_pool.h"
#include "support/failing_system.h"
#include "support/random.h"
#include "support/tiny_tuning.h"

namespace rowsort::testing {
namespace {

namespace fs = std::filesystem;

// Also counts the files that are opened to be written.
class FailingOpens : public io::System {
 public:
  explicit FailingOpens(int nth) : left_(nth) { io::replaced_system = this; }
  FailingOpens(const FailingOpens&) = delete;
  FailingOpens& operator=(const FailingOpens&) = delete;
  ~FailingOpens() override { io::replaced_system = nullptr; }

  [[nodiscard]] bool has_failed() const { return left_ < 0; }
  [[nodiscard]] int written() const { return written_; }

  int open(const char* path, int flags, mode_t mode) override {
    if ((flags & O_ACCMODE) != O_RDONLY) ++written_;
    return fails() ? -1 : System::open(path, flags, mode);
  }
  int fsync(int file) override { return fails() ? -1 : System::fsync(file); }

 private:
  bool fails() {
    errno = EIO;
    return left_-- == 0;
  }

  std::atomic<int> left_;
  std::atomic<int> written_ = 0;
};

class EachFile : public ::testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder_); }
  void TearDown() override { fs::remove_all(folder_); }

  [[nodiscard]] Source put(const std::string& name, const std::string& bytes) const {
    std::ofstream(folder_ / name) << bytes;
    return Source::file(folder_ / name);
  }
  [[nodiscard]] std::string bytes_of(const std::string& name) const {
    return (std::ostringstream() << std::ifstream(folder_ / name).rdbuf()).str();
  }
  [[nodiscard]] struct stat status_of(const std::string& name) const {
    struct stat status{};
    EXPECT_EQ(stat((folder_ / name).c_str(), &status), 0);
    return status;
  }

  static std::vector<Outcome> sort_in_place(const std::vector<Source>& files,
                                            const Options& options,
                                            const AdjustTuning& adjust = nullptr) {
    std::vector<Outcome> outcomes;
    const auto take = [&](Outcome outcome) { outcomes.push_back(std::move(outcome)); };
    api::run_each(api::Mode::kSort, files, take, options, adjust);
    return outcomes;
  }

  // Rows in the order of n, but for those at `swapped` and the next.
  static std::string table(int rows, int swapped = -2, std::size_t width = 30) {
    std::string text = "n,text\n";
    for (int i = 0; i < rows; ++i) {
      const int n = i + (i == swapped ? 1 : 0) - (i == swapped + 1 ? 1 : 0);
      text += std::to_string(n) + "," + std::string(width, 'x') + "\n";
    }
    return text;
  }

  static void spill(Tuning& tuning) {
    tuning.chunk_bytes = 600;
    tuning.max_buckets = 4;
    tuning.buffer_bytes = 0;
    tuning.memory = 3000;
    tuning.page_bytes = 160;
    tuning.bucket_bytes = 300;
  }

  // `System` is made with the further arguments, and the number of the call that is to fail.
  template <class System, class... Arguments>
  void fail_each_call(const AdjustTuning& adjust, Arguments... arguments) const {
    const std::string sorted = table(40);
    rowsort::sort({Source::buffer(table(40, 3))}, Target::file(folder_ / "c.gz"), {.keys = "text"});
    rowsort::sort({Source::buffer(sorted)}, Target::file(folder_ / "b.csv.gz"), {.keys = "n"});
    const std::vector<std::string> names{"a.csv", "b.csv", "c.gz"};
    const std::vector<std::string> before{table(40, 30), sorted, bytes_of("c.gz")};
    const std::vector<std::string> after{sorted, sorted, bytes_of("b.csv.gz")};
    fs::remove(folder_ / "b.csv.gz");
    for (int nth = 0;; ++nth) {
      SCOPED_TRACE(nth);
      std::vector<Source> files;
      files.reserve(names.size());
      for (std::size_t i = 0; i < names.size(); ++i) files.push_back(put(names[i], before[i]));
      const System system(arguments..., nth);
      std::vector<Outcome> outcomes(names.size(), {.error = Error(Error::Kind::kLimit, "")});
      try {
        outcomes = sort_in_place(files, {.keys = "n"}, adjust);
        ASSERT_LE(std::ranges::count_if(outcomes, [](auto& one) { return one.error.has_value(); }),
                  1);
      } catch (const Error& error) {
        ASSERT_EQ(error.kind(), Error::Kind::kLimit);  // while it read the options
      }
      ASSERT_EQ(outcomes.size(), names.size());
      for (std::size_t i = 0; i < names.size(); ++i) {
        ASSERT_EQ(bytes_of(names[i]), outcomes[i].error ? before[i] : after[i]);
        ASSERT_EQ(outcomes[i].rewritten, !outcomes[i].error && before[i] != after[i]);
      }
      ASSERT_EQ(std::distance(fs::directory_iterator(folder_), {}), 3);
      if (system.has_failed()) continue;
      EXPECT_TRUE(nth > 2 && outcomes[0].rewritten && outcomes[2].rewritten);
      break;
    }
  }

  fs::path folder_ = fs::temp_directory_path() / ("rowsort-each-" + std::to_string(getpid()));
};

TEST_F(EachFile, IsWholeAfterAFailedRead) { fail_each_call<FailingSystem>(spill, Call::kRead); }
TEST_F(EachFile, IsWholeAfterAFailedWrite) { fail_each_call<FailingSystem>(spill, Call::kWrite); }
TEST_F(EachFile, IsWholeAfterAFailedAllocation) {
  fail_each_call<FailingSystem>(nullptr, Call::kAllocate);
}
TEST_F(EachFile, IsWholeAfterAFailedOpenOrSync) { fail_each_call<FailingOpens>(spill); }

TEST_F(EachFile, InOrderHasNothingOpenedForWriting) {
  const Source file = put("a.csv", table(100));
  const FailingOpens system(INT_MAX);
  EXPECT_FALSE(sort_in_place({file}, {.keys = "n"}).at(0).rewritten);
  EXPECT_EQ(system.written(), 0);
}

TEST_F(EachFile, IsWhatAPlainSortWritesOrElseUntouched) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const int rows = static_cast<int>(random.between(2, 60));
    const int swapped = random.one_in(2) ? -2 : static_cast<int>(random.below(rows - 1));
    const bool is_large = random.one_in(3);  // so that some blocks agree before one differs
    std::string text = table(rows, swapped, is_large ? 6000 : 5);
    if (random.one_in(3)) text.pop_back();
    Options options{.keys = "n", .unique = random.one_in(4)};
    if (random.one_in(4)) options.limit = random.between(rows / 2, rows + 1);
    if (random.one_in(8)) options.rank = "rank";
    options.presorted = swapped < 0 && random.one_in(3);
    std::string sorted;
    rowsort::sort({Source::buffer(text)}, Target::buffer(sorted), options);

    const Source file = put("a.csv", text);
    const struct stat before = status_of("a.csv");
    const Outcome outcome =
        sort_in_place({file}, options, is_large ? nullptr : tiny_tuning(random)).at(0);
    ASSERT_FALSE(outcome.error) << outcome.error->what();
    const bool changes = sorted != text && sorted != text + '\n';
    ASSERT_EQ(outcome.rewritten, changes);
    ASSERT_EQ(io::is_unchanged(before, status_of("a.csv")), !changes);
    ASSERT_TRUE(bytes_of("a.csv") == (changes ? sorted : text));
  }
}

TEST_F(EachFile, ThatGrowsMeanwhileIsLeftAsItIs) {
  const Source file = put("a.csv", table(9, 4));
  bool has_grown = false;
  const auto grow = [&](const Progress& progress) {
    if (progress.total == 0 || std::exchange(has_grown, true)) return;
    std::ofstream(folder_ / "a.csv", std::ios::app) << "9,late\n";
  };
  const Outcome outcome = sort_in_place({file}, {.keys = "n", .progress = grow}).at(0);
  ASSERT_TRUE(outcome.error);
  EXPECT_THAT(outcome.error->what(), ::testing::HasSubstr("a.csv: it changed"));
  EXPECT_EQ(bytes_of("a.csv"), table(9, 4) + "9,late\n");
}

TEST_F(EachFile, CancellingEndsTheWholeRun) {
  const std::vector<Source> files{put("a.csv", table(9, 4)), put("b.csv", table(9, 4))};
  int outcomes = 0;
  int polls = 0;
  try {
    sort_each(files, [&](const Outcome&) { ++outcomes; },
              {.keys = "n", .cancelled = [&] { return outcomes == 1 && ++polls == 3; }});
    ADD_FAILURE();
  } catch (const Error& error) {
    EXPECT_EQ(error.kind(), Error::Kind::kCancelled);
  }
  EXPECT_EQ(outcomes, 1);
  EXPECT_EQ(bytes_of("a.csv"), table(9));
  EXPECT_EQ(bytes_of("b.csv"), table(9, 4));
}

TEST_F(EachFile, AnErrorFromACallbackIsPassedOn) {
  const auto refuse = [](const Progress& progress) {
    if (progress.done > 0) throw Error(Error::Kind::kInput, "mine");
  };
  EXPECT_THROW(sort_in_place({put("a.csv", table(9, 4))}, {.progress = refuse}), Error);
}

TEST_F(EachFile, ProgressCountsTheBytesOfAllFiles) {
  const std::vector<Source> files{put("a.csv", table(9)), put("b.csv", table(20))};
  Progress last;
  check_each(files, [](const Outcome&) {}, {.progress = [&](const Progress& now) { last = now; }});
  EXPECT_EQ(last.done, table(9).size());
  EXPECT_EQ(last.total, table(9).size() + table(20).size());
}

}  // namespace
}  // namespace rowsort::testing

// The public API, used as a program would.
#include <gtest/gtest.h>

#include <future>
#include <set>
#include <sstream>
#include <thread>

#include "rowsort/rowsort.h"

namespace rowsort {
namespace {

std::string sorted(const std::string& table, const Options& options) {
  std::string output;
  sort({Source::buffer(table)}, Target::buffer(output), options);
  return output;
}

// The numbers below `count`, scrambled or in order.
std::string numbers(std::size_t count, std::size_t stride) {
  std::string table = "n,square\n";
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t n = i * stride % count;
    table += std::to_string(n) + "," + std::to_string(n * n) + "\n";
  }
  return table;
}

TEST(Api, ReportsWhatItFound) {
  std::istringstream input("Scores;\nname;score\nAl;9,5\nBo;ask\nCy;\nDi;10\nTotal;19,5\n");
  std::ostringstream output;
  const Report report = sort({Source::stream(input)}, Target::stream(output), {.keys = "score-"});
  EXPECT_EQ(output.str(), "Scores;\nname;score\nDi;10\nAl;9,5\nBo;ask\nCy;\nTotal;19,5\n");
  EXPECT_EQ(report.rows, 4);
  EXPECT_EQ(report.delimiter, ";");
  EXPECT_EQ(report.header_line, 2);
  EXPECT_EQ(report.footer_rows, 1);
  EXPECT_EQ(report.warnings.size(), 2);
  const KeyReport& key = report.keys.at(0);
  EXPECT_EQ(std::tie(key.type, key.values, key.misfits, key.missing),
            std::make_tuple("number", 2, 1, 1));
}

TEST(Api, TakesAKeyStructsNameLiterally) {
  EXPECT_EQ(
      sorted("\"a, b-\",7\n1,y\n2,x\n", {.key_list = {{.column = "a, b-", .descending = true}}}),
      "\"a, b-\",7\n2,x\n1,y\n");
}

TEST(Api, CallsBackOnlyOnTheCallingThread) {
  std::set<std::thread::id> threads;
  std::set<std::string> phases;
  const auto note = [&](const Progress& progress) {
    threads.insert(std::this_thread::get_id());
    phases.insert(progress.phase);
    EXPECT_LE(progress.done, progress.total == 0 ? UINT64_MAX : progress.total);
  };
  sorted(numbers(100'000, 7), {.keys = "n", .threads = 3, .progress = note});
  EXPECT_EQ(threads, std::set{std::this_thread::get_id()});
  EXPECT_TRUE(phases.contains("reading") && phases.contains("writing"));
}

TEST(Api, CanBeCancelledAtAnyPoint) {
  const std::string table = numbers(40'000, 7);
  int cancelled_runs = 0;
  for (;; ++cancelled_runs) {
    int polls = 0;
    try {
      sorted(table,
             {.keys = "n", .threads = 2, .cancelled = [&] { return polls++ == cancelled_runs; }});
      break;
    } catch (const Error& error) {
      ASSERT_EQ(error.kind(), Error::Kind::kCancelled);
    }
  }
  EXPECT_GE(cancelled_runs, 3);
}

TEST(Api, PassesOnWhatACallbackThrows) {
  const std::string table = numbers(100'000, 7);
  const Target full = Target::writer([](std::string_view) { throw std::length_error("full"); });
  EXPECT_THROW(sort({Source::buffer(table)}, full, {.keys = "n", .threads = 2}), std::length_error);
}

TEST(Api, WritesOnlyOnTheCallingThread) {
  const std::string table = numbers(200'000, 7);
  std::set<std::thread::id> writers;
  const auto note = [&](std::string_view) { writers.insert(std::this_thread::get_id()); };
  sort({Source::buffer(table)}, Target::writer(note), {.keys = "n", .threads = 8});
  EXPECT_EQ(writers, std::set{std::this_thread::get_id()});
}

TEST(Api, RunsTwoSortsAtOnce) {
  const auto work = [] { return sorted(numbers(100'000, 7), {.keys = "square", .threads = 2}); };
  auto other = std::async(std::launch::async, work);
  EXPECT_TRUE(work() == numbers(100'000, 1));
  EXPECT_TRUE(other.get() == numbers(100'000, 1));
}

}  // namespace
}  // namespace rowsort

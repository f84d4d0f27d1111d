// Logs against a plain sort of their entries, with a chunk's border anywhere.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <string>
#include <vector>

#include "api/calls.h"
#include "format/log/stamps.h"
#include "support/tiny_tuning.h"

namespace rowsort::testing {
namespace {

struct LogEntry {
  std::int64_t seconds;
  std::size_t number;
  std::string text;
};

constexpr std::size_t kLogStyles = 7;
constexpr std::size_t kLogfmtStyle = 6;

// The first style has a year, and the next two have none.
std::string line_opening(std::size_t style, std::int64_t since_1970) {
  using namespace std::chrono;
  constexpr std::array kMonths = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                  "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  const sys_seconds time{seconds(since_1970 + (style == 3 ? -7 * 3600 : 0))};
  const year_month_day date(floor<days>(time));
  const hh_mm_ss parts(time - floor<days>(time));
  const int y = int{date.year()};
  const unsigned m = unsigned{date.month()};
  const unsigned d = unsigned{date.day()};
  const std::string clock = fmt::format("{:02}:{:02}:{:02}", parts.hours().count(),
                                        parts.minutes().count(), parts.seconds().count());
  const char* const name = kMonths[m - 1];
  const std::array<std::string, kLogStyles> openings = {
      fmt::format("{}-{:02}-{:02} {},000 INFO", y, m, d, clock),
      fmt::format("{} {:2} {} gate app:", name, d, clock),
      fmt::format("W{:02}{:02} {}.000000 7 a.go:1]", m, d, clock),
      fmt::format(R"(::1 - - [{:02}/{}/{}:{} -0700] "GET /" 200 5)", d, name, y, clock),
      fmt::format("[Mon {} {:02} {} {}] [warn]", name, d, clock, y),
      fmt::format("node 7 {}/{:02}/{:02} {} ERROR", y, m, d, clock),
      fmt::format("ts={}-{:02}-{:02}T{}Z level=info", y, m, d, clock)};
  return openings[style];
}

// Within four months round a new year.
LogEntry random_entry(Random& random, std::size_t style, const std::string& line_end) {
  constexpr std::int64_t kStart = 1'698'796'800;  // 1 November 2023
  const auto seconds =
      kStart + static_cast<std::int64_t>(random.below(120) * 86'400 + random.pick({0, 1, 86'399}));
  LogEntry entry{seconds, random.below(50), ""};
  entry.text = fmt::format("{} n={}{}", line_opening(style, seconds), entry.number, line_end);
  while (random.one_in(3)) {
    entry.text +=
        random.pick({"\tat a.B(B.java:1)", "  2020-01-01 00:00:00 n=1", "it's \"open", "5%\r9%"});
    entry.text += line_end;
  }
  return entry;
}

TEST(Log, KeepsEntriesWholeWhateverTheTuning) {
  for (int seed = 0; seed < 80; ++seed) {
    Random random(seed);
    const std::string line_end = random.pick({"\n", "\r\n"});
    const std::string mode = random.pick({"", "", "logfmt", "pattern"});
    std::vector<LogEntry> entries;
    std::vector<std::string> files(random.between(1, 3));
    std::string expected;
    for (std::string& file : files) {
      const std::size_t style = mode == "logfmt" ? kLogfmtStyle : random.below(kLogStyles);
      if (mode == "pattern" && random.one_in(2)) expected += file = "-- begin --" + line_end;
      for (std::size_t count = random.between(1, 60); count > 0; --count) {
        file += entries.emplace_back(random_entry(random, style, line_end)).text;
      }
    }

    Options options{.format = mode, .zone = {"UTC"}};
    if (mode == "pattern") options.pattern = R"(^\S.* n=(?P<n>\d+)$)";
    if (mode == "pattern" || random.one_in(3)) {
      options.keys = "n-";
      std::ranges::stable_sort(entries, std::greater(), &LogEntry::number);
    } else {
      std::ranges::stable_sort(entries, {}, &LogEntry::seconds);
    }
    if (random.one_in(3)) entries.resize(*(options.limit = random.between(1, entries.size())));
    for (const LogEntry& entry : entries) expected += entry.text;

    std::vector<Source> sources;
    sources.reserve(files.size());
    for (const std::string& file : files) sources.push_back(Source::buffer(file));
    std::string output;
    api::sort(sources, Target::buffer(output), options, tiny_tuning(random));
    ASSERT_EQ(output, expected) << "seed " << seed;
  }
}

TEST(Log, ReadsCommonStampsAsThePlainReaderDoes) {
  Random random(1);
  int stamps = 0;
  for (int i = 0; i < 40'000; ++i) {
    std::string text = random.pick(
        {"2024-03-05T08:30:00", "Mar  5 08:30:00", "Dec 15 08:30:00", "05/Mar/2024:08:30:00"});
    text += random.pick({"", "Z", ".5", ",123", "+01:00", " -0700", " CET", " PM", "7", " 2024"});
    for (std::size_t changes = random.below(3); changes > 0; --changes) {
      text[random.below(text.size())] = random.text("0123456789-:/ T\n\xB0", 1)[0];
    }
    text.append(128, '\n');
    format::LogStamp quick;
    format::LogStamp plain;
    const bool is_stamp = format::read_stamp(text.data(), quick);
    ASSERT_EQ(is_stamp, format::read_stamp_plainly(text.data(), plain)) << text;
    ASSERT_TRUE(!is_stamp || quick == plain) << text;
    stamps += is_stamp ? 1 : 0;
  }
  EXPECT_GT(stamps, 10'000);
}

}  // namespace
}  // namespace rowsort::testing

// Several logs of any kinds, against a plain merge of their entries and against each sorted alone.
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "api/calls.h"
#include "io/output/output.h"
#include "support/tiny_tuning.h"

namespace rowsort::testing {
namespace {

constexpr std::int64_t kHour = 3600;
constexpr std::int64_t kBerlinFallsBack = 1'729'990'800;  // 27 October 2024, at 01:00 UTC

std::string spelt(std::int64_t seconds, std::string_view format) {
  return fmt::format(fmt::runtime(fmt::format("{{:{}}}", format)),
                     fmt::gmtime(std::time_t{seconds}));
}

std::int64_t in_berlin(std::int64_t utc) { return utc + (utc < kBerlinFallsBack ? 2 : 1) * kHour; }

struct Style {
  std::string_view opening;  // {0} is the stamp, and {1} the seconds since 1970
  std::string_view stamp;
  bool is_local = false;
};

constexpr auto kStyles = std::to_array<Style>({
    {"{0},000 INFO [main] up", "%F %T", true},
    {"{0} gate app[1]: up", "%b %e %T", true},
    {"{0} [error] 7#7: up", "%Y/%m/%d %T", true},
    {"{0} [INF] up", "%m/%d/%Y %T", true},
    {"{0} INFO executor: up", "%y/%m/%d %T", true},
    {"web-1  | {0} INFO up", "%F %T", true},
    {R"({{"asctime":"{0}","levelname":"INFO"}})", "%F %T", true},
    {R"(::1 - - [{0} +0000] "GET /" 200 5)", "%d/%b/%Y:%T"},
    {"{0}Z\tINFO\tmain.go:1\tup", "%FT%T"},
    {"level=info msg=up ts={0}Z", "%FT%T"},
    {R"({{"level":"info","ts":{1}.0,"msg":"up"}})", ""},
    {R"({{"level":30,"time":{1}000}})", ""},
    {R"({{"log":"up at 2020-01-01 00:00:00\n","time":"{0}Z"}})", "%FT%T"},
});

struct TimedEntry {
  std::int64_t seconds;
  std::size_t log;
  std::string text;
};

struct Incident {
  std::vector<std::string> paths;
  std::vector<std::string> banners;
  std::vector<TimedEntry> entries;  // log by log
  Options options;
};

class TimelineTest : public ::testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directory(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  // Each log runs through the night in which the clocks go back, with an entry every few minutes.
  Incident random_incident(Random& random) {
    Incident incident;
    for (std::size_t log = random.between(2, 5); log > 0; --log) {
      const Style& style = kStyles.at(random.below(kStyles.size()));
      const std::string prefix = style.opening.starts_with("web") ? "web-1  | " : "";
      const std::string line_end = random.pick({"\n", "\n", "\r\n"});
      const std::string name =
          fmt::format("{}{}", log, random.pick({"", ".log", ".log.gz", ".zst"}));
      const bool is_in_berlin = style.is_local && random.one_in(2);
      if (is_in_berlin) incident.options.zone.push_back(name + "=Europe/Berlin");

      std::string text = random.one_in(3) ? fmt::format("*** Starting: {}{}", name, line_end) : "";
      incident.banners.push_back(text);
      std::int64_t seconds = kBerlinFallsBack - random.pick({3, 2}) * kHour;
      for (std::size_t count = random.between(30, 90); count > 0; --count) {
        seconds += random.pick({0, 60, 600});
        const std::string stamp = spelt(is_in_berlin ? in_berlin(seconds) : seconds, style.stamp);
        std::string entry = fmt::format(fmt::runtime(style.opening), stamp, seconds) + line_end;
        while (random.one_in(5)) {
          entry += prefix;
          entry += random.pick({"\tat a.B(B.java:1)", "a.Error: due at 2020-01-01T00:00:00Z",
                                R"(  {"body":1})", "goroutine 7 [running]:"});
          entry += line_end;
        }
        text += entry;
        incident.entries.push_back({seconds, incident.paths.size(), entry});
      }
      const auto output =
          io::open_output(Target::file(incident.paths.emplace_back(folder_ / name)), {}, 1);
      output->write(text);
      output->commit();
    }
    return incident;
  }

  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("rowsort-timeline-" + std::to_string(getpid()));
};

std::string sorted(const std::vector<std::string>& paths, const Options& options,
                   const AdjustTuning& tuning) {
  std::vector<Source> sources;
  sources.reserve(paths.size());
  for (const std::string& path : paths) sources.push_back(Source::file(path));
  std::string output;
  api::sort(sources, Target::buffer(output), options, tuning);
  return output;
}

// Each line, with its line end.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size())) {
    lines.push_back(text.substr(0, text.find('\n') + 1));
  }
  return lines;
}

TEST_F(TimelineTest, IsThePlainMergeOfTheEntriesInTheWindow) {
  for (int seed = 0; seed < 120; ++seed) {
    Random random(seed);
    auto [paths, banners, entries, options] = random_incident(random);
    options.presorted = random.one_in(5) && options.zone.empty();
    options.reverse = random.one_in(4) && !options.presorted;
    options.with_filename = random.one_in(2);
    const std::int64_t since = kBerlinFallsBack - random.pick({600, 5400});
    const std::int64_t until = kBerlinFallsBack + random.pick({0, 1800});
    if (random.one_in(2)) options.since = spelt(since, "%FT%TZ");
    if (random.one_in(2)) options.until = spelt(until + kHour, "%F %T +0100");
    std::erase_if(entries, [&, &given = options](const TimedEntry& entry) {
      return (!given.since.empty() && entry.seconds < since) ||
             (!given.until.empty() && entry.seconds >= until);
    });
    std::ranges::stable_sort(entries, {},
                             [sign = options.reverse ? -1 : 1](const TimedEntry& entry) {
                               return sign * entry.seconds;
                             });

    std::string expected;
    for (const TimedEntry& entry : entries) {
      const std::string text = std::exchange(banners[entry.log], "") + entry.text;
      for (const std::string_view line : lines_of(text)) {
        expected += fmt::format("{}{}", options.with_filename ? paths[entry.log] + ':' : "", line);
      }
    }
    ASSERT_EQ(sorted(paths, options, tiny_tuning(random)), expected) << "seed " << seed;
  }
}

TEST_F(TimelineTest, GivesEachLogsEntriesAsItsOwnSortDoes) {
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const Incident incident = random_incident(random);
    // Backwards, a line that is cut from its entry or joined to another changes its place.
    const Options alone{.reverse = true, .with_filename = true};
    const std::string merged = sorted(incident.paths, alone, tiny_tuning(random));
    for (const std::string& path : incident.paths) {
      std::string own;
      for (const std::string_view line : lines_of(merged)) {
        if (line.starts_with(path + ':')) own += line;
      }
      ASSERT_EQ(own, sorted({path}, alone, tiny_tuning(random))) << "seed " << seed << ", " << path;
    }
  }
}

}  // namespace
}  // namespace rowsort::testing

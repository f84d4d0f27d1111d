// -u and --count with no key, against a map of the rows that have been seen.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "api/scenario.h"
#include "support/tiny_tuning.h"

namespace rowsort::testing {
namespace {

struct Event {
  std::size_t second = 0;
  std::size_t note = 0;
  std::size_t count = 1;
};

// Only `second` is a key in each: it is the time, or the one field of the first row.
std::string written(const std::string& format, const Event& event, const std::string& count = "") {
  if (format == "log") {
    return fmt::format("2024-03-05T08:30:{:02}Z INFO saved{}{}\n\tnote {}\n", event.second,
                       count.empty() ? "" : "\t", count, event.note);
  }
  return fmt::format("{{\"s\":{}{}{}{}}}\n", event.second,
                     event.note == 0 ? "" : fmt::format(",\"note\":{}", event.note),
                     count.empty() ? "" : ",\"n\":", count);
}

std::vector<Event> random_events(Random& random) {
  std::vector<Event> events(random.between(1, random.pick({10, 1500})));
  const std::size_t seconds = random.pick({1, 3, 60});
  const std::size_t notes = random.pick({1, 4, 500});
  for (std::size_t i = 1; i < events.size(); ++i) {
    events[i] = {random.below(seconds), random.below(notes)};
  }
  if (random.one_in(2)) std::ranges::stable_sort(events, {}, &Event::second);
  return events;
}

std::vector<Event> distinct(const std::vector<Event>& events) {
  std::vector<Event> firsts;
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> seen;
  for (const Event& event : events) {
    const auto [found, is_new] = seen.try_emplace({event.second, event.note}, firsts.size());
    is_new ? firsts.push_back(event) : static_cast<void>(++firsts[found->second].count);
  }
  std::ranges::stable_sort(firsts, {}, &Event::second);
  return firsts;
}

TEST(Repeats, OnlyTheSameRowsAreJoinedAndTheOthersKeepTheirOrder) {
  for (int seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::vector<Event> events = random_events(random);
    Options options{.format = seed % 2 == 0 ? "log" : "jsonl", .unique = true};
    if (random.one_in(2)) options.count = "n";
    if (random.one_in(3)) options.limit = random.pick({1, 30});
    options.presorted = std::ranges::is_sorted(events, {}, &Event::second) && random.one_in(2);
    std::vector<std::string> inputs(1);
    for (const Event& event : events) inputs[0] += written(options.format, event);

    std::vector<Event> kept = distinct(events);
    kept.resize(std::min<std::size_t>(kept.size(), options.limit.value_or(SIZE_MAX)));
    std::string expected;
    for (const Event& event : kept) {
      expected +=
          written(options.format, event, options.count.empty() ? "" : std::to_string(event.count));
    }
    for (const AdjustTuning& adjust : {AdjustTuning(), tiny_tuning(random)}) {
      std::string output;
      const Report report =
          api::sort(sources_of(inputs, random.one_in(2)), Target::buffer(output), options, adjust);
      EXPECT_TRUE(output == expected);
      EXPECT_EQ(report.rows_written, kept.size());
    }
  }
}

TEST(Repeats, CheckFindsTheFirstRowThatCameBefore) {
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<Event> events = distinct(random_events(random));
    std::size_t line = 0;
    if (seed % 4 != 0) {
      const auto twin = events.begin() + static_cast<std::ptrdiff_t>(random.below(events.size()));
      const auto end = std::ranges::upper_bound(events, twin->second, {}, &Event::second);
      line = static_cast<std::size_t>(end - events.begin()) + 1;
      events.insert(end, Event(*twin));
    }
    std::vector<std::string> inputs(1);
    for (const Event& event : events) inputs[0] += written("jsonl", event);
    const Report report =
        api::check(sources_of(inputs, random.one_in(2)), {.unique = true}, tiny_tuning(random));
    EXPECT_EQ(report.disorder.value_or(Disorder()).line, line);
  }
}

}  // namespace
}  // namespace rowsort::testing

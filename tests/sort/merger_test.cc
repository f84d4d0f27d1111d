#include "sort/merger.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "support/random.h"

namespace rowsort::sorting {
namespace {

using KeyList = std::vector<std::string>;
using Merged = std::vector<std::pair<std::string, Boundary>>;

std::string payload_of(std::size_t source, std::size_t row) {
  return std::to_string(source) + ":" + std::to_string(row);
}

struct ListSource : MergeSource {
  void read(KeyedBlock& block, std::size_t bytes, unsigned /*thread*/) override {
    for (first = next; next < keys.size() && block.bytes() < bytes; ++next) {
      block.add(keys[next], payload_of(number, next));
    }
  }
  [[nodiscard]] bool may_wait() const override { return waits; }
  void on_disorder(const KeyedBlock& /*block*/, std::size_t row) override {
    if (is_strict) throw std::runtime_error(payload_of(number, first + row));
  }

  KeyList keys;
  std::size_t number = 0;
  bool waits = false;
  bool is_strict = false;
  std::size_t first = 0;
  std::size_t next = 0;
};

struct ListSink : sorting::Sink {
  void write(const sorting::SortedRows& rows) override {
    for (std::size_t i = 0; i < rows.size; ++i) {
      merged.emplace_back(rows.slice(i, i + 1).bytes, rows.boundaries[i]);
    }
  }
  [[nodiscard]] bool is_full() const override { return merged.size() >= limit; }

  Merged merged;
  std::size_t limit = SIZE_MAX;
};

std::vector<std::unique_ptr<MergeSource>> sources_of(const std::vector<KeyList>& lists,
                                                     bool waits = false, bool is_strict = false) {
  std::vector<std::unique_ptr<MergeSource>> sources;
  for (const KeyList& keys : lists) {
    auto source = std::make_unique<ListSource>();
    source->keys = keys;
    source->number = sources.size();
    source->waits = waits;
    source->is_strict = is_strict;
    sources.push_back(std::move(source));
  }
  return sources;
}

// Takes the least first row each time. A key's first byte is its group.
Merged plain_merge(const std::vector<KeyList>& lists) {
  Merged merged;
  std::vector<std::size_t> next(lists.size());
  for (std::string last;;) {
    const std::string* least = nullptr;
    std::size_t from = 0;
    for (std::size_t i = 0; i < lists.size(); ++i) {
      if (next[i] == lists[i].size() || (least != nullptr && lists[i][next[i]] >= *least)) continue;
      least = &lists[i][next[i]];
      from = i;
    }
    if (least == nullptr) return merged;
    const Boundary change = (*least)[0] == last[0] ? Boundary::kKey : Boundary::kGroup;
    merged.emplace_back(payload_of(from, next[from]++), *least == last ? Boundary::kTie : change);
    last = *least;
  }
}

TEST(Merger, EqualsThePlainMergeWhetherOrNotSourcesAreInOrder) {
  const std::string ending("\0\1\0\0\0", 5);  // a terminator, and the size of the group
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    testing::Random random(seed);
    // The first seeds have keys too long for a code, and enough bytes to start threads.
    const std::string shared(seed < 3 ? 400'000 : random.pick({0, 4, 11, 300}), 's');
    const std::size_t most_rows = seed < 3 ? 6 : seed < 12 ? 1500 : 30;
    std::vector<KeyList> lists(random.between(1, 13));
    for (KeyList& keys : lists) {
      keys.resize(random.below(most_rows));
      for (std::string& key : keys) {
        key = random.text("gh", 1) + shared;
        key += random.text("a\xff", random.below(14)) + ending;
      }
      if (!random.one_in(4)) std::ranges::sort(keys);
    }
    ListSink sink;
    merge(sources_of(lists, random.one_in(5)),
          {.demand = {.boundaries = true, .groups = true},
           .memory = seed < 12 ? 2 * kMiB : random.below(40'000),
           .threads = 3},
          sink);
    ASSERT_EQ(sink.merged, plain_merge(lists)) << "seed " << seed;
  }
}

TEST(Merger, WritesWhatIsKnownBeforeItWaitsAndStopsWhenTheSinkIsFull) {
  ListSink sink;
  sink.limit = 3;
  std::vector<std::size_t> written;
  merge(sources_of({{"a", "c", "e"}, {"b", "d"}}, true),
        {.demand = {.boundaries = true}, .flush = [&] { written.push_back(sink.merged.size()); }},
        sink);
  EXPECT_EQ(written, (std::vector<std::size_t>{1, 2}));
  EXPECT_EQ(sink.merged.size(), 3U);
}

TEST(Merger, PassesOnWhatASourceThrowsWhileItIsReadAhead) {
  KeyList keys(3000, std::string(1000, 'b'));
  keys[2900][0] = 'a';
  ListSink sink;
  try {
    merge(sources_of({{"c"}, keys}, false, true),
          {.demand = {.boundaries = true}, .memory = kMiB, .threads = 2}, sink);
    FAIL();
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "1:2900");
  }
}

}  // namespace
}  // namespace rowsort::sorting

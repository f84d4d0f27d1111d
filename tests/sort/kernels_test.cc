#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "sort/classifier.h"
#include "sort/key_sample.h"
#include "sort/key_sorter.h"
#include "sort/landmarks.h"
#include "support/random.h"
#include "support/targets.h"

namespace rowsort::sorting {
namespace {

// Keys of which none is a prefix of another, with many ties and long shared prefixes.
class Keys {
 public:
  Keys(testing::Random& random, std::size_t count) {
    const std::string prefix(random.pick({0, 0, 5, 14, 62, 200}), 'p');
    const std::string alphabet = random.pick({"a", "ab", "\x01\x7F\x80\xFE", "abcdefghijklmnop"});
    const std::size_t longest = random.pick({1, 4, 7, 13, 30});
    std::vector<std::string> keys;
    while (keys.size() < count) {
      keys.push_back(prefix.substr(0, random.one_in(20) ? random.below(9) : 200) +
                     random.text(alphabet, random.below(longest + 1)) +
                     random.pick({'\0', '\xFF'}));
    }
    if (random.one_in(4)) std::ranges::sort(keys);
    if (random.one_in(4)) std::ranges::reverse(keys);
    bytes_.reserve(0);
    for (const std::string& key : keys) {
      bytes_.append(key);
      bounds_.push_back(static_cast<std::uint32_t>(bytes_.size()));
    }
  }

  [[nodiscard]] KeyedBatch rows() const {
    return {bounds_.size() - 1, bytes_.data(), bounds_.data(), bounds_.data() + 1};
  }

 private:
  Bytes bytes_;
  std::vector<std::uint32_t> bounds_{0};
};

void expect_stable_order(const KeyedBatch& rows) {
  std::vector<Record> records;
  records.reserve(rows.size);
  for (std::size_t i = 0; i < rows.size; ++i) {
    records.push_back({rows.key(i).data(), static_cast<std::uint32_t>(rows.key(i).size()), 0});
  }
  std::vector<std::size_t> expected(rows.size);
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::stable_sort(expected, {}, [&](std::size_t i) { return rows.key(i); });
  KeySorter sorter;
  sorter.sort(records);
  for (std::size_t rank = 0; rank < rows.size; ++rank) ASSERT_EQ(sorter[rank], expected[rank]);
}

TEST(KeySorter, EqualsAStableSort) {
  testing::on_each_target([] {
    for (int seed = 0; seed < 200; ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      testing::Random random(seed);
      const std::size_t count = seed == 0 ? 70'000 : random.below(random.pick({10, 40, 300, 3000}));
      expect_stable_order(Keys(random, count).rows());
    }
  });
}

void expect_true_buckets(const Splitters& splitters, const KeyedBatch& rows) {
  std::vector<BucketId> ids(rows.size);
  Classifier(splitters).classify(rows, ids.data());
  std::vector<std::string_view> firsts(splitters.buckets());
  for (std::size_t i = 0; i < rows.size; ++i) {
    const std::string_view key = rows.key(i);
    ASSERT_EQ(ids[i], splitters.bucket_of(key));
    const BucketBounds bounds = splitters.bounds()[ids[i]];
    std::string_view& first = firsts[ids[i]];
    if (first.empty()) first = key;
    ASSERT_GE(key.size(), bounds.shared);
    ASSERT_EQ(key.substr(0, bounds.shared), first.substr(0, bounds.shared));
    ASSERT_TRUE(!bounds.all_equal || key == first);
  }
}

TEST(Splitters, ClassifyAsTheirPlainTwinDoesAndKnowTheirBuckets) {
  testing::on_each_target([] {
    for (int seed = 0; seed < 300; ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      testing::Random random(seed);
      const Keys keys(random, random.between(1, 500));
      KeySample sample;
      for (std::size_t i = 0; i < keys.rows().size; i += random.between(1, 5)) {
        sample.add(keys.rows().key(i), random.between(1, 100));
      }
      expect_true_buckets(sample.split(random.between(1, 60)), keys.rows());
    }
  });
}

TEST(Landmarks, GiveTheTrueAnchorOrNone) {
  std::size_t given = 0;
  for (int seed = 0; seed < 300; ++seed) {
    testing::Random random(seed);
    const Keys keys(random, random.between(1, 200));
    const KeyedBatch all = keys.rows();
    std::vector<std::uint32_t> order(all.size);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t row) { return all.key(row); });
    std::vector<std::uint32_t> begins;
    std::vector<std::uint32_t> ends;
    std::vector<std::uint32_t> offsets;
    std::vector<std::uint32_t> marked;
    for (std::uint32_t i = 0; i < all.size; ++i) {
      begins.push_back(all.key_begins[order[i]]);
      ends.push_back(all.key_ends[order[i]]);
      offsets.push_back(2 * i);
      if (!random.one_in(3)) marked.push_back(i);
    }
    const KeyedBatch rows{all.size, all.keys,       begins.data(), ends.data(),
                          nullptr,  offsets.data(), nullptr,       100};
    Landmarks landmarks;
    landmarks.take(rows, marked);
    for (std::size_t i = 0; i < all.size; ++i) {
      const std::uint64_t offset = 1 + 2 * random.below(100 + all.size);
      const std::uint64_t anchor = landmarks.anchor_of(all.key(i), offset);
      if (anchor == 0) continue;
      const auto next = std::ranges::find_if(marked, [&](std::uint32_t row) {
        return std::pair(rows.key(row), rows.offset(row)) > std::pair(all.key(i), offset);
      });
      ASSERT_TRUE(next != marked.begin() && next != marked.end()) << seed;
      ASSERT_EQ(anchor, rows.offset(*next)) << seed;
      ++given;
    }
  }
  EXPECT_GT(given, 5000);
}

// Repartitioning a bucket would otherwise never end.
TEST(Splitters, AlwaysDivideTheirSampleOrIsolateIt) {
  for (int seed = 0; seed < 500; ++seed) {
    testing::Random random(seed);
    const Keys keys(random, random.between(1, 4));
    const KeyedBatch rows = keys.rows();
    KeySample sample;
    for (std::size_t i = 0; i < rows.size; ++i) sample.add(rows.key(i), random.pick({1, 1000}));
    const Splitters splitters = sample.split(2);
    const BucketId first = splitters.bucket_of(rows.key(0));
    bool divides = splitters.bounds()[first].all_equal;
    for (std::size_t i = 1; i < rows.size; ++i)
      divides |= splitters.bucket_of(rows.key(i)) != first;
    ASSERT_TRUE(divides) << "seed " << seed;
  }
}

}  // namespace
}  // namespace rowsort::sorting

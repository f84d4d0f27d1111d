// The driver between a source and a writer of the test's own, which is all that a new kind needs.
#include "pipeline/driver.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "support/tiny_tuning.h"

namespace rowsort::pipeline {
namespace {

// Each row is a key of four digits and a number. A row that starts with ! contradicts that.
constexpr std::uint32_t kKeyBytes = 4;
constexpr std::uint32_t kRowBytes = 10;

class FixedReader : public RowReader {
 public:
  using RowReader::RowReader;

  void turn_to(std::string_view text, std::uint64_t first_offset) {
    text_ = text;
    first_offset_ = first_offset;
  }
  void open(std::uint64_t begin, std::uint64_t stop) override {
    position_ = (begin + kRowBytes - 1) / kRowBytes * kRowBytes;
    stop_ = stop;
  }
  void open_guessing(std::uint64_t begin, std::uint64_t stop) override { open(begin, stop); }

  void read(const MakeRoom& /*make_room*/) override {
    const std::uint64_t offset = first_offset_ + position_;
    block_.resize(0);
    bounds_.assign(1, 0);
    key_ends_.clear();
    for (; !done() && key_ends_.size() < plan_.tuning.batch_rows; position_ += kRowBytes) {
      if (text_[position_] == '!') throw format::Misread();
      block_.append(text_.substr(position_, kRowBytes));
      key_ends_.push_back(bounds_.back() + kKeyBytes);
      bounds_.push_back(bounds_.back() + kRowBytes);
    }
    stats_.rows = key_ends_.size();
    rows_ = {key_ends_.size(), block_.data(),  bounds_.data(),     key_ends_.data(),
             block_.data(),    bounds_.data(), bounds_.data() + 1, offset};
  }

 private:
  std::string_view text_;
  std::uint64_t first_offset_ = 0;
  Bytes block_;
  Buffer<std::uint32_t> bounds_;
  Buffer<std::uint32_t> key_ends_;
};

class FixedSource : public RowSource {
 public:
  explicit FixedSource(std::string text) : text_(std::move(text)) { stop = text_.size(); }

  [[nodiscard]] RowTraits traits() const override {
    return {.mean_bytes = kRowBytes, .reread = true};
  }
  RowReader& reader(ReaderCache& cache) const override {
    auto& reader = cache.get<FixedReader>();
    reader.turn_to(text_, first_offset);
    return reader;
  }
  [[nodiscard]] std::unique_ptr<RowSource> sample(std::span<const std::uint64_t> starts,
                                                  std::uint64_t /*length*/) const override {
    std::string rows;
    for (const std::uint64_t start : starts)
      rows += text_.substr(start - start % kRowBytes, kRowBytes);
    return std::make_unique<FixedSource>(rows);
  }
  void copy(std::uint64_t from, std::uint64_t to, Bytes& into) const override {
    into.append(std::string_view(text_).substr(from, to - from));
  }

 private:
  std::string text_;
};

void mark_ends(std::span<char> rows) { std::ranges::replace(rows, '\n', ';'); }

class StringWriter : public ops::Writer {
 public:
  StringWriter() : Writer([](Bytes& rows) { mark_ends(rows); }) {}

  std::string text;
  bool were_encoded_ahead = true;

 private:
  void commit(const sorting::SortedRows& rows) override {
    text += rows.bytes;
    were_encoded_ahead = were_encoded_ahead && rows.is_encoded;
  }
};

struct Trial {
  std::vector<std::string> rows;
  std::vector<FixedSource> sources{};
  Options no_callbacks{};
  Monitor monitor{no_callbacks};

  Driver driver(const AdjustTuning& adjust, const ops::Selection& selection = {}) {
    sources.clear();
    const auto middle = rows.begin() + std::ssize(rows) / 3;
    sources.emplace_back(fmt::format("{}", fmt::join(rows.begin(), middle, "")));
    sources.emplace_back(fmt::format("{}", fmt::join(middle, rows.end(), "")));
    sources[1].first_offset = sources[0].size();
    const Budget budget{
        .memory = kMinBudget, .threads = 2, .temp_dir = ::testing::TempDir(), .adjust = adjust};
    return {{{&sources.front(), &sources.back()},
             {},
             tune(budget, {rows.size() * kRowBytes, kRowBytes})},
            selection,
            monitor};
  }

  [[nodiscard]] std::string expected(std::size_t limit = SIZE_MAX) const {
    std::vector<std::string> sorted = rows;
    std::ranges::sort(sorted);  // the numbers keep ties in order
    sorted.resize(std::min(limit, sorted.size()));
    std::string text = fmt::format("{}", fmt::join(sorted, ""));
    mark_ends(text);
    return text;
  }
};

// One row in `disorder` has a random key.
std::vector<std::string> make_rows(std::size_t count, std::size_t disorder,
                                   testing::Random& random) {
  std::vector<std::string> rows;
  rows.reserve(count);
  for (std::size_t row = 0; row < count; ++row) {
    const std::size_t key = random.one_in(disorder) ? random.below(count) : row;
    rows.push_back(fmt::format("{:04}{:05}\n", key / 2, row));
  }
  return rows;
}

TEST(Driver, SortsAnySourceIntoAnyWriter) {
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    testing::Random random(seed);
    Trial trial{make_rows(random.between(3, 600), random.pick({1, 40}), random)};
    ops::Selection selection;
    if (random.one_in(3)) selection.limit = random.between(1, 300);
    Driver driver = trial.driver(testing::tiny_tuning(random), selection);
    ASSERT_TRUE(driver.sort());
    StringWriter writer;
    const std::uint64_t written = driver.write(writer);
    EXPECT_EQ(writer.text, trial.expected(selection.limit.value_or(SIZE_MAX))) << seed;
    EXPECT_EQ(written * kRowBytes, writer.text.size()) << seed;
  }
}

TEST(Driver, PicksItsStrategyFromTheRows) {
  struct Case {
    std::size_t disorder;
    std::uint64_t min_referenced_row;
    std::uint64_t stray_bytes;
    Strategy strategy;
  };
  for (const Case& one :
       {Case{1, kKiB, kMiB, Strategy::kBuckets}, Case{1, kRowBytes, kMiB, Strategy::kReferences},
        Case{200, kKiB, kMiB, Strategy::kPatches}, Case{200, kKiB, kKiB, Strategy::kBuckets}}) {
    testing::Random random(1);
    Trial trial{make_rows(10'000, one.disorder, random)};
    Driver driver = trial.driver([&](Tuning& tuning) {
      tuning.threads = 3;
      tuning.chunk_bytes = 2000;
      tuning.first_sample_buckets = 64;
      tuning.min_patched_bytes = 0;
      tuning.min_referenced_row = one.min_referenced_row;
      tuning.stray_bytes = one.stray_bytes;
    });
    ASSERT_TRUE(driver.sort());
    EXPECT_EQ(driver.strategy(), one.strategy);
    StringWriter writer;
    driver.write(writer);
    EXPECT_EQ(writer.text, trial.expected());
    EXPECT_EQ(writer.were_encoded_ahead, one.strategy != Strategy::kReferences);
  }
}

TEST(Driver, SaysThatARowContradictsItsFormat) {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    testing::Random random(seed);
    Trial trial{make_rows(random.between(3, 600), random.pick({1, 40}), random)};
    trial.rows[random.below(trial.rows.size())][0] = '!';
    const AdjustTuning tiny = testing::tiny_tuning(random);
    EXPECT_FALSE(trial.driver(tiny).sort()) << seed;
    EXPECT_FALSE(trial.driver(tiny).check()) << seed;
    EXPECT_FALSE(trial.driver(tiny).profile()) << seed;
  }
}

}  // namespace
}  // namespace rowsort::pipeline

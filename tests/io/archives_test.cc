#include "io/input/archives.h"

#include <fcntl.h>

#include <array>
#include <atomic>
#include <filesystem>
#include <mutex>
#include <set>
#include <thread>

#include "io/compression/compression.h"
#include "io/support.h"

namespace rowsort::io {
namespace {

class SideBySide : public ::testing::Test {
 protected:
  void add(const std::string& text, std::string_view extension) {
    add_stored(extension.empty() ? text : packed(text, extension));
    texts_.push_back(text);
  }

  void add_stored(std::string_view bytes) {
    sources_.push_back(Source::file(scratch_.put("in" + std::to_string(sources_.size()), bytes)));
  }

  // Its fault shows only at its end.
  void add_truncated(std::size_t size) {
    const std::string whole = packed(some_rows(size), ".zst");
    add_stored(std::string_view(whole).substr(0, whole.size() - 2));
  }

  Inputs load(Spool& spool) { return open_inputs(sources_, decoding_, spool, monitor_); }

  std::string fault() {
    Spool spool(64 * kMiB, scratch_.path());
    return message_of([&] { load(spool); });
  }

  void expect_texts(const Inputs& inputs) const {
    ASSERT_EQ(inputs.size(), texts_.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      EXPECT_TRUE(all_of(*inputs[i]) == texts_[i]) << i;
      std::string middle(texts_[i].size() / 3, '\0');
      inputs[i]->read_at(middle.size(), middle);
      EXPECT_TRUE(middle == texts_[i].substr(middle.size(), middle.size())) << i;
    }
  }

  Scratch scratch_;
  Options options_;
  Monitor monitor_{options_};
  Decoding decoding_{.threads = 4, .spare_memory = 64 * kMiB};
  std::vector<Source> sources_;
  std::vector<std::string> texts_;
};

// Notes which threads read files, and how many descriptors are open then.
struct WatchedReads : ReplacedSystem {
  ssize_t pread(int descriptor, void* data, std::size_t size, off_t offset) override {
    const std::lock_guard lock(mutex);
    threads.insert(std::this_thread::get_id());
    most_open = std::max(most_open, open_now());
    return System::pread(descriptor, data, size, offset);
  }

  static std::ptrdiff_t open_now() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  }

  std::mutex mutex;
  std::set<std::thread::id> threads;
  std::ptrdiff_t most_open = 0;
};

TEST_F(SideBySide, GivesEachInputItsOwnBytesInAnyMemory) {
  constexpr std::array kExtensions{".gz", ".zst", "", ".gz", ".xz", ".bz2", ".zst"};
  for (std::size_t i = 0; i < 15; ++i) {
    add(std::to_string(i) + some_rows(i * i * 3001), kExtensions.at(i % kExtensions.size()));
  }
  add("", ".gz");
  add("", "");
  add(some_rows(3 * kMiB), ".zst");
  for (const std::uint64_t memory : {0UL, 1000UL, kMiB, 4 * kMiB, 64 * kMiB}) {
    Spool spool(memory, scratch_.path());
    expect_texts(load(spool));
    EXPECT_LE(spool.resident_bytes(), memory);
  }
}

TEST_F(SideBySide, ReadsStreamsInOrderAndCallsBackOnTheCallingThread) {
  const auto caller = std::this_thread::get_id();
  const std::string rows = some_rows(400'000);
  std::string order;
  for (const char name : {'a', 'b', 'c'}) {
    // A lone archive lies between the last two.
    for (int i = name == 'c' ? 4 : 0; i < 5; ++i) add(name + rows, ".gz");
    texts_.emplace_back(1, name);
    sources_.push_back(Source::reader([&, name](char* data, std::size_t) -> std::size_t {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      if (order.ends_with(name)) return 0;
      order += * data = name;
      return 1;
    }));
  }
  std::uint64_t unpacked = 0;
  options_.progress = [&](const Progress& progress) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    if (progress.phase == std::string_view("decompressing")) unpacked = progress.done;
  };
  Spool spool(2 * kMiB, scratch_.path());
  expect_texts(load(spool));
  EXPECT_EQ(order, "abc");
  EXPECT_EQ(unpacked, packed('c' + rows, ".gz").size());
}

TEST_F(SideBySide, ReportsTheFirstInputsFault) {
  add("a\n", ".gz");
  add_truncated(4 * kMiB);
  add_truncated(100);
  EXPECT_THAT(fault(), HasSubstr("in1: the zstd data is truncated"));
  sources_.push_back(Source::file(scratch_.path("absent")));
  EXPECT_THAT(fault(), HasSubstr("in1: "));
  sources_.back() = Source::reader([](char*, std::size_t) {
    ADD_FAILURE() << "it waited for a stream";
    return 0;
  });
  EXPECT_THAT(fault(), HasSubstr("in1: "));
}

TEST_F(SideBySide, StopsAtALineThatIsTooLong) {
  add("a\n", ".gz");
  add("a\nb\n" + std::string(2 * kMiB, 'c'), ".gz");
  decoding_.limit = {1000, "that"};
  EXPECT_THAT(fault(), HasSubstr("in1:3: this row is longer than that"));
}

TEST_F(SideBySide, CanBeCancelledAtAnyTime) {
  for (int i = 0; i < 4; ++i) add(some_rows(kMiB), ".gz");
  bool was_cancelled = true;
  for (int last = 0; was_cancelled; ++last) {
    int polls = 0;
    options_.cancelled = [&] { return ++polls > last; };
    Spool spool(64 * kMiB, scratch_.path());
    try {
      expect_texts(load(spool));
      was_cancelled = false;
    } catch (const Error& error) {
      EXPECT_EQ(error.kind(), Error::Kind::kCancelled);
    }
    EXPECT_EQ(polls > last, was_cancelled);
    EXPECT_LE(polls, last + 1);
  }
}

TEST_F(SideBySide, HoldsFewDescriptors) {
  for (int i = 0; i < 60; ++i) add(some_rows(100'000 + i), ".gz");
  decoding_.threads = 32;
  const std::ptrdiff_t before = WatchedReads::open_now();
  const WatchedReads reads;
  Spool spool(kMiB, scratch_.path());
  const Inputs inputs = load(spool);
  EXPECT_LE(reads.most_open, before + 12);
  expect_texts(inputs);
}

TEST_F(SideBySide, HasNoMoreDecodersThanTheMemoryHolds) {
  for (int i = 0; i < 12; ++i) add(some_rows(100'000), ".xz");  // whose window is 4 MiB
  for (const auto& [memory, most] : {std::pair{2 * kMiB, 1U}, {6 * kMiB, 2U}}) {
    decoding_.spare_memory = memory;
    const WatchedReads reads;
    Spool spool(64 * kMiB, scratch_.path());
    expect_texts(load(spool));
    EXPECT_LE(reads.threads.size(), most);
  }
}

TEST_F(SideBySide, PassesOnAFailureToSpool) {
  for (int i = 0; i < 4; ++i) add(some_rows(kMiB), ".gz");
  Spool spool(kMiB, "/no/such/directory");
  EXPECT_THAT(message_of([&] { load(spool); }), HasSubstr("--temp-dir"));
  Spool confined(kMiB, "/no/such/directory");
  confined.confine(true);
  EXPECT_THROW(load(confined), Spool::Full);
}

TEST_F(SideBySide, LeavesALargeArchiveInBlocksToItsOwnThreads) {
  const auto is_beside_others = [&](const std::string& archive) {
    const Source source = Source::buffer(archive);
    return memory_beside_others(OpenedSource(source, monitor_), decoding_).has_value();
  };
  const std::string padding(8 * kMiB, '\0');
  EXPECT_TRUE(is_beside_others(packed("a\n", ".gz")));
  EXPECT_FALSE(is_beside_others(packed("a\n", ".gz") + padding));
  EXPECT_TRUE(is_beside_others(packed("a\n", ".zst") + padding));
  EXPECT_FALSE(is_beside_others("a\n"));
}

TEST(DecoderNeeds, FollowTheWindowThatAnArchiveStates) {
  const std::string magic = "\x28\xB5\x2F\xFD";
  const std::string rest(20, '\0');
  const std::string long_window = magic + "\0\x88"s + rest;
  EXPECT_EQ(zstd_needs(long_window).memory / kMiB, 128);
  EXPECT_EQ(zstd_needs("\x50\x2A\x4D\x18\x02\0\0\0ab"s + long_window).memory / kMiB, 128);
  EXPECT_EQ(zstd_needs(magic + "\xA0\0\0\x30\0"s + rest).memory / kMiB, 3);  // one segment
  EXPECT_EQ(zstd_needs("\x50\x2A\x4D\x18\0\0\1\0"s + rest).memory, UINT64_MAX);

  const std::string xz = packed(some_rows(1000), ".xz");
  EXPECT_EQ(xz_needs(xz).memory / kMiB, 4);
  for (std::size_t size = 0; size < 20; ++size) {
    EXPECT_EQ(xz_needs(xz.substr(0, size)).memory, UINT64_MAX);
    EXPECT_EQ(zstd_needs(long_window.substr(0, size % 6)).memory, UINT64_MAX);
  }
}

}  // namespace
}  // namespace rowsort::io

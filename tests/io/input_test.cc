#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

#include "io/checks.h"
#include "io/os/machine.h"
#include "io/support.h"
#include "support/random.h"

namespace rowsort::io {
namespace {

namespace fs = std::filesystem;

FileLabel test_label() { return {Role::kInput, "test"}; }

std::ptrdiff_t open_descriptors() {
  return std::distance(fs::directory_iterator("/proc/self/fd"), fs::directory_iterator());
}

std::vector<Source> numbered_files(Scratch& scratch, int count) {
  std::vector<Source> sources;
  sources.reserve(count);
  for (int i = 0; i < count; ++i) {
    sources.push_back(Source::file(scratch.put(std::to_string(i), std::to_string(i))));
  }
  return sources;
}

TEST(Input, ReadsFilesAndBuffersWhereTheyLie) {
  Scratch scratch;
  const Opened opened({Source::file(scratch.put("a\n.csv", "a,b\n")), Source::buffer("c,d\n")});
  EXPECT_EQ(all_of(*opened.inputs[0]), "a,b\n");
  EXPECT_EQ(all_of(*opened.inputs[1]), "c,d\n");
  EXPECT_EQ(opened.inputs[0]->name(), scratch.path("a\\n.csv"));
  EXPECT_EQ(opened.spool.size(), 0);
}

TEST(Input, ReadsADescriptorFromItsPositionToItsEnd) {
  Scratch scratch;
  const Descriptor file = open_file(scratch.put("in", "skip\nkeep\n"), O_RDONLY, test_label());
  lseek(file.get(), 5, SEEK_SET);
  const Opened opened({Source::descriptor(file.get(), "in")});
  EXPECT_EQ(all_of(*opened.inputs[0]), "keep\n");
  EXPECT_EQ(opened.spool.size(), 0);
  EXPECT_EQ(lseek(file.get(), 0, SEEK_CUR), 10);
}

TEST(Input, ReadsFilesThatClaimToBeEmpty) {
  Scratch scratch;
  const Opened opened({Source::file("/proc/self/status"), Source::file(scratch.put("empty", ""))});
  EXPECT_THAT(all_of(*opened.inputs[0]), HasSubstr("Pid:"));
  EXPECT_EQ(opened.inputs[1]->size(), 0);
}

TEST(Input, SpoolsStreamsOneAfterAnother) {
  const std::string rows = some_rows(2 * kMiB);
  for (const unsigned threads : {1, 2}) {
    for (const std::uint64_t memory : {0UL, kMiB, 8 * kMiB}) {
      std::istringstream stream("x\n");
      stream.exceptions(std::ios::failbit);
      const Opened opened({trickle(rows, 9999), Source::stream(stream)}, "", threads, memory);
      EXPECT_TRUE(all_of(*opened.inputs[0]) == rows);
      EXPECT_EQ(all_of(*opened.inputs[1]), "x\n");
    }
  }
}

TEST(Input, PassesOnAFailureToSpoolFromAnyThread) {
  const Options options;
  Monitor monitor(options);
  const std::string rows = some_rows(kMiB);
  for (const unsigned threads : {1, 2}) {
    const Source source = trickle(rows, 9999);
    Spool spool(0, "/no/such/directory");
    EXPECT_THAT(message_of([&] { open_inputs({&source, 1}, {"", threads}, spool, monitor); }),
                HasSubstr("--temp-dir"));
  }
}

TEST(Input, RefusesAStreamThatWasNeverOpened) {
  std::ifstream stream("/no/such/file");
  EXPECT_THAT(message_of([&] { Opened({Source::stream(stream, "mine")}); }), HasSubstr("mine: "));
}

TEST(Input, WaitsOnNonBlockingPipes) {
  const std::string rows = some_rows(3 * kMiB);
  Pipe pipe(O_NONBLOCK);
  const std::jthread writer(
      [&, end = std::move(pipe.writing)] { write_all(end.get(), rows, test_label(), nullptr); });
  EXPECT_TRUE(all_of(*Opened({Source::descriptor(pipe.reading.get(), "pipe")}).inputs[0]) == rows);
}

TEST(Input, CanBeCancelledWhileAFifoHasNoWriter) {
  const Scratch scratch;
  ASSERT_EQ(mkfifo(scratch.path("fifo").c_str(), 0600), 0);
  int polls = 0;
  const Options options{.cancelled = [&] { return ++polls > 3; }};
  Monitor monitor(options);
  Spool spool(kMiB, scratch.path());
  const std::vector sources{Source::file(scratch.path("fifo"))};
  EXPECT_EQ(error_of([&] { open_inputs(sources, {}, spool, monitor); }).kind(),
            Error::Kind::kCancelled);
}

TEST(Input, ReadsManyFilesThroughFewDescriptors) {
  Scratch scratch;
  const std::ptrdiff_t before = open_descriptors();
  const Opened opened(numbered_files(scratch, 200));
  std::atomic<int> right = 0;
  const auto read_all = [&](int first) {
    for (int i = first; i < first + 200; ++i) {
      right += all_of(*opened.inputs[i % 200]) == std::to_string(i % 200) ? 1 : 0;
    }
  };
  std::vector<std::jthread> readers(24);
  for (int i = 0; i < 24; ++i) readers[i] = std::jthread(read_all, 7 * i);
  readers.clear();
  EXPECT_EQ(right, 24 * 200);
  EXPECT_LE(open_descriptors() - before, 12);
}

TEST(Input, GivesAnyPartOfManySmallFilesInAnyOrder) {
  Scratch scratch;
  rowsort::testing::Random random(1);
  std::vector<std::string> texts;
  std::vector<Source> sources;
  for (int i = 0; i < 14; ++i) {
    texts.push_back(random.text("abc,\n", random.pick({1, 300, 65'536, 70'000})));
    sources.push_back(Source::file(scratch.put(std::to_string(i), texts.back())));
  }
  const Opened opened(sources);
  for (std::size_t i = 0, file = 0; i < 2000; ++i) {
    if (random.one_in(4)) file = random.below(texts.size());
    const std::size_t offset = random.below(texts[file].size());
    std::string part(random.between(0, texts[file].size() - offset), '?');
    opened.inputs[file]->read_at(offset, part);
    ASSERT_TRUE(part == texts[file].substr(offset, part.size())) << "read " << i;
  }
}

TEST(Input, OpensManyFilesOnThreadsAsOnOne) {
  const std::string archive = packed("a\nb\n", ".gz");
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    rowsort::testing::Random random(seed);
    Scratch scratch;
    std::vector<Source> sources = numbered_files(scratch, 130);
    const auto any_name = [&] { return std::to_string(random.below(sources.size())); };
    for (const std::string& other : {archive, ""s, "\xFF\xFE\x61\0\n\0"s}) {
      scratch.put(any_name(), other);
    }
    for (std::size_t faults = random.pick({0, 3}); faults > 0; --faults) {
      scratch.put(any_name(), random.one_in(2) ? archive.substr(0, 14) : "\xFF\xFE\0\0"s);
    }
    const auto outcome = [&](unsigned threads) {
      std::string all;
      try {
        const Opened opened(sources, "", threads);
        for (const auto& input : opened.inputs) all += input->name() + all_of(*input);
      } catch (const Error& error) {
        all = error.what();
      }
      return all;
    };
    ASSERT_EQ(outcome(4), outcome(1)) << "seed " << seed;
  }
}

TEST(Input, NoticesAFileReplacedWhileItWasClosed) {
  Scratch scratch;
  const Opened opened(numbered_files(scratch, 20));
  fs::rename(scratch.put("new", "xx"), scratch.path("19"));
  for (int again = 0; again < 20; ++again) {
    EXPECT_THAT(message_of([&] { all_of(*opened.inputs[19]); }), HasSubstr("replaced"));
  }
  EXPECT_EQ(all_of(*opened.inputs[18]), "18");
}

TEST(Input, NoticesAFileThatShrinksAndIgnoresGrowth) {
  Scratch scratch;
  const std::string rows(200'000, '\n');  // a small file is read at once
  const Opened opened({Source::file(scratch.put("in", rows))});
  scratch.put("in", rows + "c\n");
  EXPECT_EQ(all_of(*opened.inputs[0]), rows);
  scratch.put("in", "a\n");
  EXPECT_THAT(message_of([&] { all_of(*opened.inputs[0]); }), HasSubstr("/in: the file shrank"));
}

TEST(Input, OpensOnlyTheStartOfAnEndlessSource) {
  const Source endless = Source::reader([](char* data, std::size_t /*size*/) {
    *data = 'y';
    return 1;
  });
  EXPECT_EQ(all_of(*open_start(endless, "", 5000)), std::string(5000, 'y'));
  EXPECT_EQ(all_of(*open_start(Source::buffer("\xFF\xFEzz"), "", 5000)), "\uFEFF\u7A7A");
}

TEST(Input, StopsSpoolingAtALineThatIsTooLong) {
  const auto open = [](const Source& source, unsigned threads, const LineLimit& limit) {
    const Options options;
    Monitor monitor(options);
    Spool spool(kMiB, default_temp_dir());
    return open_inputs({&source, 1}, {"UTF-8", threads, limit}, spool, monitor)[0]->size();
  };
  for (const unsigned threads : {1, 2}) {
    std::string_view start = "a\r\nb\rc\n";
    const Source endless = Source::reader([&](char* data, std::size_t size) {
      std::fill_n(data, size, 'y');
      std::exchange(start, "").copy(data, size);
      return size;
    });
    EXPECT_EQ(message_of([&] { open(endless, threads, {2 * kMiB, "that."}); }),
              "stream:4: this row is longer than that.");
  }
  std::string rows;
  for (int i = 0; i < 100; ++i) rows += std::string(1000, 'y') + '\0';
  EXPECT_EQ(open(trickle(rows, 7), 1, {1000, "", "\0"s}), rows.size());
  EXPECT_EQ(error_of([&] { open(trickle(rows, 7), 1, {1000}); }).kind(), Error::Kind::kLimit);
}

TEST(CheckSources, NamesWhatCannotBeRead) {
  const Scratch scratch;
  const auto error_for = [](const Source& source) {
    return error_of([&] { check_sources({&source, 1}, nullptr); });
  };
  EXPECT_THAT(error_for(Source::file(scratch.path("gone"))).what(),
              HasSubstr("gone: cannot read it"));
  EXPECT_EQ(error_for(Source::file(scratch.path())).system_code(), EISDIR);
  EXPECT_EQ(error_for(Source::descriptor(Pipe().writing.get(), "closed")).system_code(), EBADF);
}

TEST(CheckSources, RefusesADescriptorThatWritesToASource) {
  Scratch scratch;
  const std::vector sources{Source::file(scratch.put("f", "a\n"))};
  const auto message_for = [&](int flags) {
    const Descriptor file = open_file(scratch.path("f"), O_WRONLY | flags, test_label());
    const Target target = Target::descriptor(file.get(), "out");
    return message_of([&] { check_sources(sources, &target); });
  };
  EXPECT_THAT(message_for(O_APPEND), HasSubstr("among those being read"));
  EXPECT_THAT(message_for(O_TRUNC), HasSubstr("the shell emptied"));
  const Target by_name = Target::file(scratch.path("f"));
  EXPECT_NO_THROW(check_sources(sources, &by_name));
}

TEST(Input, NoticesAFileThatIsRewritten) {
  const std::string rows = some_rows(100 * kKiB);
  std::string one_byte_changed = rows;
  one_byte_changed[rows.size() / 2] = '!';
  for (const std::string& rewritten :
       {one_byte_changed, "top\n" + rows, rows.substr(0, 9000) + rows}) {
    Scratch scratch;
    const std::string path = scratch.put("in", rows);
    fs::last_write_time(path, fs::last_write_time(path) - std::chrono::seconds(1));
    const Descriptor file = open_file(path, O_RDONLY, test_label());
    const Opened opened({Source::file(path), Source::descriptor(file.get(), "in")});
    scratch.put("in", rewritten);
    for (const auto& input : opened.inputs) {
      EXPECT_THAT(message_of([&] { all_of(*input); }), HasSubstr("in: the file was rewritten"));
    }
  }
}

}  // namespace
}  // namespace rowsort::io

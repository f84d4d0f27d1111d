// A mapped file against plain reads, and as it changes.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <vector>

#include "io/os/mapping.h"
#include "io/support.h"
#include "support/random.h"

namespace rowsort::io {
namespace {

std::string gathered(const Input& input, std::span<const Range> ranges) {
  std::size_t size = 0;
  for (const Range range : ranges) size += range.size;
  Bytes bytes(size);
  input.gather(ranges, bytes.data());
  return std::string(bytes.view());
}

TEST(Mapping, GivesWhatPlainReadsDo) {
  allow_mappings();
  for (int seed = 0; seed < 12; ++seed) {
    testing::Random random(seed);
    // Some end with a page, past which nothing of the file can be read.
    const std::string text = random.text("abc\n", 160 * kKiB + random.pick({0, 0, 1, 4090}));
    Scratch scratch;
    const std::string path = scratch.put("in", text);
    const Descriptor file = open_file(path, O_RDONLY, {Role::kInput, "in"});
    lseek(file.get(), random.pick({0, 5, 5000}), SEEK_SET);
    const Opened opened({Source::file(path), Source::descriptor(file.get(), "in")});
    for (const auto& input : opened.inputs) {
      std::vector<Range> ranges{{input->size() - 1, 1}};
      while (!random.one_in(200)) {
        const auto size = static_cast<std::uint32_t>(random.between(1, random.pick({40, 9000})));
        ranges.push_back({random.below(input->size() - size + 1), size});
      }
      const std::string plain = gathered(*input, ranges) + all_of(*input);
      const auto mapping = input->map(2);
      ASSERT_NE(mapping, nullptr);
      EXPECT_TRUE(gathered(*input, ranges) + all_of(*input) == plain) << seed;
    }
  }
}

TEST(Mapping, NoticesAFileThatShrinksOrIsRewritten) {
  allow_mappings();
  const std::string rows = some_rows(200 * kKiB);
  const std::vector<Range> ranges{{0, 10}, {rows.size() - 10, 10}};
  for (const auto& [text, message] : {std::pair<std::string, std::string>{"a\n", "the file shrank"},
                                      {rows.substr(1), "the file shrank"},
                                      {'!' + rows.substr(1), "the file was rewritten"}}) {
    Scratch scratch;
    const std::string path = scratch.put("in", rows);
    std::filesystem::last_write_time(
        path, std::filesystem::last_write_time(path) - std::chrono::seconds(1));
    const Opened opened({Source::file(path)});
    const Input& input = *opened.inputs[0];
    const auto mapping = input.map(1);
    ASSERT_TRUE(mapping && all_of(input) == rows);
    scratch.put("in", text);
    EXPECT_THAT(message_of([&] { gathered(input, ranges); }), HasSubstr(message));
    EXPECT_THAT(message_of([&] { all_of(input); }), HasSubstr(message));
  }
}

TEST(Mapping, LeavesOtherBusErrorsFatal) {
  allow_mappings();
  EXPECT_EXIT(std::raise(SIGBUS), ::testing::KilledBySignal(SIGBUS), "");
}

}  // namespace
}  // namespace rowsort::io

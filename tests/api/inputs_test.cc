#include "api/inputs.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "api/folder.h"
#include "api/request.h"
#include "io/output/output.h"

namespace rowsort::api {
namespace {

class InputsTest : public ::testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directory(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  Source archive(const std::string& name) {
    const Target target = Target::file(folder_ / name);
    const auto output = io::open_output(target, {}, 1);
    output->write(text_);
    output->commit();
    return Source::file(folder_ / name);
  }

  static pipeline::Request request_with_spool(const Options& options, std::uint64_t bytes) {
    return make_request(options, [bytes](Tuning& tuning) { tuning.spool_bytes = bytes; });
  }

  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("rowsort-inputs-" + std::to_string(getpid()));
  std::string text_ = "a\n" + std::string(300'000, '\n') + "z\n";
};

TEST_F(InputsTest, LoadWithinMemoryOrLeaveAllAsItWas) {
  const std::vector sources{archive("a.gz"), archive("b.zst"), archive("c.gz")};
  for (const unsigned threads : {1, 2}) {
    for (const std::size_t count : {1, 3}) {
      const Options options{.threads = threads};
      Monitor monitor(options);
      const std::span some(sources.data(), count);

      pipeline::Request roomy = request_with_spool(options, 2 * kMiB);
      roomy.budget.temp_dir = "/no/such/folder";
      Inputs held(some, nullptr, options, roomy, monitor);
      ASSERT_TRUE(held.load_within_memory());
      EXPECT_EQ(held.all().size(), count);
      EXPECT_GE(roomy.budget.spooled, count * text_.size());

      pipeline::Request tight = request_with_spool(options, count * text_.size() - 1000);
      tight.budget.temp_dir = folder_ / "later";
      Inputs inputs(some, nullptr, options, tight, monitor);
      ASSERT_FALSE(inputs.load_within_memory());
      EXPECT_TRUE(inputs.all().empty());
      EXPECT_EQ(inputs.pipe(), nullptr);
      EXPECT_EQ(tight.budget.spooled, 0);

      std::filesystem::create_directory(folder_ / "later");
      inputs.load(true);
      std::filesystem::remove(folder_ / "later");
      ASSERT_EQ(inputs.all().size(), count);
      std::string last(text_.size(), '\0');
      inputs.all().back()->read_at(0, last);
      EXPECT_TRUE(last == text_);

      Inputs streams(some, nullptr, options, tight, monitor);
      ASSERT_FALSE(streams.load_within_memory());
      streams.open_streams();
      EXPECT_EQ(streams.all().size(), count);
    }
  }
}

TEST_F(InputsTest, OnlyPathsOfRegularFilesAndBuffersCanBeReadAgain) {
  const auto can_be_read_again = [&](const Source& source) {
    const Options options;
    Monitor monitor(options);
    pipeline::Request request = make_request(options);
    const std::vector sources{archive("a.gz"), source};
    return Inputs(sources, nullptr, options, request, monitor).can_be_read_again();
  };
  EXPECT_TRUE(can_be_read_again(Source::buffer("a\n")));
  EXPECT_TRUE(can_be_read_again(Source::file(folder_)));
  EXPECT_FALSE(can_be_read_again(Source::file("/dev/null")));
  EXPECT_FALSE(can_be_read_again(Source::reader([](char*, std::size_t) { return 0; })));
}

TEST_F(InputsTest, AFolderStandsAmongOtherSourcesWhoseReadersAreNotCopied) {
  std::ofstream(folder_ / "10.csv") << "n,in\n1,ten\n";
  std::ofstream(folder_ / "9.csv") << "n,in\n1,nine\n";
  const std::vector sources{
      Source::buffer("n,in\n1,buffer\n"), Source::file(folder_),
      Source::reader([left = std::string("n,in\n1,reader\n")](char* data, std::size_t) mutable {
        return std::exchange(left, "").copy(data, 100);
      })};
  std::string output;
  rowsort::sort(sources, Target::buffer(output), {.keys = "n"});
  EXPECT_EQ(output, "n,in\n1,buffer\n1,nine\n1,ten\n1,reader\n");
  output.clear();
  rowsort::sort(sources, Target::buffer(output), {.keys = "n"});
  EXPECT_EQ(output, "n,in\n1,buffer\n1,nine\n1,ten\n");
}

TEST_F(InputsTest, ListingAFolderStaysWithinItsMemory) {
  for (int i = 0; i < 20; ++i) std::ofstream(folder_ / std::to_string(i)) << i;
  const Options options;
  Monitor monitor(options);
  EXPECT_EQ(files_in(folder_, monitor).size(), 20);
  EXPECT_THROW(files_in(folder_, monitor, 1000), Error);
}

}  // namespace
}  // namespace rowsort::api

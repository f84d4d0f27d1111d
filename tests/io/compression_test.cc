#include "io/compression/compression.h"

#include <random>

#include "io/support.h"

namespace rowsort::io {
namespace {

// A byte at a time, so that the input ends once inside every header and trailer.
std::string unpacked_slowly(std::string_view archive) {
  const Compression& compression = *compression_of_content(archive);
  Reader raw([&](std::span<char> into) {
    const std::size_t size = archive.copy(into.data(), 1);
    archive.remove_prefix(size);
    return size;
  });
  Reader reader = decompress(std::move(raw), compression, "slow", 1);
  std::string bytes;
  for (char byte = 0; reader.read({&byte, 1}) > 0;) bytes += byte;
  return bytes;
}

class Archive : public ::testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Formats, Archive, ::testing::Values(".gz", ".zst", ".xz", ".bz2"));

TEST_P(Archive, HoldsWhatWasWritten) {
  for (const std::size_t size : {0UL, 1UL, 256 * kKiB, 1'100'000UL}) {
    const std::string rows = some_rows(size);
    const std::string archive = packed(rows, GetParam());
    EXPECT_EQ(compression_of_content(archive), compression_of_name(GetParam()));
    for (const unsigned threads : {1, 2}) EXPECT_TRUE(as_input(archive, "", threads) == rows);
  }
}

TEST_P(Archive, IsTheSameWhateverTheWritesAndThreads) {
  const std::string rows = some_rows(5 * kMiB / 2);
  EXPECT_TRUE(packed(rows, GetParam(), 1, rows.size()) == packed(rows, GetParam(), 3, 777));
}

TEST_P(Archive, MayBeSeveralJoinedAndPadded) {
  const std::string rows = some_rows(3000);
  const std::string joined = packed(rows, GetParam()) + packed("", GetParam()) +
                             packed("last\n", GetParam()) + std::string(512, '\0');
  EXPECT_EQ(as_input(joined), rows + "last\n");
  EXPECT_EQ(unpacked_slowly(joined), rows + "last\n");
}

TEST_P(Archive, IsRefusedWhereverItIsCut) {
  const std::string first = packed(some_rows(200), GetParam());
  const std::string both = first + first;
  for (std::size_t size = 10; size < both.size(); ++size) {
    if (size == first.size()) continue;  // between two archives
    ASSERT_THAT(message_of([&] { as_input(both.substr(0, size), "", 1 + size % 2); }),
                AllOf(HasSubstr("in.csv: "), HasSubstr("truncated")))
        << size;
  }
}

TEST_P(Archive, IsRefusedIfDamagedOrFollowedByOtherBytes) {
  const std::string archive = packed(some_rows(2000), GetParam());
  EXPECT_THAT(message_of([&] { as_input(archive + "a row,that would be lost\n"); }),
              HasSubstr("corrupt"));
  for (const std::size_t at : {archive.size() / 2, archive.size() - 2}) {
    std::string damaged = archive;
    damaged[at] ^= 0x10;
    EXPECT_EQ(error_of([&] { as_input(damaged); }).kind(), Error::Kind::kInput);
  }
}

TEST_P(Archive, IsJudgedByWhatItHolds) {
  EXPECT_EQ(as_input(packed("\xFF\xFEz\0\n\0"s, GetParam())), "\uFEFFz\n");
  EXPECT_THAT(message_of([&] { as_input(packed("PAR1\x15", GetParam())); }), HasSubstr("Parquet"));
  EXPECT_THAT(message_of([&] { as_input(packed(packed("a\n", ".gz"), GetParam())); }),
              HasSubstr("twice"));
}

TEST(Gzip, ReadsTheOptionalFieldsOfAHeader) {
  std::string archive = packed("a,b\n", ".gz");
  archive[3] = 4 | 8 | 16;
  archive.insert(18, "name.csv\0a comment\0"s);
  EXPECT_EQ(unpacked_slowly(archive + archive), "a,b\na,b\n");
}

TEST(Bgzf, HoldsBytesThatDoNotCompress) {
  std::minstd_rand random(1);
  std::string noise(kMiB, ' ');
  for (char& c : std::span(noise).subspan(8192)) c = static_cast<char>(random() >> 8);
  EXPECT_TRUE(as_input(packed(noise, ".bgz", 3), "", 3) == noise);
}

TEST(Bgzf, GivesOneVerdictOnAnyThreads) {
  const std::string rows = some_rows(2 * kMiB);
  const std::string archive = packed(rows, ".gz");
  std::string plain_member = packed("more\n", ".gz");
  plain_member[12] = 'X';
  std::string false_size = archive;
  false_size[16] ^= 1;
  const std::string mixed = archive + plain_member + archive;
  const std::string mixed_rows = rows + "more\n" + rows;
  for (const unsigned threads : {1, 4}) {
    EXPECT_TRUE(as_input(mixed, "", threads) == mixed_rows);
    EXPECT_TRUE(as_input(archive + false_size, "", threads) == rows + rows);
    for (const std::size_t at : {archive.size() / 2, archive.size() - 30, archive.size() - 35}) {
      std::string damaged = archive;
      damaged[at] ^= 0x10;
      EXPECT_THAT(message_of([&] { as_input(damaged, "", threads); }), HasSubstr("corrupt"));
    }
  }
}

TEST(Zstd, SkipsSkippableFrames) {
  const std::string skippable = "\x5E\x2A\x4D\x18\3\0\0\0xyz"s;
  EXPECT_EQ(as_input(skippable + packed("a\n", ".zst") + skippable), "a\n");
}

TEST(Compression, IsNamedByTheLastExtensionInAnyCase) {
  EXPECT_EQ(compression_of_name("a.csv.GZ")->name, "gzip");
  for (const char* plain : {"a.gz.csv", "gz", "a.gz/b", ""})
    EXPECT_EQ(compression_of_name(plain), nullptr);
}

TEST(Compression, DoesNotWaitForABusyCodecOnceCancelled) {
  struct NeverReady final : Codec {
    Status run(Flow& /*flow*/) override { return Status::kMore; }
  };
  Compression slow = *compression_of_name(".xz");
  slow.encoder = [](unsigned) -> std::unique_ptr<Codec> { return std::make_unique<NeverReady>(); };
  const Options options{.cancelled = [] { return true; }};
  Monitor monitor(options);
  std::string archive;
  const auto write = [&] {
    compress(open_output(Target::buffer(archive), {}, 1), slow, 2, &monitor)
        ->write(some_rows(kMiB));
  };
  EXPECT_EQ(error_of(write).kind(), Error::Kind::kCancelled);
}

}  // namespace
}  // namespace rowsort::io

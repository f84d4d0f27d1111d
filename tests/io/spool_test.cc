#include "io/input/spool.h"

#include "io/os/descriptor.h"
#include "io/support.h"

namespace rowsort::io {
namespace {

std::string part_of(const Spool& spool, std::size_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  spool.read_at(offset, bytes);
  return bytes;
}

TEST(Spool, KeepsItsBytesAndItsAllowance) {
  const std::string rows = some_rows(3 * kMiB);
  const Scratch scratch;
  for (const std::uint64_t memory : {0UL, 1000UL, kMiB, 2 * kMiB, 3 * kMiB, 100 * kMiB}) {
    Spool spool(memory, scratch.path());
    for (std::size_t at = 0; at < rows.size(); at += 70'001) {
      spool.append(std::string_view(rows).substr(at, 70'001));
      ASSERT_LE(spool.resident_bytes(), memory);
    }
    EXPECT_EQ(spool.resident_bytes() >= rows.size(), memory >= rows.size());
    EXPECT_TRUE(part_of(spool, 0, spool.size()) == rows);
    EXPECT_EQ(part_of(spool, kMiB - 5, 10), rows.substr(kMiB - 5, 10));
    EXPECT_THAT(scratch.names(), IsEmpty());
  }
}

TEST(Spool, NeedsItsDirectoryOnlyOnceItIsFull) {
  Spool spool(4, "/no/such/directory");
  spool.append("abcd");
  EXPECT_THAT(message_of([&] { spool.append("e"); }),
              AllOf(HasSubstr("/no/such/directory"), HasSubstr("--temp-dir")));
}

TEST(TempFile, HasNoNameEvenWithoutHelpFromTheFileSystem) {
  const WithoutUnnamedFiles system;
  const Scratch scratch;
  TempFile file(scratch.path());
  file.write_at(0, some_rows(8192) + "kept");
  file.discard(0, 8192);
  std::string bytes(4, '\0');
  file.read_at(8192, bytes);
  EXPECT_EQ(bytes, "kept");
  EXPECT_THAT(scratch.names(), IsEmpty());
}

TEST(TempFile, NamesAFullDisk) {
  struct FullDisk : ReplacedSystem {
    ssize_t pwrite(int /*descriptor*/, const void* /*data*/, std::size_t /*size*/,
                   off_t /*offset*/) override {
      errno = ENOSPC;
      return -1;
    }
  } system;
  const Scratch scratch;
  const Error error = error_of([&] { TempFile(scratch.path()).write_at(0, "x"); });
  EXPECT_EQ(error.system_code(), ENOSPC);
  EXPECT_THAT(error.what(), AllOf(HasSubstr("disk is full"), HasSubstr("--temp-dir")));
}

}  // namespace
}  // namespace rowsort::io

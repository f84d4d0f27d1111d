#include "base/text.h"

#include <gtest/gtest.h>

namespace rowsort {
namespace {

TEST(Text, EscapesWhatWouldDisturbATerminal) {
  EXPECT_EQ(printable("a\tb\r\n\x1b[2J\x7f"), "a\\tb\\r\\n\\x1b[2J\\x7f");
  EXPECT_EQ(printable("caf\xC3\xA9 \xE9 \xC2\x9B"), "caf\xC3\xA9 \\xe9 \\u009b");
}

TEST(Text, CutsLongCellsBetweenCharacters) {
  std::string cell;
  for (int i = 0; i < 100; ++i) cell += "\xC3\xA9";
  EXPECT_EQ(in_quotes(cell), '"' + cell.substr(0, 120) + "...\"");
  EXPECT_EQ(in_quotes(""), "\"\"");
}

TEST(Text, WritesCountsAndSizes) {
  EXPECT_EQ(counted(1, "row"), "1 row");
  EXPECT_EQ(counted(1234567, "row"), "1,234,567 rows");
  EXPECT_EQ(byte_size(1023), "1,023 bytes");
  EXPECT_EQ(byte_size(4 << 20), "4 MiB");
  EXPECT_EQ(byte_size(3ULL << 29), "1.5 GiB");
}

}  // namespace
}  // namespace rowsort

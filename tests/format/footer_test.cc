#include <gtest/gtest.h>

#include "format/text/footer.h"
#include "format/text/window.h"
#include "support/random.h"
#include "support/text_input.h"

namespace rowsort::format {
namespace {

std::string footer_of(const std::string& text, std::optional<std::uint64_t> rows = {}) {
  const auto input = testing::text_input(text);
  return text.substr(find_footer({input.get(), 0, text.size()}, {{}, 2, rows, kMiB}).begin);
}

TEST(Footer, IsBlankRowsAndATotalWithItsNotes) {
  EXPECT_EQ(footer_of("a,1\n,\n\n\"\",\"\"\n"), ",\n\n\"\",\"\"\n");
  EXPECT_EQ(footer_of("a,1\n\n,Grand Total\n\nnote,\n"), "\n,Grand Total\n\nnote,\n");
  EXPECT_EQ(footer_of("Sum,1\n1\n2\n3\n4\n5"), "Sum,1\n1\n2\n3\n4\n5");
  EXPECT_EQ(footer_of("Sum,1\n1\n2\n3\n4\n5\n6"), "Sum,1\n1\n2\n3\n4\n5\n6");
  EXPECT_EQ(footer_of("Total,1\na,2\n"), "");
  EXPECT_EQ(footer_of("a,\"b\nTotal,2\"\n"), "");
  EXPECT_EQ(footer_of("a,1\nb,\"2\n3\"\n", 1), "b,\"2\n3\"\n");
  EXPECT_EQ(footer_of("a,1\n", 5), "a,1\n");
}

TEST(Footer, MayHaveVeryManyBlankRows) {
  for (const std::string blank : {",\n", "\r\n", ",,,\r\n"}) {
    std::string footer = "Total,3\n";
    for (int row = 0; row < 100'000; ++row) footer += blank;
    const std::string text = "a,1\nb,2\n" + footer;
    const auto input = testing::text_input(text);
    const Footer found = find_footer({input.get(), 0, text.size()}, {{}, 2, {}, kMiB});
    EXPECT_EQ(found.begin, text.size() - footer.size());
    EXPECT_EQ(found.rows, 100'001);
  }
}

std::string sales(int rows, std::string_view first, std::string_view last) {
  std::string text(first);
  for (int row = 0; row < rows; ++row) text += "north,10\n";
  return text.append(last);
}

TEST(Footer, IsASumOfALongTableUnderAnyLabel) {
  EXPECT_EQ(footer_of(sales(100'000, "", "all,1000000\n")), "all,1000000\n");
  EXPECT_EQ(footer_of(sales(100'000, "", "all,1000001\n")), "");
  EXPECT_EQ(footer_of(sales(100'000, "refund,-995000\n", "all,5000\n")), "all,5000\n");
}

TEST(Footer, MayHaveItsSumInALaterColumn) {
  EXPECT_EQ(footer_of("a,1,5\nb,2,6\nall,900,11\n"), "all,900,11\n");
}

TEST(Footer, ReadsItsSumsAsNumbersAreRead) {
  EXPECT_EQ(footer_of("a,\"1,000.5\"\nb,2\nall,1002.5\n"), "all,1002.5\n");
  EXPECT_EQ(footer_of("a,1\xA0"
                      "000\nb,\xA3"
                      "2\nall,1002\n"),
            "all,1002\n");
  EXPECT_EQ(footer_of("a,1.5\nb,2.5\nall,40\n"), "");
  EXPECT_EQ(footer_of("a,1.1.1\nb,1.1.2\nall,2.2.3\n"), "");
}

TEST(Footer, ALargeLastNumberDoesNotHaveTheWholeTableSummed) {
  const std::string text = sales(1'000'000, "", "south,5000\n");
  std::size_t bytes_read = 0;
  const auto input =
      io::make_input("t.csv", text.size(), {}, [&](std::uint64_t offset, std::span<char> into) {
        bytes_read += text.copy(into.data(), into.size(), offset);
      });
  EXPECT_EQ(find_footer({input.get(), 0, text.size()}, {{}, 2, {}, kMiB}).begin, text.size());
  EXPECT_LT(bytes_read, text.size() / 4);
}

// Only the end of a long input is read, from a line that may lie inside quotes.
TEST(Footer, DoesNotDependOnWhereItsSearchStarts) {
  for (int seed = 0; seed < 300; ++seed) {
    testing::Random random(seed);
    std::string body;
    for (std::size_t rows = random.below(200); rows > 0; --rows) {
      body += random.pick({"a,1\n", "5\" nail,2\r\n", "b,\"\nTotal,3\n\n\"\n", "\n", "note,\n"});
      if (random.one_in(50)) body += "c,\"" + random.text("\n\n,x", 3000) + "\"\n";
    }
    body += "last,1\n";
    std::string footer = random.pick({"", "Total,1\n", "\nTotal,\"1\n2\"\n\"a\nb\",\n"});
    footer += std::string(random.pick({0, 1, 5000}), '\n');
    ASSERT_EQ(footer_of(body + footer), footer) << "seed " << seed;
    ASSERT_EQ(footer_of(body, 1), "last,1\n") << "seed " << seed;
  }
}

}  // namespace
}  // namespace rowsort::format

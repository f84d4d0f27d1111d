#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

#include "detect/reading.h"
#include "format/text/dialect.h"
#include "support/random.h"

namespace rowsort::detection {
namespace {

using format::delimiter_name;
using format::Head;
using ::testing::HasSubstr;
using testing::head_of;

struct HeadCase {
  std::string text;
  std::vector<std::string> keys;
  std::string delimiter;
  std::uint64_t top_rows;
  std::vector<std::string> names;
};

TEST(Head, FindsTheDelimiterAndHeader) {
  const std::vector<HeadCase> cases = {
      {"a;b\n1,5;2,5\n3,5;4,5\n", {"b"}, ";", 1, {"a", "b"}},
      {"a,b;c\n1,2;3\n", {}, ",", 1, {"a", "b;c"}},
      {"a,b;c\n1,2;3\n", {"c"}, ";", 1, {"a,b", "c"}},
      {"name\nLee, Ann\nRoe, Bo\n", {"name"}, "none", 1, {"name"}},
      {"full name\nAnn Lee\nBo Roe\n", {"full name"}, "none", 1, {"full name"}},
      {"size name\n1,200 a\n3,400 b\n", {"size"}, "space", 1, {"size", "name"}},
      {"  PID CMD\n 1 init -x\n22 sh\n", {"PID"}, "space", 1, {"PID", "CMD"}},
      {"sep=|\na|b,c\n1|2,3\n", {}, "|", 2, {"a", "b,c"}},
      {"# a,b\n\nSales,\na,b\n1,2\n3,4\n", {}, ",", 4, {"a", "b"}},
      {"b,\na,b\n1,2\n", {"b"}, ",", 2, {"a", "b"}},
      {",b\n1,2\n", {"b"}, ",", 1, {"", "b"}},
      {"```\n|a|b|\n|-|-|\n|1|2|\n```\n", {"a"}, "|", 3, {"", "a", "b", ""}},
      {"a,b\n-,-\n1,2\n", {"a"}, ",", 1, {"a", "b"}},
      {"a,b\nr1,1,2\nr2,3,4\n", {"a"}, ",", 1, {"", "a", "b"}},
      {"a,b\n1,2,\n3,4,\n", {"a"}, ",", 1, {"a", "b"}},
      {"\"a\" \"b\"\n\"1\" 1 2\n", {"a"}, "space", 1, {"", "a", "b"}},
      {"\xEF\xBB\xBF\"a\"\tcaf\xE9\n1\t2\n", {"a"}, "tab", 1, {"a", "caf\xC3\xA9"}},
  };
  for (const HeadCase& expected : cases) {
    SCOPED_TRACE(expected.text);
    const Head head = head_of(expected.text, expected.keys);
    EXPECT_EQ(delimiter_name(head.dialect), expected.delimiter);
    EXPECT_EQ(head.top_rows, expected.top_rows);
    EXPECT_EQ(head.names, expected.names);
  }
}

TEST(Head, QuotesTabsOnlyWhileTheyAreWellFormed) {
  EXPECT_EQ(head_of("a\tb\n\"x\ty\"\t\"p\nq\"\n", {"a"}).dialect.quote, '"');
  EXPECT_EQ(head_of("a\tb\n\"x\" y\t1\n", {"a"}).dialect.quote, 0);
  EXPECT_EQ(head_of("a\tb\n\"x\t1\ny\"\t2\n", {"a"}).dialect.quote, 0);
  EXPECT_EQ(head_of("a\tb\n\"x\t1\n", {"a"}).dialect.quote, 0);
}

TEST(List, HasNoHeader) {
  for (const char* text :
       {"pear\napple\nfig\n", "Zoe Adams\nAnn Smith\nBob Young\n", "Smith, Al\nJones, Bo\n",
        "HOME\nPATH\nEDITOR\n", "SHELL=/bin/sh\nLANG=C\nEDITOR=vim -f\n", "\"open\nquote\n",
        "Total\nSum\napple\n", "May\nJune\nAda\nZoe\n", "Windows XP\nWindows 10\nWindows 7\n",
        "f(a,b)\ng(c,d)\n", "b=1 c=2\na=3 c=1\nd=1 e=1\n", "README\n2.txt\n1.txt\n",
        "name: Bob\ncount: 5\nage: 30\n", "      5 GET\n      3 404\n     12 200\n",
        "4.0K\tarchive\n12M\t2023\n8.0K\t2024\n", "int b;\nchar a;\nlong c;\n",
        "   2019 /a\n    404 /b\n   5000 /c\n", "\x1b[01;34mb\x1b[0m\n\x1b[01;34ma\x1b[0m\n"}) {
    SCOPED_TRACE(text);
    const Head head = head_of(text);
    EXPECT_TRUE(head.is_list);
    EXPECT_EQ(head.top_rows, 0);
    EXPECT_TRUE(head.doubts.empty());
  }
}

TEST(List, KeepsAValueWhole) {
  for (const char* text : {"1.5 GiB\n20 MiB\n", "5 Mar 2024\n9 Jan 2025\n",
                           "$1,200.00\n$3,400.00\n", "45 minutes\n2 hours\n"}) {
    EXPECT_EQ(head_of(text).columns, 1) << text;
  }
  EXPECT_EQ(head_of("1.5 GiB\n20 MiB\n", {"2"}).columns, 2);
}

TEST(Tabs, ThatOnlyPadAreBlanks) {
  const std::string padded = "echo\t\t7/tcp\nftp\t\t21/tcp\nftp-data\t20/tcp\nssh\t\t22/tcp\n";
  EXPECT_EQ(delimiter_name(head_of(padded, {"2"}).dialect), "space");
  std::string with_an_empty_cell = "a\tb c\t1\nd\t\t2\n";
  for (int row = 0; row < 30; ++row) with_an_empty_cell += "e\tf\t3\n";
  EXPECT_EQ(delimiter_name(head_of(with_an_empty_cell, {"2"}).dialect), "tab");
}

TEST(Header, NeedsOneOfItsSigns) {
  struct Case {
    std::string text;
    std::string evidence;
    std::vector<std::string> keys{};
    std::string file = "standard input";
  };
  const std::vector<Case> cases = {
      {"name\npear\nfig\n", "a key names", {"name"}},
      {"price\n12\n7\n", "alone misfits"},
      {"b,a\n2,1\n1,2\n", "alone misfits"},
      {"team,0,1,2,3\nBulls,5,9,2,1\nNets,7,7,3,0\n", "the first row"},
      {"r,0-1,1-2,6+\nN,0.5,1.6,0.1\nNE,0.6,1.8,0.2\n", "the first row"},
      {"name,town\nBo,Ely\nAl,Wick\n", "the first row"},
      {"name\npear\nfig\n", ".csv", {}, "t.CSV.gz"},
      {"name\n----\npear\nfig\n", "underlined"},
      {"NAME   STATUS\nweb    up\napi    down\n", "capitals"},
  };
  for (const auto& [text, evidence, keys, file] : cases) {
    SCOPED_TRACE(text);
    const Head head = head_of(text, keys, file);
    EXPECT_TRUE(head.header.has_value());
    EXPECT_THAT(head.evidence, HasSubstr(evidence));
  }
}

TEST(Header, IsNoRowThatIsLikeTheOthers) {
  EXPECT_FALSE(head_of("pear,40\nfig,100\n", {}, "t.csv").header);
  EXPECT_FALSE(head_of("1.2g\ta\n48K\tb\n310M\tc\n").header);
  for (const char* text :
       {"Zed,\nBo,4\nAl,30\n", "Zed,N/A\nBo,4\nAl,30\n", "Zed,Rome,\nBo,Oslo,4\nAl,Bern,30\n",
        "c.py:2:x=a,b\nb.py:1:import re,io\na.py:3:import os,sys\n", "#red,5\nb,2\na,3\n"}) {
    EXPECT_EQ(head_of(text).top_rows, 0) << text;
  }
  EXPECT_FALSE(head_of("12\n7\n", {}, "t.csv").header);
  EXPECT_FALSE(head_of("Bo,bo@example.com\nAl,al@example.com\n").header);
}

TEST(Table, WithNoHeaderKeepsItsCommentsOnTop) {
  std::string text = "# Zones\n# by code\n";
  for (int row = 0; row < 20; ++row) text += "AD\tEurope/Andorra\nAQ\tAntarctica/Casey\tCasey\n";
  const Head head = head_of(text + "# a later note\nZW\tAfrica/Harare\n");
  EXPECT_EQ(head.dialect.delimiter, '\t');
  EXPECT_EQ(head.top_rows, 2);
}

TEST(Header, MayFollowLabelledFacts) {
  const Head head =
      head_of("Account:,12\nOwner:,Al,,\nday,what,in,out\n1,a,2,3\n2,b,4,5\n3,c,1,1\n");
  EXPECT_EQ(head.top_rows, 3);
}

TEST(Evidence, NamesTheRunnerUpAndWhatItLacks) {
  EXPECT_THAT(head_of("a,b;c\n1,2;3\n", {"c"}).runner_up, HasSubstr("lacks the keys"));
  EXPECT_THAT(head_of("1.5 GiB\n20 MiB\n").runner_up, HasSubstr("would cut a value"));
}

TEST(Evidence, ThatIsEqualBringsAWarning) {
  const Head head = head_of("a,b;c\nd,e;f\ng,h;i\n");
  ASSERT_EQ(head.doubts.size(), 1);
  EXPECT_THAT(head.doubts[0].text, HasSubstr("-d ';'"));
}

TEST(Evidence, OfASignatureOutweighsAFileName) {
  EXPECT_EQ(head_of("{\"a\":1,\"b\":2}\n{\"a\":3,\"b\":4}\n", {}, "t.csv").format, "jsonl");
}

std::string random_name(testing::Random& random) {
  return random.text("BCDFG", 1) + random.text("aeiouxz", random.between(3, 9));
}

TEST(Head, IsTheSameHoweverATableIsSaved) {
  for (int seed = 0; seed < 200; ++seed) {
    testing::Random random(seed);
    const std::string delimiter = random.pick({",", ";", "\t", "|"});
    const std::string end = random.pick({"\n", "\r\n", "\r"});
    const std::string quote = random.pick({"", "\""});
    const bool has_title = random.one_in(3);
    const bool has_header = has_title || random.one_in(2);
    const auto row = [&](const std::array<std::string, 3>& cells) {
      return fmt::format("{0}{1}{0}{4}{2}{4}{0}{3}{0}{5}", quote, cells[0], cells[1], cells[2],
                         delimiter, end);
    };
    std::string text = random.pick({"", "\xEF\xBB\xBF"});
    if (has_title) text += "Sales by person" + end;
    if (has_header) text += row({"name", "count", "town"});
    for (std::size_t rows = random.between(3, 60); rows > 0; --rows) {
      text += row({random_name(random) + " " + random_name(random),
                   std::to_string(random.below(1500)), random_name(random)});
    }
    SCOPED_TRACE(text);
    const Head head = head_of(text);
    ASSERT_EQ(head.dialect.delimiter, delimiter[0]);
    ASSERT_EQ(head.header.has_value(), has_header);
    ASSERT_EQ(head.top_rows, int{has_title} + int{has_header});
  }
}

TEST(List, OfAnyNamesHasNoHeader) {
  for (int seed = 0; seed < 200; ++seed) {
    testing::Random random(seed);
    const std::string joint = random.pick({" ", ", ", "=", "/", ": "});
    const std::size_t most_words = random.between(1, 4);
    std::string text;
    for (std::size_t rows = random.between(1, 40); rows > 0; --rows) {
      text += random_name(random);
      for (auto more = random.below(most_words); more > 0; --more)
        text += joint + random_name(random);
      text += '\n';
    }
    const Head head = head_of(text);
    ASSERT_TRUE(head.is_list && head.top_rows == 0) << text;
  }
}

}  // namespace
}  // namespace rowsort::detection

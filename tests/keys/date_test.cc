#include <array>
#include <ctime>
#include <utility>

#include "keys/support.h"

namespace rowsort::keys::test {
namespace {

TEST(Date, Spellings) {
  expect_rising(
      "date",
      {{"0000-01-01T00:00:00+01:00"},
       {"0000-01-01"},
       {"1/1/69", "1969-01-01"},
       {"31-Dec-99", "31DEC1999"},
       {"2016-12-31T23:59:59.999Z"},
       {"2016-12-31T23:59:60Z"},
       {"2017-01-01", "2016-12-31T24:00:00", "2016-W52-7"},
       {"2024-02-29", "29/2/2024"},
       {"2024-03", "Mar 2024", "March 2024", "2024-03-01", "2024-02-29T23:00:00-01:00"},
       {"2024-03-05", "2024/03/05", "2024/3/5", "20240305", "2024-W10-2", "5/3/2024", "5-3-24",
        "5.3.2024", "05.03.24", "5 Mar 2024", "05-Mar-24", "5th March, 2024", "March 5, 2024",
        "Mar. 5th 2024", "Tuesday, March 5, 2024", "2024-03-05Z", "5/3/2024 12:00 AM"},
       {"2024-03-05T08:30:00Z", "2024-03-05 08:30", "2024-03-05t10:30:00+02:00", "20240305T083000Z",
        "2024-03-05 08:30:00.000", "2024-03-05 08:30:00+00", "2024-03-05 08:30:00 +0000 UTC",
        "Tue, 05 Mar 2024 10:30:00 +0200", "Tue, 5 Mar 2024 03:30:00 EST",
        "5 Mar 2024 09:30 +0100 (CET)", "05/Mar/2024:03:30:00 -0500",
        "[05/Mar/2024:08:30:00 +0000]", "Tue Mar  5 08:30:00 UTC 2024",
        "March 5, 2024 at 8:30\u202FAM", "5/3/2024, 2:00 pm GMT+5:30"},
       {"2024-03-05T08:30:00.000000001Z", "2024-03-05T08:30:00.0000000019Z"},
       {"2024-03-05T08:30:00.001Z"},
       {"2024-03-05T08:30:00.5Z", "2024-03-05 08:30:00,500"},
       {"5 Mar 2024 12:10 PM"},
       {"5 Mar 2024 1 PM"},
       {"5 Sept 2024"},
       {"1/1/68", "2068-01-01"},
       {"9999-12-31T23:59:59-23:59"}});
}

TEST(Date, Misfits) {
  expect_misfits("date", "2024-03-05",
                 {"2024",
                  "2023-02-29",
                  "2024-04-31",
                  "2024-13-01",
                  "2024-00-10",
                  "2024-03-00",
                  "13/13/2024",
                  "5/3-2024",
                  "1.2.10",
                  "5/3/024",
                  "Mar 5",
                  "Mar-245",
                  "Q5 2024",
                  "2023-366",
                  "5 Mar 10:15:20",
                  "Marc 5, 2024",
                  "2024-03-05T",
                  "2024-03-05T25:00:00",
                  "2024-03-05T10:60:00",
                  "2024-03-05T10:00:00+24:00",
                  "2024-03-05 13:00 PM",
                  "2024-03-05-01",
                  "2024-03-051",
                  "2024-03-05 10:00 INFO",
                  "2024-03-05 10:00 +0100 PM",
                  "2023-W53",
                  "2024-03-05,",
                  "[]"});
}

// A time that is skipped has the former offset, and one that comes twice has the latter.
TEST(Date, AZoneNameFollowsItsClocks) {
  expect_rising("date", {{"1950-07-01 11:00Z", "1950-07-01 12:00 Europe/Berlin"},
                         {"2024-03-31 00:59Z", "2024-03-31 01:59 Europe/Berlin"},
                         {"2024-03-31 01:00Z", "2024-03-31 03:00 Europe/Berlin"},
                         {"2024-03-31 01:30Z", "2024-03-31 02:30 Europe/Berlin"},
                         {"2024-10-26 23:59Z", "2024-10-27 01:59 Europe/Berlin"},
                         {"2024-10-27 01:30Z", "2024-10-27 02:30 Europe/Berlin"},
                         {"2030-01-01 03:00Z", "2030-01-01 12:00 Asia/Tokyo"},
                         {"2150-07-01 10:00Z", "2150-07-01 12:00 Europe/Berlin"}});
}

TEST(Date, AnOffsetBeatsANameAndAnEpochBeatsBoth) {
  expect_rising("date",
                {{"2024-01-05 09:00Z", "2024-01-05 10:00 CET", "2024-01-05 10:00 Europe/Berlin",
                  "2024-01-05 17:00 +0800 CST", "2024-01-05 17:00 CST +0800"},
                 {"2024-07-05 08:00Z", "2024-07-05 10:00 CEST", "2024-07-05 10:00 Europe/Berlin"}});
  expect_rising("date(%s %z)", {{"1000 +0100", "1000 -0800"}, {"1001 +0200"}});
}

TEST(Date, YearFirst) {
  expect_rising("date(ymd)",
                {{"99/12/31", "1999-12-31"}, {"22/1/5", "22-Jan-05", "220105"}, {"22.12.30"}});
}

TEST(Date, TheFewerOfThoseWithAndWithoutYearsAreMisfits) {
  EXPECT_EQ(TestColumn({"Jan 5", "Feb 6", "Mar 7 2021"}, "").report().misfits, 1);
  EXPECT_EQ(TestColumn({"Jan 5", "Feb 6 2021", "Mar 7 2021"}, "").report().misfits, 1);
}

TEST(Date, Formats) {
  expect_rising("date(%b %d, %Y)", {{"Dec 31, 2023"}, {"jan 2, 2024", "January 02, 2024"}});
  expect_rising("date(%y%m%d-%H%M%S)", {{"991231-235959"}, {"000101-000000"}});
  expect_rising("date(%d/%m)", {{"31/1"}, {"29/02"}, {"1/3"}});
  expect_rising("date(%a %-d.%m.%Y %I%p)",
                {{"Mon 1.1.2024 12am"}, {"Mon 1.1.2024 11AM"}, {"Mon 1.1.2024 12PM"}});
  expect_rising("date(%F %T.%f%z)", {{"2024-01-01 01:00:00.5+01:00", "2024-01-01 00:00:00.50Z"},
                                     {"2024-01-01 00:00:00.51Z"}});
  expect_rising("date(%Y-%j)", {{"2023-365"}, {"2024-1"}, {"2024-366"}});
  expect_rising("date(%s)", {{"99"}, {"86400"}, {"1700000000"}});
  expect_misfits("date(%Y-%j)", "2024-100", {"2023-366", "2023-000", "2024-100 x"});
  expect_misfits("date(%D %R)", "12/31/99 23:59", {"31/12/99 23:59", "12/31/99 23:60"});
}

// The C library's calendar is the oracle.
Spelt<std::pair<std::time_t, std::size_t>> draw_instant(std::time_t around) {
  const bool has_time = !one_in(3);
  const std::time_t day = around + static_cast<std::time_t>(below(one_in(2) ? 3 : 800)) * 86'400;
  const auto instant = day + static_cast<std::time_t>(has_time ? below(86'400) : 0);
  const std::string fraction = has_time && one_in(2) ? some_digits(1, 9) : "";
  const int quarters = has_time && one_in(2) ? static_cast<int>(below(100)) - 50 : 0;
  const std::time_t local = instant + std::time_t{quarters} * 900;
  std::tm fields{};
  gmtime_r(&local, &fields);
  std::string format = one_of({"%Y-%m-%d", "%m/%d/%Y", "%-m/%-d/%Y", "%d %b %Y", "%B %-d, %Y"});
  if (has_time) {
    const bool twelve_hour = one_in(4);
    format += fmt::format("{}:%M:%S{}{}{}", twelve_hour ? " %I" : one_of({"T%H", " %H"}),
                          fraction.empty() ? "" : ".", fraction, twelve_hour ? " %p" : "");
    format += quarters == 0 ? one_of({"", "Z"})
                            : fmt::format("{}{:02}:{:02}", quarters < 0 ? '-' : '+',
                                          std::abs(quarters) / 4, std::abs(quarters) % 4 * 15);
    if (twelve_hour && format.ends_with('Z')) format.pop_back();
  }
  std::array<char, 80> text{};
  return {{text.data(), std::strftime(text.data(), text.size(), format.c_str(), &fields)},
          {instant, std::stoul(fmt::format("{:0<9}", fraction))}};
}

TEST(Date, BytesOrderAsInstants) {
  for (const std::time_t day : {-25'570, 11'014, 19'780}) {  // near 1900, 2000 and 2024
    expect_bytes_order_as_values("date(mdy)", [&] { return draw_instant(day * 86'400); });
  }
}

TEST(Date, FastPathsMatchThePlainOneOnNearMisses) {
  for_all([] {
    Strings cells(40);
    for (std::string& cell : cells) {
      cell = one_of({"2024-03-05", "2023-02-28T23:59:59", "2024-12-31 00:00:00.120+01:30",
                     "1999-10-30T12:00:00Z", "5/3/2024", "12/31/1999", "30/4/2024", "11:59:59",
                     "23:05"});
      for (std::size_t edits = below(3); edits > 0; --edits) {
        cell.replace(below(cell.size() + 1), below(2),
                     one_of({"", "0", "2", "6", "9", "/", "-", ":", "."}));
      }
    }
    const TestColumn column(cells, "", {}, one_of({"1", "/2024", "0-01T10:00:00", "Z"}));
    column.check_guess({.type = "date", .day_first = true}, 1 + below(20));
    column.check_guess({.type = "date", .day_first = false}, 1 + below(20));
    column.check_guess({.type = "time"}, 1 + below(20));
  });
}

TEST(DayOrder, IsTheOneUnderWhichMoreCellsAreDates) {
  EXPECT_TRUE(TestColumn({"1/2/2024", "13/1/2024"}, "").resolved().day_first);
  EXPECT_FALSE(TestColumn({"1/2/2024", "1/13/2024"}, ":date").resolved().day_first);
  EXPECT_TRUE(TestColumn({"1/2/2024", "1/13/2024"}, ":date(DMY)").resolved().day_first);
  const KeyReport report = TestColumn({"1/13/2024", "1/14/2024", "15/1/2024"}, "").report();
  EXPECT_EQ(report.detail, "month first");
  EXPECT_EQ(report.misfits, 1);
}

TEST(DayOrder, ATieIsAnErrorOnlyIfItMatters) {
  EXPECT_EQ(TestColumn({"3.11.2024", "10.2.2024"}, "").messages(), Strings{});
  EXPECT_EQ(TestColumn({"1/2/2024", "1/3/2024", "1/1/2025"}, "").messages(), Strings{});
  EXPECT_EQ(TestColumn({"3/11/2024", "10/2/2024"}, ":date(mdy)").messages(), Strings{});
  EXPECT_EQ(TestColumn({"1/1/2024", "3/11/2024", "10/2/2024"}, "").messages(),
            Strings{"error: t:2: \"c\" has dates such as \"3/11/2024\" that may be day first or "
                    "month first, and the order depends on which. Use 'c:date(dmy)' for day first, "
                    "or 'c:date(mdy)' for month first."});
  EXPECT_TRUE(
      TestColumn({"13/1/2024", "1/13/2024"}, "").messages().at(0).starts_with("error: t:2"));
  EXPECT_TRUE(
      TestColumn({"5/3/2024", "2024-03-05"}, "").messages().at(0).starts_with("error: t:1"));
}

TEST(DayOrder, ATieIsRefusedExactlyWhenTheReadingsDisagree) {
  for_all([] {
    Strings cells(2 + below(3));
    for (std::string& cell : cells) {
      cell = fmt::format(fmt::runtime(one_in(4) ? "202{2}-{1}-{0}" : "{0}/{1}/202{2}"),
                         1 + below(12), 1 + below(12), below(2));
    }
    const Strings dmy = TestColumn(cells, ":date(dmy)").keys();
    const Strings mdy = TestColumn(cells, ":date(mdy)").keys();
    bool disagree = false;
    for (std::size_t a = 0; a < cells.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        disagree = disagree || (dmy[a] <=> dmy[b]) != (mdy[a] <=> mdy[b]);
      }
    }
    const TestColumn column(cells, "");
    const ColumnStats profiled = column.profile(1);
    const ResolvedType resolved = column.resolved();
    require(column.messages(resolved, column.encode(resolved).stats, &profiled).empty() != disagree,
            "wrong verdict");
  });
}

TEST(Date, WarnsOfYearsThatMayBeLastCentury) {
  EXPECT_EQ(TestColumn({"1 Jan 49", "1 Jan 69"}, "").messages(), Strings{});
  for (const char* cell : {"1 Jan 50", "13/1/68"}) {
    EXPECT_TRUE(TestColumn({"1 Jan 49", cell}, "")
                    .messages()
                    .at(0)
                    .starts_with("t:2: \"c\" has two-digit years"));
  }
}

}  // namespace
}  // namespace rowsort::keys::test

// Stamps at the start of a line. tests/keys has the dates that fill a cell.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "support/random.h"
#include "values/date.h"

namespace rowsort::values {
namespace {

// The fields, the offset in minutes, the zone's name, and what is left of the line.
std::string read_start(std::string_view line) {
  Cursor at(line);
  Stamp stamp;
  if (!take_stamp(at, stamp)) return "none";
  return fmt::format("{}-{}-{} {}:{} {}{}|{}", stamp.has_year ? stamp.year : 0, stamp.month,
                     stamp.day, stamp.clock.hour, stamp.clock.minute, stamp.zone.offset / 60,
                     stamp.zone.name, at.rest());
}

TEST(StampInLine, HasTheDaysThatACellHas) {
  for (const char* day :
       {"2024-09-05", "2024:09:05", "Sept 5, 2024", "05SEP2024", "Sep. 5th 2024", "2024年9月5日",
        "2024-249", "2024-W36-4", "5. 9. 2024", "5.9.24", "Sep- 5-2024"}) {
    EXPECT_EQ(read_start(fmt::format("{} 08:30:00 up", day)), "2024-9-5 8:30 0| up") << day;
  }
  EXPECT_EQ(read_start("5 Mar 99 08:30:00"), "1999-3-5 8:30 0|");
}

TEST(StampInLine, HasTheTimesAndZonesThatACellHas) {
  EXPECT_EQ(read_start("2024-03-05 8:30:00 p.m. up"), "2024-3-5 20:30 0| up");
  EXPECT_EQ(read_start("2024-03-05 8:30:00\u202FPM up"), "2024-3-5 20:30 0| up");
  EXPECT_EQ(read_start("2024-03-05 08:30:00 GMT+2 up"), "2024-3-5 8:30 120| up");
  EXPECT_EQ(read_start("2024-03-05 08:30:00 MESZ up"), "2024-3-5 8:30 0MESZ| up");
  EXPECT_EQ(read_start("2024-03-05 08:30:00 US/Pacific up"), "2024-3-5 8:30 0US/Pacific| up");
  EXPECT_EQ(read_start("2024-03-05 08:30:00 Input/Output"), "2024-3-5 8:30 0| Input/Output");
  EXPECT_EQ(read_start("2024-03-05 08:30:00+01: up"), "2024-3-5 8:30 60|: up");
  EXPECT_EQ(read_start("Mar  5 08:30:00 WEST 2024 up"), "2024-3-5 8:30 0WEST| up");
}

TEST(StampInLine, HasEveryZoneThatStartsNoMessage) {
  for (unsigned code = 0; code < 26 * 26 * 26 * 27; ++code) {
    std::string name;
    for (unsigned rest = code; name.size() < 3; rest /= 26)
      name += static_cast<char>('A' + rest % 26);
    if (const unsigned last = code / (26 * 26 * 26)) name += static_cast<char>('A' + last - 1);
    if (surely_names_zone(name)) {
      ASSERT_TRUE(read_start("Mar 5 08:30:00 " + name).ends_with('|')) << name;
    }
  }
}

TEST(StampInLine, LeavesWhatMayStartAMessage) {
  for (const char* rest : {" WEST gate", " CAT", " -12 degrees", " +1234", ",5", ",120.5", " AMQP",
                           " ERROR 1234", " INFO 2024", " Europe/west"}) {
    EXPECT_EQ(read_start(fmt::format("Mar  5 08:30:00{}", rest)),
              fmt::format("0-3-5 8:30 0|{}", rest));
  }
}

TEST(StampInLine, NeedsADayAndATime) {
  for (const char* line : {"2024-03-05", "2024-03-05 up", "Mar 2024 08:30:00", "Mar 5 08:30",
                           "out 5 08:30:00", "1,Mar 15 08:30:00", "May,12,08:30:00", "Q1 2024"}) {
    EXPECT_EQ(read_start(line), "none") << line;
  }
}

std::string key_of(const Stamp& stamp) {
  Bytes key;
  stamp.append_to(key, /*day_first=*/true);
  return std::string(key.view());
}

TEST(StampInLine, IsTheInstantThatItIsAsACell) {
  testing::Random random(1);
  for (int i = 0; i < 5000; ++i) {
    std::string text =
        random.pick({"2024-12-31", "2024/1/1", "29 Feb 2024", "Mar 5, 24", "5.3.2024"});
    text += random.pick({" ", "T", ", ", " - "});
    text +=
        fmt::format("{:02}:{:02}:{:02}", random.between(1, 12), random.below(60), random.below(61));
    text += random.pick({"", ".5", ",123", ":123", ".123456789"});
    text += random.pick({"", "", " PM", " am"});
    text += random.pick({"", " +0100", " -07:00", " UTC", " GMT-11"});
    Stamp cell;
    Stamp in_line;
    const std::string line = text + " INFO up";
    Cursor at(line);
    ASSERT_TRUE(parse_date(text, cell) && take_stamp(at, in_line)) << text;
    ASSERT_EQ(at.rest(), " INFO up");
    ASSERT_EQ(key_of(in_line), key_of(cell)) << text;
    in_line.move_to_utc();
    ASSERT_EQ(key_of(in_line), key_of(cell)) << text;
  }
}

}  // namespace
}  // namespace rowsort::values

// time, size and duration.

#include "keys/support.h"

namespace rowsort::keys::test {
namespace {

TEST(Time, Spellings) {
  expect_rising("time", {{"0:00", "12:00 AM", "12 am"},
                         {"0:30", "12:30 a.m."},
                         {"5:34", "05:34", "05:34:00"},
                         {"05:34:10.000000001"},
                         {"05:34:10.5"},
                         {"5:34:30", "5:34.5"},
                         {"12:00 PM"},
                         {"9:05 PM", "21:05", "9:05pm"},
                         {"25:10"},
                         {"100:00:00"},
                         {"123456789:00"}});
  expect_misfits("time", "5:34",
                 {"5", "5:3", "5:60", "05:34:61", "13:00 PM", "5:34 x", "5:34:", ":34"});
}

TEST(Time, BytesOrderAsValues) {
  expect_bytes_order_as_values("time", [] {
    const std::size_t seconds = below(one_in(2) ? 200 : 999'999) * (one_in(2) ? 60 : 1);
    const std::size_t micros = one_in(2) ? 0 : below(1000) * (one_in(2) ? 1000 : 1);
    std::string cell = fmt::format("{:0{}}:{:02}", seconds / 3600, 1 + below(2), seconds / 60 % 60);
    if (seconds % 60 + micros != 0 || one_in(2)) cell += fmt::format(":{:02}", seconds % 60);
    if (micros != 0) cell += fmt::format(".{:06}", micros);
    return Spelt<std::size_t>{cell, seconds * 1'000'000 + micros};
  });
}

TEST(Size, Spellings) {
  expect_rising("size", {{"-1K"},
                         {"0", "0 B", "0.0G"},
                         {"512", "512 B", "512 bytes", "0.5K"},
                         {"1 kB", "1KB", "1,000"},
                         {"1K", "1k", "1 KiB", "1Ki", "1024", "1.0K"},
                         {"1 MB", "1mb"},
                         {"1016K"},
                         {"1M"},
                         {"1.5 GiB", "1536M"},
                         {"1T"},
                         {"1P"},
                         {"1 EB"},
                         {"1E", "1152921504606846976"},
                         {"1152921504606846977"},
                         {"1.000000000000000001E"},
                         {"99999999999999999999E"}});
  expect_misfits("size", "1K", {"K", "5m", "5 g", "5 kg", "1KiBs", "1 K B"});
  const Strings keys = TestColumn({"1,5K", "1536"}, ":size", {.decimal = ','}).keys();
  EXPECT_EQ(keys[0], keys[1]);
}

TEST(Size, BytesOrderAsValues) {
  expect_bytes_order_as_values("size", [] {
    const std::vector<Spelt<std::size_t>> units = {{"", 1},
                                                   {" B", 1},
                                                   {" kB", 1000},
                                                   {"K", 1 << 10},
                                                   {" MB", 1'000'000},
                                                   {" MiB", 1 << 20},
                                                   {"G", 1 << 30},
                                                   {"TB", 1'000'000'000'000}};
    const auto& [unit, bytes] = units[below(units.size())];
    const std::size_t hundredths = std::stoul(some_digits(1, 7));
    return Spelt<std::size_t>{fmt::format("{}.{:02}{}", hundredths / 100, hundredths % 100, unit),
                              hundredths * bytes};
  });
}

TEST(Duration, Spellings) {
  expect_rising("duration", {{"-1h30m", "-PT90M", "-1:30:00", "-1 day, 22:30:00"},
                             {"0s", "PT0S", "-0ms"},
                             {"0.5ns"},
                             {"1us", "1µs", "1μs", "1000ns"},
                             {"15ms", "0.015s"},
                             {"90s", "1m30s", "1.5 min", "90 Seconds"},
                             {"1h30m", "PT1H30M", "PT1,5H", "PT1,500H", "1h 30m", "1.5h",
                              "1 hr 30 mins", "1.25h14.5m30s"},
                             {"2d", "P2D", "2 days", "P1DT24H"},
                             {"1w", "P1W", "7-00:00:00", "6 days, 24:00:00"},
                             {"1 month", "P1M", "30.4375d"},
                             {"1y", "12 months", "P1Y", "365d6h"},
                             {"99999999999999999999w"},
                             {"99999999999999999999w1ns"}});
  expect_misfits("duration", "1s",
                 {"5", "5M", "1m1h", "1h1h", "1h3", "P", "PT", "P1M1Y", "1:5", "1:60", "P1H",
                  "P1DT", "h", "1 fortnight"});
}

TEST(Duration, BytesOrderAsValues) {
  expect_bytes_order_as_values("duration", [] {
    const std::vector<Spelt<std::size_t>> units = {
        {"d", 86'400'000}, {"h", 3'600'000}, {"m", 60'000}, {"s", 1000}, {"ms", 1}};
    Spelt<std::size_t> sum{};
    for (const auto& [unit, millis] : units) {
      if (one_in(2) && (unit != "ms" || !sum.cell.empty())) continue;
      const std::size_t tenths = std::stoul(some_digits(1, 4));
      sum.cell += fmt::format("{}{}{}", tenths / 10,
                              tenths % 10 == 0 ? "" : fmt::format(".{}", tenths % 10), unit);
      sum.value += tenths * millis;
    }
    return sum;
  });
}

}  // namespace
}  // namespace rowsort::keys::test

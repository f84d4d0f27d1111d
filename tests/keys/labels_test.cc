// ip, version, month, weekday and order.
#include <arpa/inet.h>
#include <unicode/dtfmtsym.h>

#include <array>
#include <numeric>
#include <tuple>

#include "keys/support.h"
#include "values/calendar_names.h"

namespace rowsort::keys::test {
namespace {

TEST(Ip, Spellings) {
  expect_rising("ip", {{"0.0.0.0/0"},
                       {"9.255.255.255"},
                       {"10.0.0.0/8"},
                       {"10.0.0.0/24"},
                       {"10.0.0.0", "10.0.0.0/32", "010.000.000.000"},
                       {"255.255.255.255"},
                       {"::/0"},
                       {"::"},
                       {"::1", "0:0:0:0:0:0:0:1"},
                       {"::ffff:1.2.3.4", "::FFFF:102:304"},
                       {"2001:db8::/32"},
                       {"fe80::1"}});
  expect_misfits("ip", "::1",
                 {"1.2.3", "1.2.3.256", "1.2.3.4.5", "1.2.3.4/33", "1.2.3.4/", "::1/129",
                  "1.2.3.4:65536", "[::1", "::1%", "1.2.3.4::"});
}

// The C library's parser is the oracle.
TEST(Ip, AcceptsTheIpv6AddressesThatTheSystemDoes) {
  for_all([] {
    for (int i = 0; i < 20; ++i) {
      const std::string cell = run_of(8, {"1:", "ab:", "0:", "FFFF:", "1:2:3:", ":", "::"}) +
                               one_of({"1", "c0de", ":", "1.2.3.4", "12345"});
      std::array<unsigned char, 16> bytes{};
      const bool valid = inet_pton(AF_INET6, cell.c_str(), bytes.data()) == 1 || cell == "1.2.3.4";
      require((TestColumn({cell}, ":ip").encode({.type = "ip"}).stats.values == 1) == valid, cell);
    }
  });
}

TEST(Ip, BytesOrderAsAddresses) {
  expect_bytes_order_as_values("ip", [] {
    const bool v6 = one_in(2);
    std::vector<unsigned char> bytes(v6 ? 16 : 4);
    for (int i = 0; i < 3; ++i) bytes[below(bytes.size())] = static_cast<unsigned char>(below(256));
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(v6 ? AF_INET6 : AF_INET, bytes.data(), text.data(), text.size());
    const std::size_t prefix = below(33);
    return Spelt<std::tuple<bool, decltype(bytes), std::size_t>>{
        fmt::format("{}/{}", text.data(), prefix), {v6, bytes, prefix}};
  });
}

TEST(Version, Spellings) {
  expect_rising("version", {{"0", "0.0.0"},
                            {"0.0.1"},
                            {"1.0.0-1"},
                            {"1.0.0-a"},
                            {"1.0.0-a.2"},
                            {"1.0.0-a.10"},
                            {"1.0.0-a.b"},
                            {"1.0.0-a-1"},
                            {"1", "1.0.0", "V1.0"},
                            {"1.0.0+build.5", "1.0+build.5"},
                            {"1.0.0+build.10"},
                            {"1.0.0+deb11u2"},
                            {"1.0.0+deb11u10"},
                            {"1.0.0.1"},
                            {"v1.9"},
                            {"1.10.0-rc.1"},
                            {"1.10.0", "1.10"},
                            {"1.99999999999999999999"},
                            {"1.100000000000000000000"},
                            {"2"}});
  expect_misfits("version", "1.2.3",
                 {"v", "1.", "1..2", "1.x", "1.2-", "1.2-a..b", "1.2+", "1.2 apples"});
}

TEST(Version, BytesOrderAsValues) {
  using Identifier = std::tuple<bool, std::size_t, std::string>;
  using Value = std::tuple<std::array<std::size_t, 3>, bool, std::vector<Identifier>>;
  expect_bytes_order_as_values("version(semver)", [] {
    const std::array parts = {below(2), below(2) * 250, below(2) * 10'000};
    std::string cell = fmt::format("{}.{}.{}", parts[0], parts[1], parts[2]);
    std::vector<Identifier> prerelease;
    for (std::size_t count = below(3); count > 0; --count) {
      const std::string word = one_of({"0", "9", "10", "rc", "rc1", "RC", "1a"});
      const bool numeric = word.find_first_not_of("0123456789") == std::string::npos;
      cell += fmt::format("{}{}", prerelease.empty() ? '-' : '.', word);
      prerelease.emplace_back(!numeric, numeric ? std::stoul(word) : 0, word);
    }
    return Spelt<Value>{cell, {parts, prerelease.empty(), prerelease}};
  });
}

TEST(Version, Debian) {
  expect_rising("version(debian)", {{"1.0~~"},
                                    {"1.0~~a"},
                                    {"1.0~"},
                                    {"1.0", "0:1.0", "1.00-0"},
                                    {"1.0-1~bpo1"},
                                    {"1.0-1"},
                                    {"1.0-1a"},
                                    {"1.0-1+b1"},
                                    {"1.0-10"},
                                    {"1.0a"},
                                    {"1.0+dfsg"},
                                    {"1.0.0"},
                                    {"1.10"},
                                    {"1:0.1"}});
  expect_misfits("version(debian)", "1.0", {"v1.0", "1.0-", "1.0_1", "1:"});
}

TEST(Version, Pep440) {
  expect_rising("version", {{"1.0.dev9"},
                            {"1.0.dev10"},
                            {"1.0a1.dev1"},
                            {"1.0a1"},
                            {"1.0a1.post1"},
                            {"1.0a12"},
                            {"1.0b2"},
                            {"1.0rc1"},
                            {"1.0"},
                            {"1.0.post1.dev1"},
                            {"1.0.post1"},
                            {"1.0.1"}});
}

void expect_name_reads(std::string_view type, const char* language, icu::UnicodeString name,
                       unsigned number) {
  std::string text;
  name.findAndReplace(u".", u"").toUTF8String(text);
  if (text.size() < 2) return;
  const values::CalendarName found = type == "month"
                                         ? values::month_named(text.substr(0, text.find('-')))
                                         : values::weekday_named(text.substr(0, text.find('-')));
  const auto index =
      std::ranges::find(values::name_languages(), language) - values::name_languages().begin();
  EXPECT_EQ(found.number_in(static_cast<unsigned>(index)), number) << language << " " << text;
  const ColumnStats profiled = TestColumn({text}, "").profile();
  EXPECT_GT(std::accumulate(profiled.fits.begin(), profiled.fits.end(), std::uint64_t{0}), 0)
      << text;
}

// This also shows that the filter hides no name.
TEST(CalendarNames, AreThoseOfIcuInEveryLanguage) {
  using Symbols = icu::DateFormatSymbols;
  for (const char* language : values::name_languages()) {
    UErrorCode status = U_ZERO_ERROR;
    const Symbols symbols(icu::Locale(language), status);
    for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
      for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
        std::int32_t count = 0;
        const icu::UnicodeString* months = symbols.getMonths(count, context, width);
        const icu::UnicodeString* days = symbols.getWeekdays(count, context, width);
        for (unsigned i = 0; i < 12; ++i) expect_name_reads("month", language, months[i], i + 1);
        for (unsigned i = 1; i <= 7; ++i)
          expect_name_reads("weekday", language, days[i % 7 + 1], i);
      }
    }
  }
}

TEST(CalendarNames, AColumnHasOneLanguage) {
  const KeyReport report = TestColumn({"janvier", "avril", "mai", "Dezember"}, "").report();
  EXPECT_EQ(report.detail, "language fr");
  EXPECT_EQ(report.misfits, 1);
}

void expect_names_rise(std::string_view type, const Strings& names) {
  std::vector<Strings> groups;
  for (const std::string& name : names) {
    std::string lower = name;
    lower.front() = to_lower(lower.front());
    groups.push_back({name, name.substr(0, 3), lower});
    EXPECT_EQ(TestColumn(groups.back(), "").resolved().type, type) << name;
  }
  expect_rising(type, groups);
}

TEST(Month, EveryName) {
  expect_names_rise("month", {"January", "February", "March", "April", "May", "June", "July",
                              "August", "September", "October", "November", "December"});
  expect_misfits("month", "JAN", {"Ja", "Janu", "Januarys", "1", "Mon"});
}

TEST(Weekday, EveryName) {
  expect_names_rise("weekday",
                    {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});
  expect_misfits("weekday", "MON", {"MO", "Mond", "Jan"});
}

TEST(Chrom, NumbersThenLettersThenTheRest) {
  expect_rising("chrom", {{"1"},
                          {"chr1"},
                          {"Chr01"},
                          {"Chr1"},
                          {"chr2"},
                          {"22"},
                          {"chr99"},
                          {"100"},
                          {"chr1000"},
                          {"X"},
                          {"chrX"},
                          {"chry"},
                          {"M"},
                          {"MT"},
                          {"chrM"},
                          {"chrMT"},
                          {"chr1_KI270706v1_random"},
                          {"2L"},
                          {"chr2L"},
                          {"GL000009.2"},
                          {"chrUn"},
                          {"ctg01"},
                          {"ctg1"},
                          {"ctg2"},
                          {"ctg10"},
                          {"*"}});
  expect_rising("chrom(chrM,NC_000002.12,NC_000002.11)",
                {{"chrM"}, {"NC_000002.12"}, {"NC_000002.11"}, {"1"}, {"M"}, {"NC_000001.1"}});
}

TEST(Chrom, RememberedNamesGiveThePlainBytes) {
  for_all([] {
    Strings cells;
    for (int i = 0; i < 200; ++i) {
      cells.push_back(
          one_of({"", "chr", "scaffold_"}) +
          run_of(4, {"0", "1", "27", "X", "M", "_alt", "\u00E9", std::string(1, '\0')}));
    }
    const TestColumn column(cells, one_of({":chrom", ":chrom(scaffold_27,scaffold_1,1)-"}));
    column.check_guess(column.resolved(), 64);
  });
}

TEST(Order, AsListed) {
  expect_rising("order(low, \"a,b\", none, caf\u00E9, low, (x))",
                {{"low"}, {"a,b"}, {"none"}, {"caf\u00E9", "cafe\u0301", "caf\xE9"}, {"(x)"}});
  expect_misfits("order(low,high)", "low", {"Low", "lo", "NA"});
}

TEST(Order, BytesOrderAsRanksInALongList) {
  constexpr std::size_t kLength = 10'100;  // ranks take one, two and then more bytes
  std::string list = "0";
  for (std::size_t rank = 1; rank < kLength; ++rank) list += fmt::format(",{}", rank * 7 % kLength);
  std::vector<Strings> groups;
  for (const std::size_t rank : {0, 1, 199, 200, 255, 256, 9'999, 10'000, 10'099}) {
    groups.push_back({std::to_string(rank * 7 % kLength)});
  }
  expect_rising(fmt::format("order({})", list), groups);
}

}  // namespace
}  // namespace rowsort::keys::test

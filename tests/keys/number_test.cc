#include <array>

#include "keys/support.h"
#include "support/targets.h"

namespace rowsort::keys::test {
namespace {

TEST(Number, Spellings) {
  expect_rising("number", {{"-inf", "-Infinity", "−∞"},
                           {"-1e999999999"},
                           {"-1e200"},
                           {"(1,200)", "-1200", "$(1,200.00)", "($1.2K)", "-$1,200"},
                           {"35-", "−35", "$-35", "35 € -"},
                           {"-1e-200"},
                           {"0", "-0.0", "+0", "000", "0e5", "$0", "(0)"},
                           {"1e-999999999"},
                           {"1e-125"},
                           {"1e-122"},
                           {"1e-120"},
                           {"0.000000000001", "1E-12"},
                           {".5", "0.50", "5e-1"},
                           {"7", "007", "7.", "+7", "7%", "7 %", "£7", "\2437", "7€", "R$ 7"},
                           {"99"},
                           {"100"},
                           {"101"},
                           {"1'500", "1’500", "1 500", "1\u00A0500", "1\u202F500", "1,500", "$1.5K",
                            "1.5K €", "1.5e+3"},
                           {"12,34,567", "1,234,567"},
                           {"$2.5M", "2.5 M$"},
                           {"$1.1B", "1,100,000,000"},
                           {"9007199254740992"},
                           {"9007199254740993"},
                           {"73000000000000000000001"},
                           {"73000000000000000000001.000000000000000000000000000001"},
                           {"1e120"},
                           {"1e122"},
                           {"1e124"},
                           {"1e999999999", "1e000999999999"},
                           {"inf", "+INF"}});
}

TEST(Number, DecimalComma) {
  expect_rising("number", {{"-3,5"},
                           {",5", "0,500"},
                           {"1,234"},
                           {"12,15"},
                           {"12,8"},
                           {"1.234", "1 234", "1234,0"},
                           {"1.234,5"},
                           {"1.234.567"}});
}

TEST(Number, Misfits) {
  expect_misfits("number", "1.5",
                 {"ask",  "1,5",  "1,23", "1234,567",  "0,123",      "1,234,56", "1.2.3",
                  "1 2",  "--1",  "(1",   "1)",        "-1-",        "(-1)",     "1e",
                  "$",    "$$1",  "1%%",  "5X",        "12 kg",      "EUR 10",   "1,234e5",
                  "0x1G", "info", "5-a",  "1 234,567", "123,45,678", "5,"});
}

TEST(Number, IgnoresAUnitThatAllHave) {
  expect_rising("number", {{"-2.5 kg"}, {"3kg", "3 kg"}, {"1,200 kg"}});
  expect_rising("number", {{"EUR -1", "-EUR 1"}, {"EUR 9", "9 EUR"}, {"EUR\u00A010"}});
  for (const char* unit : {"°C", "km/h", "m2", "sq ft", "ft."}) {
    const TestColumn column({fmt::format("9 {}", unit), fmt::format("10 {}", unit), "n/a"}, "");
    EXPECT_EQ(column.report().detail, fmt::format("unit {}", unit));
  }
  EXPECT_EQ(TestColumn({"9 kg", "10 lb"}, "").resolved().type, "alpha");
  EXPECT_EQ(TestColumn({"9 kg", "10 kg", "11"}, "").resolved().type, "alpha");
  EXPECT_EQ(TestColumn({"INV-9", "INV-10"}, "").resolved().type, "alpha");
}

TEST(Number, ARemarkOnlyBreaksTies) {
  expect_rising(
      "number",
      {{"-5.0000001"}, {"<-5"}, {"-5"},   {"-5*"},          {"-4.9999999"}, {"-1e-999999999"},
       {"<0"},         {"0"},   {"0-4"},  {"1e-999999999"}, {"0.9999999"},  {"<1"},
       {"1"},          {"1*"},  {"1-9"},  {"1-10"},         {"1.0000001"},  {"99.9999"},
       {"<100"},       {"100"}, {"100+"}, {"100.0001"}});
}

TEST(Number, OtherNotationsAreExact) {
  expect_rising("number", {{"1/3", "2/6", "⅓"},
                           {"0.375", "3/8"},
                           {"1.25", "1 1/4", "5/4", "1¼"},
                           {"21", "21st", "#21", "0x15", "٢١"},
                           {"2e6", "2M", "2 million", "200万"},
                           {"18446744073709551616", "0x10000000000000000"}});
  expect_rising("number", {{"1 mg", "1000 µg"}, {"1 kg", "1000 g", "0.001 t"}});
  expect_rising("number", {{"1000 B/s", "1 kB/s"}, {"1024 B/s", "1 KiB/s"}});
}

TEST(Number, KeysAreShort) {
  const Strings keys = TestColumn({"7", "99", "16.0444", "1000000"}, "").keys();
  EXPECT_EQ(keys[0].size(), 2);
  EXPECT_EQ(keys[1].size(), 2);
  EXPECT_EQ(keys[2].size(), 4);
  EXPECT_EQ(keys[3].size(), 2);
}

// A decimal as its digits at fixed places, each negated if the number is negative.
using Places = std::array<int, 100>;

Spelt<Places> draw_number(std::size_t most_whole, std::size_t most_places, bool fancy) {
  const bool negative = one_in(3);
  std::string whole = some_digits(1, most_whole);
  const std::string fraction = one_in(2) ? "" : some_digits(0, most_places);
  const int exponent = fancy && one_in(3) ? static_cast<int>(below(21)) - 10 : 0;
  Places places{};
  std::size_t place = 50 - whole.size() - exponent;
  for (const char c : whole + fraction) places.at(place++) = negative ? '0' - c : c - '0';
  if (fancy && exponent == 0 && whole.front() != '0' && one_in(2)) {
    for (std::size_t end = whole.size(); end > 3; end -= 3) whole.insert(end - 3, 1, ',');
  }
  return {fmt::format("{}{}{}{}{}{}", negative ? "-" : "", fancy && one_in(3) ? "$" : "", whole,
                      fraction.empty() ? "" : ".", fraction,
                      exponent == 0 ? "" : fmt::format("e{}", exponent)),
          places};
}

TEST(Number, BytesOrderAsValues) {
  expect_bytes_order_as_values("number", [] { return draw_number(3, 0, false); });
  expect_bytes_order_as_values("number", [] { return draw_number(3, 3, false); });
  expect_bytes_order_as_values("number", [] { return draw_number(10, 4, true); });
  expect_bytes_order_as_values("number", [] { return draw_number(18, 26, one_in(2)); });
}

TEST(Number, FastPathsMatchThePlainOneOnNearMisses) {
  for_all([] {
    const std::size_t most = 1 + below(7);
    Strings cells(60);
    for (std::string& cell : cells) {
      cell = run_of(most, {"0", "1", "9", "25", "000", "471", ".", ",", ",250", ".125", "-", "$",
                           "/", ":", "\xFF"});
    }
    const TestColumn column(cells, ":number", {}, one_of({"7", ".5", ",500", "-", "$1"}));
    for (const char mark : {'.', ','}) {
      column.check_guess({.type = "number", .decimal = mark}, 1 + below(20));
    }
  });
}

// A batch takes the kernel for short numbers only if all its cells have at most eight bytes.
TEST(Number, ShortCellsMatchThePlainPathOnEachTarget) {
  testing::on_each_target([] {
    for_all([] {
      Strings cells(1 + below(150));
      for (std::string& cell : cells) {
        cell = run_of(8, {"0", "00", "1", "9", "25", "471", "8063", ".", ",", ".125", ",250", "-",
                          "$", "/", ":", "\xB9", "\xFF"});
        if (!one_in(4)) cell.insert(0, one_of({"1", "-3", "0", "-0", "70", "-604", "5002"}));
        cell.resize(std::min<std::size_t>(cell.size(), 1 + below(8)));
      }
      const TestColumn column(cells, ":number", {}, one_of({"7", ".5", ",500", "-"}));
      for (const char mark : {'.', ','}) {
        column.check_guess({.type = "number", .decimal = mark}, 1 + below(150));
      }
    });
  });
}

Strings with_many(Strings cells, std::size_t count, const std::string& cell) {
  cells.insert(cells.end(), count, cell);
  return cells;
}

TEST(DecimalMark, IsTheOneUnderWhichMoreCellsAreNumbers) {
  EXPECT_EQ(TestColumn({"1,234", "12,5"}, "").resolved().decimal, ',');
  EXPECT_EQ(TestColumn({"1,234", "1.234,5"}, ":number").resolved().decimal, ',');
  EXPECT_EQ(TestColumn({"1,234", "1.234"}, "").resolved().decimal, '.');
  EXPECT_EQ(TestColumn({"1,5", "2.5", "3"}, "").resolved().decimal, '.');
  EXPECT_EQ(TestColumn({"1,234"}, "", {.decimal = ','}).resolved().decimal, ',');
}

TEST(Number, CachedAffixesChangeNothing) {
  const Strings prefixes = {"", "$", "-$", "(", "#", "Rs. ", ".", "<", "EUR ", "AD ", "c."};
  const Strings suffixes = {"",   "K",  " kg",   "xa",   "½",   ".",     ",-",     "-",
                            ")",  "*",  "th",    " BC",  " €",  " to ½", " m2",    " million",
                            "e3", "/2", "-9999", " ± 1", "abc", "%",     " to $ -"};
  for (const std::string& prefix : prefixes) {
    for (const std::string& suffix : suffixes) {
      Strings cells;
      for (const char* digits : {"0", "7", "0.1", "1,5", "1,234", "123456"}) {
        cells.push_back(fmt::format("{}{}{}", prefix, digits, suffix));
      }
      const TestColumn column(cells, ":number");
      for (const char* unit : {"", "g"}) {
        const ResolvedType type{.type = "number", .unit = unit};
        EXPECT_EQ(column.encode(type, 1).keys,
                  column.encode(type, 1, &Encoder::encode_plainly).keys)
            << cells.back();
      }
    }
  }
}

TEST(DecimalMark, WarnsOnlyOnThinEvidence) {
  EXPECT_EQ(TestColumn(with_many({"1,5"}, 10, "1,234"), "").messages(), Strings{});
  EXPECT_EQ(TestColumn(with_many({"1,5"}, 11, "1,234"), "").messages(),
            Strings{"t:2: \"c\" is read with a decimal comma, but that rests on only 1 cell; the "
                    "other mark would change 11 cells (first: \"1,234\"). Use --decimal comma to "
                    "confirm, or correct 1 cell and use --decimal point."});
  EXPECT_EQ(TestColumn({"1,5", "2,5", "3.5", "1,234"}, "").messages().size(), 2);
  EXPECT_EQ(TestColumn({"1,234", "5"}, "").messages(), Strings{});
  EXPECT_EQ(TestColumn({"1,234", "5"}, "", {.semicolon_separated = true}).messages().size(), 1);
  EXPECT_EQ(TestColumn({"1,234", "5.5"}, "", {.semicolon_separated = true}).messages(), Strings{});
  EXPECT_EQ(TestColumn({"1,234"}, "", {.decimal = '.', .semicolon_separated = true}).messages(),
            Strings{});
}

TEST(Number, WarnsOfMixedCurrencies) {
  EXPECT_EQ(TestColumn({"$1", "2", "$3"}, "").messages(), Strings{});
  EXPECT_TRUE(TestColumn({"$1", "$2", "€3", "£4"}, "")
                  .messages()
                  .at(0)
                  .starts_with("t:3: \"c\" mixes currencies (\"€3\" after \"$1\")"));
}

TEST(Number, RefusesAnExponentOfTenDigitsOnlyInANumberColumn) {
  EXPECT_TRUE(TestColumn({"1", "1e1234567890"}, "").messages().at(0).starts_with("error: t:2: "));
  const TestColumn hashes({"1e1234567890", "ab", "cd"}, "");
  EXPECT_EQ(hashes.messages(), Strings{});
  EXPECT_NO_THROW(hashes.check_guess({.type = "number"}, 2));
}

}  // namespace
}  // namespace rowsort::keys::test

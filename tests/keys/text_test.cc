// text, bytes, nocase, natural and locale.
#include <unicode/coll.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <random>
#include <tuple>

#include "keys/support.h"
#include "keys/unicode.h"

namespace rowsort::keys::test {
namespace {

using namespace std::string_literals;

// The oracle goes through UTF-16, and takes no shortcut.
icu::UnicodeString nfc(const icu::UnicodeString& text) {
  UErrorCode status = U_ZERO_ERROR;
  return icu::Normalizer2::getNFCInstance(status)->normalize(text, status);
}

icu::UnicodeString nfc(const std::string& text) { return nfc(icu::UnicodeString::fromUTF8(text)); }

// Batches that are all ASCII, all in NFC, or neither, take different paths.
template <class Meaning>
void expect_text_order(std::string_view type, Meaning meaning) {
  Strings pieces = {"a", "b", "A", "Z", "0", "1", "9", "~", "a-rather-long-shared-prefix/"};
  for (const Strings& more : std::vector<Strings>{
           {},
           {"é", "É", "ß", "İ", "Σ", "ς", "山", "가", "😀"},
           {"\0"s, "\1", "\2", "\3", "e", "\u0301", "\u0323", "\u212B", "\u11A8", "\uFFFD"}}) {
    pieces.insert(pieces.end(), more.begin(), more.end());
    expect_bytes_order_as_values(type, [&] {
      const std::string cell = one_of(pieces) + run_of(3, pieces);
      return Spelt<decltype(meaning(cell))>{cell, meaning(cell)};
    });
  }
}

TEST(Text, BytesOrderAsCodePointsAfterNfc) {
  expect_text_order("text", [](const std::string& cell) { return utf8(nfc(cell)); });
}

TEST(Text, DecodesWhatIsNotUtf8) {
  expect_rising("text", {{"cafz"}, {"café", "caf\xE9"}, {"\xC3", "Ã"}, {"€", "\x80"}});
  const CellRules greek{.encoding = {io::Encoding::Form::kSingleByte, "ISO-8859-7"}};
  EXPECT_EQ(TestColumn({"\xC3\xA9"}, "", greek).keys(), TestColumn({"Γ©"}, "").keys());
}

TEST(Text, ACharacterCannotSpanTwoCells) {
  EXPECT_EQ(TestColumn({"a\xC3", "\xA9z"}, "").keys(), TestColumn({"aÃ", "©z"}, "").keys());
}

TEST(Text, TheNfcShortcutPassesOnlyCharactersThatNothingChanges) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFCInstance(status);
  for (UChar32 code = 0; code <= 0x20000; ++code) {
    const icu::UnicodeString after_a_letter = icu::UnicodeString("a").append(code);
    ASSERT_EQ(is_nfc(utf8(after_a_letter)), normalizer->isNormalized(after_a_letter, status) != 0)
        << code;
  }
}

TEST(Text, LongRunsOfMarksNormaliseAsIcuWould) {
  const Strings marks = {"\u0301", "\u0323", "\u0308", "\u0344", "\u0345", "\u0F73", "\U0001D165"};
  const Strings starts = {"", "a", "\u1EC7", "\u1100\u1161", "\u03B1"};
  std::minstd_rand random(1);
  std::string scratch;
  for (int round = 0; round < 300; ++round) {
    std::string cell;
    for (int run = 0; run < 3; ++run) {
      cell += starts[random() % starts.size()];
      for (auto n = random() % 300; n > 0; --n) cell += marks[random() % marks.size()];
    }
    const std::string normal = utf8(nfc(cell));
    ASSERT_EQ(to_nfc(cell, scratch), normal);
    if (round < 30) {
      ASSERT_EQ(TestColumn({cell}, ":locale").keys(), TestColumn({normal}, ":locale").keys());
    }
  }
}

TEST(Text, LongCells) {
  const std::string start(100'000, 'x');
  for (const char* type : {"text", "alpha", "bytes", "nocase", "natural", "locale"}) {
    expect_rising(type, {{start}, {start + "a"}, {start + "é"}});
  }
}

TEST(Bytes, BytesOrderAsTheCell) {
  for (const Strings& pieces : {Strings{" ", "a", "Z", "\xE9", "é"},
                                Strings{"\0"s, "\1", "\2", "\3", "\xFC", "\xFD", "\xFE", "\xFF"}}) {
    expect_bytes_order_as_values("bytes", [&] {
      const std::string cell = one_of(pieces) + run_of(20, pieces);
      return Spelt<std::string>{cell, cell};
    });
  }
}

TEST(Nocase, BytesOrderAsFoldedText) {
  expect_rising("nocase", {{"_"}, {"a", "A"}, {"Straße", "STRASSE"}, {"é", "E\u0301", "\xC9"}});
  expect_text_order("nocase",
                    [](const std::string& cell) { return utf8(nfc(nfc(cell).foldCase())); });
}

TEST(Natural, Spellings) {
  expect_rising("natural", {{"2"},
                            {"10"},
                            {"a"},
                            {"a-1"},
                            {"a0", "a000"},
                            {"a1", "a01"},
                            {"a1b"},
                            {"a2"},
                            {"a10"},
                            {"a9999999999999999999"},
                            {"a10000000000000000000"},
                            {"a10000000000000000001", "a010000000000000000001"},
                            {"a100000000000000000000"},
                            {"a:"},
                            {"aa"}});
}

TEST(Natural, BytesOrderAsTextWithNumbers) {
  expect_text_order("natural", [](const std::string& cell) {
    std::vector<std::tuple<unsigned char, int>> parts;
    for (const char c : utf8(nfc(cell))) {
      const bool continues = is_digit(c) && !parts.empty() && std::get<0>(parts.back()) == '0';
      if (!continues) parts.emplace_back(is_digit(c) ? '0' : c, 0);
      if (is_digit(c)) std::get<1>(parts.back()) = std::get<1>(parts.back()) * 10 + (c - '0');
    }
    return parts;
  });
}

TEST(IgnoreCase, TiesTheCasesInEachTypeOfText) {
  for (const char* type : {":text", ":alpha", ":natural", ":locale", ":order(a,Éb,ÉB)"}) {
    const Strings keys = TestColumn({"A", "a", "ÉB", "éb"}, type, {.ignore_case = true}).keys();
    EXPECT_TRUE(keys[0] == keys[1] && keys[1] < keys[2] && keys[2] == keys[3]) << type;
  }
  const Strings turkish = TestColumn({"I", "ı", "i"}, ":locale(tr)", {.ignore_case = true}).keys();
  EXPECT_TRUE(turkish[0] == turkish[1] && turkish[1] < turkish[2]);
}

TEST(Locale, FollowsTheLanguage) {
  expect_rising("locale", {{"a"}, {"A"}, {"ä", "a\u0308"}, {"b"}, {"Z"}});
  expect_rising("locale(sv_SE)", {{"a"}, {"Z"}, {"ä"}});
  expect_rising("locale(de-u-co-phonebk)", {{"ad"}, {"äb"}, {"af"}});
}

TEST(Locale, BytesOrderAsTheCollatorCompares) {
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::Collator> german(icu::Collator::createInstance("de", status));
  for_all([&] {
    const Strings pieces = {"a", "A", "ä", "ß", "ss", "-", "1", "山", "\uFDFA", "\1"};
    Strings cells(12);
    for (std::string& cell : cells) cell = one_of(pieces) + run_of(3, pieces);
    require_order("locale(de)", cells, [&](std::size_t a, std::size_t b) {
      return static_cast<int>(german->compare(nfc(cells[a]), nfc(cells[b]), status)) <=> 0;
    });
  });
}

}  // namespace
}  // namespace rowsort::keys::test

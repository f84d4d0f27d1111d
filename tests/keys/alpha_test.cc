// alpha, against ICU's own comparison.
#include <unicode/coll.h>
#include <unicode/normalizer2.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <random>

#include "keys/support.h"
#include "support/targets.h"

namespace rowsort::keys::test {
namespace {

using namespace std::string_literals;

class Oracle {
 public:
  explicit Oracle(bool ignores_case) : ignores_case_(ignores_case) {
    collator_->setStrength(icu::Collator::PRIMARY);
    collator_->setAttribute(UCOL_NUMERIC_COLLATION, UCOL_ON, status_);
    collator_->setAttribute(UCOL_NORMALIZATION_MODE, UCOL_ON, status_);
  }

  std::strong_ordering compare(const std::string& a, const std::string& b) {
    const icu::UnicodeString first = normal(a);
    const icu::UnicodeString second = normal(b);
    const int primary = collator_->compare(first, second, status_);
    return primary != 0 ? primary <=> 0 : first.compareCodePointOrder(second) <=> 0;
  }

 private:
  icu::UnicodeString normal(const std::string& cell) {
    icu::UnicodeString text = nfc_->normalize(icu::UnicodeString::fromUTF8(trim(cell)), status_);
    return ignores_case_ ? nfc_->normalize(text.foldCase(), status_) : text;
  }

  bool ignores_case_;
  UErrorCode status_ = U_ZERO_ERROR;
  const icu::Normalizer2* nfc_ = icu::Normalizer2::getNFCInstance(status_);
  std::unique_ptr<icu::Collator> collator_{
      icu::Collator::createInstance(icu::Locale::getRoot(), status_)};
};

// If ICU agrees on every two neighbours, it agrees on the whole order.
void expect_icu_order(Strings cells, bool ignores_case) {
  std::erase_if(cells, [](const std::string& cell) { return trim(cell).empty(); });
  const TestColumn column(cells, ":alpha", {.ignore_case = ignores_case});
  const ResolvedType alpha = column.resolved();
  const Strings keys = column.encode(alpha, 500, &Encoder::encode_plainly).keys;
  testing::on_each_target([&] {
    const Strings quick = column.encode(alpha).keys;
    const auto differing = std::ranges::mismatch(quick, keys).in1;
    ASSERT_TRUE(differing == quick.end()) << in_quotes(cells[differing - quick.begin()]);
  });

  std::vector<std::size_t> order(cells.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return keys[a] < keys[b]; });
  Oracle oracle(ignores_case);
  for (std::size_t i = 1; i < order.size(); ++i) {
    const std::size_t a = order[i - 1];
    const std::size_t b = order[i];
    ASSERT_TRUE((keys[a] <=> keys[b]) == oracle.compare(cells[a], cells[b]) &&
                (keys[a] == keys[b] || !keys[b].starts_with(keys[a])))
        << ::testing::PrintToString(cells[a]) << " and " << ::testing::PrintToString(cells[b]);
  }
}

TEST(Alpha, Spellings) {
  expect_rising("alpha", {{"_x"},
                          {"-x"},
                          {"9 Abbey Lane"},
                          {"12 Mill Road"},
                          {"adam"},
                          {"Ángel", "A\u0301ngel", "\xC1ngel"},
                          {"Bob"},
                          {"bob"},
                          {"item02"},
                          {"item2"},
                          {"item10"},
                          {"Łukasz"},
                          {"Zoe"},
                          {"Zoë"},
                          {"Ωμέγα"},
                          {"Анна"},
                          {"山田"}});
}

// Each set is small, so that many cells tie in their weights or share a start.
TEST(Alpha, EqualsIcuOnMixturesOfAwkwardPieces) {
  const std::vector<Strings> sets = {
      {"a", "A", "b", " ", "-", "_", "~", "z"},
      {"0", "00", "1", "9", "255", "256", "12345678", "99999999999", "a", "."},
      {"\0"s, "\1", "\2", "\t", "\r", "\x7F", "\u00AD", "\u200D", "0", "1", "a", "A"},
      {"e", "E", "é", "É", "e\u0301", "\u0323", "ß", "ss", "æ", "ae", "İ", "ı", "ǆ", "ﬁ"},
      {"l", "L", "·", "\u0387", "ŀ", "1"},
      {"٣", "０", "３", "𝟗", "²", "½", "①", "0", "3", "$", "€", "/"},
      {"и", "й", "\u0306", "\u0323", "И", "ё", "ا", "\u0653", "\u0654", "Σ", "ς", "\u0345"},
      {"เ", "แ", "ก", "ข", "ํ", "า", "\u0F71", "\u0F72", "\u0F80", "\u0FB2", "\u0DD9", "\u0DCF"},
      {"가", "\u1100", "\u1161", "\u11A8", "か", "カ", "ー", "\u3099", "山", "𠀀", "😀", "㍿"},
      {"\uFDD1", "\uFDD0", "\uFFFE", "\uFFFF", "\uFFFD", "\uFDFA", "\uE000", "4", "A", "\u0378"},
      {std::string(31, 'x'), std::string(62, 'x'), "x", "X", "0", "01", "é"},
      {std::string(126, '0'), std::string(127, '7'), "0", "7", "x"}};
  std::mt19937 random(1);
  for (const Strings& pieces : sets) {
    Strings cells(1500);
    for (std::string& cell : cells) {
      for (auto count = 1 + random() % 6; count > 0; --count) {
        cell += pieces[random() % pieces.size()];
      }
    }
    expect_icu_order(cells, /*ignores_case=*/false);
    expect_icu_order(cells, /*ignores_case=*/true);
  }
}

TEST(Alpha, EqualsIcuOnCharactersOfAnyScript) {
  std::mt19937 random(1);
  Strings cells;
  for (UChar32 code = 0; code <= 0x10FFFF; code += code < 0x3400 ? 1 : 1 + random() % 200) {
    if (U_IS_SURROGATE(code)) continue;
    // Contractions are mostly of characters that are near each other.
    const UChar32 near = code ^ static_cast<UChar32>(random() % 128);
    cells.push_back(utf8(icu::UnicodeString(code)));
    cells.push_back(utf8(icu::UnicodeString(near).append(code)));
  }
  expect_icu_order(cells, /*ignores_case=*/false);
}

TEST(Alpha, TheFastPathAgreesOnBytesThatAreNotUtf8) {
  std::mt19937 random(1);
  const Strings pieces = {"a",    "B",    "7",    "é",    "Ž",
                          "\xC3", "\xC5", "\xA9", "\xE5", std::string(28, 'x')};
  Strings cells(3000);
  for (std::string& cell : cells) {
    for (auto count = random() % 6; count > 0; --count) cell += pieces[random() % pieces.size()];
  }
  const TestColumn column(cells, ":alpha", {.missing = {"é"}}, /*padding=*/"\xA9");
  testing::on_each_target([&] { EXPECT_NO_THROW(column.check_guess(column.resolved(), 50)); });
}

TEST(Alpha, ReadsOtherEncodings) {
  const CellRules greek{.encoding = {io::Encoding::Form::kSingleByte, "ISO-8859-7"}};
  EXPECT_EQ(TestColumn({"\xC3\xA9"}, ":alpha", greek).keys(), TestColumn({"Γ©"}, ":alpha").keys());
}

}  // namespace
}  // namespace rowsort::keys::test

#include "values/calendar_names.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/ures.h>

#include <algorithm>
#include <bitset>
#include <functional>
#include <string>
#include <unordered_map>

#include "base/text.h"
#include "values/word_table.h"

namespace rowsort::values {
namespace {

constexpr WordTable kMonths(std::to_array<WordEntry<unsigned>>({{"jan january", 1},
                                                                {"feb february", 2},
                                                                {"mar march", 3},
                                                                {"apr april", 4},
                                                                {"may", 5},
                                                                {"jun june", 6},
                                                                {"jul july", 7},
                                                                {"aug august", 8},
                                                                {"sep sept september", 9},
                                                                {"oct october", 10},
                                                                {"nov november", 11},
                                                                {"dec december", 12}}));

constexpr WordTable kWeekdays(std::to_array<WordEntry<unsigned>>({{"mon monday", 1},
                                                                  {"tue tues tuesday", 2},
                                                                  {"wed weds wednesday", 3},
                                                                  {"thu thur thurs thursday", 4},
                                                                  {"fri friday", 5},
                                                                  {"sat saturday", 6},
                                                                  {"sun sunday", 7}}));

constexpr auto kLanguages = std::to_array<const char*>(
    {"de", "fr", "es", "it", "pt", "nl", "sv", "da", "no", "fi", "pl", "cs",
     "ro", "hu", "tr", "id", "ru", "uk", "el", "ar", "hi", "ja", "zh", "ko"});

// How the names start, in ASCII and beyond it. This spares nearly all other words the loading of
// ICU's data. A test checks both lists against that data.
constexpr std::string_view kNameStarts =
    "abr ago agu aou apr ara aug avr cmt cs  cum cze czw dec des dez di  dic die dim din do  dom "
    "don dub dum eki elo ene eyl feb fev fr  fre fri gen gio giu gru haz hei hel huh ian iul iun "
    "jan jeu joi jou jue jui jul jum jun kam kas ke  ked kes kwi la  lau led lip lis lok lug lun "
    "lut ma  maa mag mai maj man mar may mei mer mi  mie min mit mo  mon mrt mrz ne  ned nie nis "
    "noi nov oca oct okt ons ott out paz pe  per po  pon pro pt  pzt qua qui rab sa  sab sal sam "
    "sat seg sel sen sep set sex sie so  sob son srp st  sty su  sun syy sze szo tam tem ter thu "
    "ti  tii tir tis to  tor tou tue vas ven vie vin vr  vri wed wo  woe wrz wt  wto za  zat zo  "
    "zon ";
constexpr std::string_view kWideNameStarts =
    "aoû ağ bř csü dé ekİ fé hé jä jú kvě lö lø mié má mä må nİ paź pią pá "
    "pé stř sá sâ sö sø zá áp ça ún út če čt čv ří śr şu απ αυ αύ δε ια ιο "
    "κυ μά μα νο οκ πέ πα πε σά σα σε τε τρ φε ав ап бе ве во вс вт ві гр "
    "де жо ию кв ли лю ма нд не но ок пʼ пн по пт пя сб се ср су сі тр фе "
    "че чт ян أب أغ أك ال دي سب فب ما نو ين يو अ ग ज द न फ ब म र श स 一 七 三 "
    "九 二 五 八 六 十 周 四 土 日 星 月 木 水 火 金 금 목 수 월 일 토 화 ";

constexpr std::size_t kLongestName = 32;

struct Meanings {
  CalendarName month{};
  CalendarName weekday{};
};

struct NameHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view name) const {
    return std::hash<std::string_view>()(name);
  }
};

// Of a word with a byte above ASCII among its first three.
std::size_t start_code(std::string_view word) {
  const auto lead = static_cast<std::uint8_t>(word.front());
  const std::size_t size = lead >= 0xCE && lead < 0xE0 ? 4 : 3;  // two Cyrillic or Greek letters
  std::uint32_t start = 0;
  for (const char c : word.substr(0, size))
    start = start << 8 | static_cast<std::uint8_t>(c | 0x20);
  return start * 0x9E3779B1U >> 17;
}

bool may_start_wide_name(std::string_view text) {
  static const auto kStarts = [] {
    std::bitset<1U << 15> starts;
    for (Cursor at(kWideNameStarts); !at.done(); at.skip(1)) {
      const std::string_view small = at.take_while([](char c) { return c != ' '; });
      starts.set(start_code(small));
      icu::UnicodeString start = icu::UnicodeString::fromUTF8(small);
      for (std::int32_t i = 0; i < start.length(); ++i) {
        std::string capitalised;
        start.setCharAt(i, static_cast<char16_t>(u_toupper(start[i])));
        starts.set(start_code(start.toUTF8String(capitalised)));
      }
    }
    return starts;
  }();
  return kStarts[start_code(text)];
}

class ForeignNames {
 public:
  static const ForeignNames& loaded() {
    static const ForeignNames kNames;
    return kNames;
  }

  [[nodiscard]] Meanings find(std::string_view word) const {
    std::array<char, kLongestName> small{};
    if (word.size() > small.size()) return {};
    std::ranges::transform(word, small.begin(), to_lower);
    const auto found = names_.find(std::string_view(small.data(), word.size()));
    return found == names_.end() ? Meanings() : found->second;
  }

 private:
  using Bundle = icu::LocalUResourceBundlePointer;

  ForeignNames() {
    for (std::size_t language = 0; language < kLanguages.size(); ++language) {
      read(kLanguages.at(language), language);
    }
    read("de_AT", 0);
    add("mrz", {.month = {3, 1}});  // Excel's and Windows' German
  }

  static Bundle child(const Bundle& parent, const char* key) {
    UErrorCode status = U_ZERO_ERROR;
    return Bundle(ures_getByKey(parent.getAlias(), key, nullptr, &status));
  }

  // The bundles are read directly, as DateFormatSymbols takes many times as long.
  void read(const char* locale, std::size_t language) {
    UErrorCode status = U_ZERO_ERROR;
    const Bundle all(ures_openDirect(nullptr, locale, &status));
    const Bundle calendar = child(child(all, "calendar"), "gregorian");
    for (const char* kind : {"monthNames", "dayNames"}) {
      const Bundle of_kind = child(calendar, kind);
      for (const char* context : {"format", "stand-alone"}) {
        const Bundle in_context = child(of_kind, context);
        for (const char* width : {"wide", "abbreviated"}) {
          read_list(child(in_context, width), language);
        }
      }
    }
  }

  void read_list(const Bundle& list, std::size_t language) {
    const std::int32_t count = ures_getSize(list.getAlias());
    for (std::int32_t i = 0; i < count; ++i) {
      UErrorCode status = U_ZERO_ERROR;
      icu::UnicodeString name = icu::ures_getUnicodeStringByIndex(list.getAlias(), i, &status);
      name.findAndReplace(u"-feira", u"").findAndReplace(u".", u"");
      const auto number = static_cast<unsigned>(count == 7 ? (i + 6) % 7 : i) + 1;
      Meanings meanings;
      (count == 7 ? meanings.weekday : meanings.month) = {number, 1U << language};
      add_cases(name, kLanguages.at(language), meanings);
    }
  }

  // ASCII is folded at the look-up, and other letters are listed in each case.
  void add_cases(icu::UnicodeString name, const char* language, const Meanings& meanings) {
    std::string text;
    add(name.toUTF8String(text), meanings);
    if (std::ranges::all_of(text, is_ascii)) return;
    const icu::Locale locale(language);
    const icu::UnicodeString small = name.toLower(locale);
    const icu::UnicodeString initial = icu::UnicodeString(small, 0, 1).toUpper(locale);
    for (const icu::UnicodeString& form :
         {small, initial + small.tempSubString(1), name.toUpper(locale)}) {
      text.clear();
      add(form.toUTF8String(text), meanings);
    }
    // "fevrier", as it is typed in ASCII.
    UErrorCode status = U_ZERO_ERROR;
    const icu::Normalizer2* decomposer = icu::Normalizer2::getNFDInstance(status);
    if (decomposer == nullptr || meanings.month.number == 0) return;
    text.clear();
    decomposer->normalize(small, status).toUTF8String(text);
    std::erase_if(text, [](char c) { return !is_ascii(c); });
    // Marc is more often a man than the Hungarian "márc."
    if (std::ssize(text) == small.length() && text != "marc") add(text, meanings);
  }

  void add(std::string name, const Meanings& meanings) {
    if (name.size() < 2) return;
    std::ranges::transform(name, name.begin(), to_lower);
    Meanings& known = names_[name];
    for (const auto kind : {&Meanings::month, &Meanings::weekday}) {
      if ((meanings.*kind).number == 0) continue;
      CalendarName& ours = known.*kind;
      const bool agrees = ours.number == 0 || ours.number == (meanings.*kind).number;
      (agrees ? ours.number : ours.other_number) = (meanings.*kind).number;
      (agrees ? ours.languages : ours.other_languages) |= (meanings.*kind).languages;
    }
  }

  std::unordered_map<std::string, Meanings, NameHash, std::equal_to<>> names_;
};

Meanings foreign_name(std::string_view word) {
  static const NameFilter kFilter;
  // MO, MI and FR are more likely states or countries.
  if (word.size() < 2 || (word.size() == 2 && is_capital(word[1]))) return {};
  const std::string_view start = word.substr(0, 3);
  if (is_digit(word.front())) return ForeignNames::loaded().find(word);  // 3月
  if (!std::ranges::all_of(start, is_ascii)) {
    if (!may_start_wide_name(word)) return {};
  } else {
    const std::array<char, 4> padded = {word[0], word[1], Cursor(word).peek(2), '\0'};
    if (!kFilter.passes({padded.data(), start.size()}, /*utf8=*/true)) return {};
  }
  return ForeignNames::loaded().find(word);
}

}  // namespace

unsigned english_month(std::string_view word) {
  const unsigned* number = kMonths.find(word);
  return number == nullptr ? 0 : *number;
}

unsigned english_weekday(std::string_view word) {
  const unsigned* number = kWeekdays.find(word);
  return number == nullptr ? 0 : *number;
}

CalendarName month_named(std::string_view word) {
  if (const unsigned number = english_month(word)) return {number};
  return english_weekday(word) != 0 ? CalendarName() : foreign_name(word).month;
}

CalendarName weekday_named(std::string_view word) {
  if (const unsigned number = english_weekday(word)) return {number};
  // Only "mar" is both: it is Tuesday in the Romance languages.
  if (english_month(word) != 0 && !equal_without_case(word, "mar")) return {};
  return foreign_name(word).weekday;
}

std::span<const char* const> name_languages() { return kLanguages; }

// The characters that start with these two bytes are spaces and punctuation.
std::string_view take_name(Cursor& at) {
  const std::string_view name = at.take_while(
      [](char c) { return is_letter(c) || (!is_ascii(c) && c != '\xC2' && c != '\xE2'); });
  if (at.peek() == '-') at.take_without_case("-feira");
  return name;
}

NameFilter::NameFilter() {
  for (std::uint8_t letter = 1; letter <= 26; ++letter) {
    letters_.at('a' - 1 + letter) = letters_.at('A' - 1 + letter) = letter;
  }
  for (std::size_t at = 0; at < kNameStarts.size(); at += 4) {
    const unsigned code = code_of(kNameStarts[at], kNameStarts[at + 1], kNameStarts[at + 2]);
    starts_.at(code / 64) |= 1ULL << (code % 64);
  }
}

bool NameFilter::passes_beyond_ascii(std::string_view cell, bool utf8) const {
  std::size_t high = 0;
  while (is_ascii(cell.data()[high])) ++high;
  const auto lead = static_cast<std::uint8_t>(cell.data()[high]);
  if (high >= cell.size() || (high == 2 && (lead == 0xC2 || lead == 0xE2))) {
    const unsigned code = cell.size() < 2 ? 0 : code_of(cell[0], cell[1], '\0');
    if ((starts_[code / 64] >> (code % 64) & 1) != 0) return true;
  }
  if (high >= cell.size() || (high != 0 && !is_letter(cell[0]))) return false;
  const bool is_decoded =
      utf8 && lead >= 0xC2 && high + 1 < cell.size() && (cell[high + 1] & 0xC0) == 0x80;
  return !is_decoded || (lead != 0xC2 && lead != 0xE2 && may_start_wide_name(cell));
}

}  // namespace rowsort::values

#include "values/zones.h"

#include <fmt/format.h>
#include <unicode/basictz.h>
#include <unicode/strenum.h>
#include <unicode/tzrule.h>
#include <unicode/tztrans.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "values/word_table.h"

namespace rowsort::values {
namespace {

// In minutes. ICU has abbreviations only for display, and different ones in each locale. Those with
// several common meanings, such as IST and AST, are left out, except for RFC 2822's.
constexpr WordTable kZoneOffsets(std::to_array<WordEntry<int>>({
    {"hst", -600},
    {"akst", -540},
    {"pst akdt", -480},
    {"mst pdt", -420},
    {"cst mdt", -360},
    {"est cdt", -300},
    {"edt clt", -240},
    {"nst", -210},
    {"adt brt art clst", -180},
    {"ndt", -150},
    {"brst", -120},
    {"z ut utc gmt wet", 0},
    {"cet met mez bst west wat", 60},
    {"cest mest mesz eet sast cat", 120},
    {"eest msk eat trt idt", 180},
    {"msd", 240},
    {"pkt", 300},
    {"npt", 345},
    {"ict wib", 420},
    {"hkt sgt awst pht myt wita", 480},
    {"jst kst wit", 540},
    {"acst", 570},
    {"aest chst", 600},
    {"acdt", 630},
    {"aedt", 660},
    {"nzst", 720},
    {"nzdt", 780},
}));

// What some mean elsewhere, in minutes too.
constexpr auto kOtherMeanings = std::to_array<std::pair<std::string_view, int>>(
    {{"CST", 480}, {"CST", -300}, {"CDT", -240}, {"PST", 480}, {"BST", 360}});

// A message may start with these.
constexpr WordTable kZonesThatAreWords(
    std::to_array<WordEntry<bool>>({{"z ut art cat eat met wat west wet wit adt ict trt", true}}));

// Unlike INFO or DEBUG, which may follow a stamp too.
bool may_be_abbreviation(std::string_view word) {
  return std::ranges::all_of(word, is_capital) &&
         (word.size() == 3 || (word.size() >= 2 && word.size() <= 5 && word.back() == 'T'));
}

// ICU is slow to ask, so this lists the changes of the clocks, as far on as it has been asked.
class ZoneRules {
 public:
  explicit ZoneRules(std::unique_ptr<icu::TimeZone> zone) : zone_(std::move(zone)) {
    changes_.push_back({INT64_MIN, ask(kBeforeAllChanges)});
  }

  Offsets offsets_at(std::int64_t local) {
    if (local > kLastListed) return {ask(local), ask(local)};
    while (!is_complete_ && changes_.back().local <= local) list_next_change();
    // A search with no branch, as the times come at random.
    const Change* last = changes_.data();
    for (std::size_t left = changes_.size(); left > 1; left -= left / 2) {
      last += last[left / 2].local <= local ? left / 2 : 0;
    }
    const bool comes_twice =
        last != changes_.data() && local < last->local + last[-1].offset - last->offset;
    return {comes_twice ? last[-1].offset : last->offset, last->offset};
  }

 private:
  static constexpr std::int64_t kBeforeAllChanges = -10'000'000'000;
  static constexpr std::int64_t kLastListed = 4'102'444'800;  // the year 2100

  // A time that is skipped has the former offset, and one that comes twice has the latter.
  struct Change {
    std::int64_t local;
    int offset;
  };

  void list_next_change() {
    const Change last = changes_.back();
    const std::int64_t from = changes_.size() == 1 ? kBeforeAllChanges : last.local - last.offset;
    icu::TimeZoneTransition next;
    is_complete_ = dynamic_cast<icu::BasicTimeZone&>(*zone_).getNextTransition(
                       static_cast<UDate>(from) * 1000, /*inclusive=*/0, next) == 0;
    if (is_complete_) return;
    const int offset = (next.getTo()->getRawOffset() + next.getTo()->getDSTSavings()) / 1000;
    changes_.push_back({static_cast<std::int64_t>(next.getTime() / 1000) + offset, offset});
  }

  [[nodiscard]] int ask(std::int64_t local) const {
    std::int32_t standard = 0;
    std::int32_t saving = 0;
    UErrorCode status = U_ZERO_ERROR;
    zone_->getOffset(static_cast<UDate>(local) * 1000, /*local=*/1, standard, saving, status);
    return (standard + saving) / 1000;
  }

  std::unique_ptr<icu::TimeZone> zone_;
  std::vector<Change> changes_;
  bool is_complete_ = false;
};

}  // namespace

bool take_offset(Cursor& at, Zone& zone) {
  Cursor after = at;
  const bool behind = after.take('-') || after.take("−");
  if (!behind && !after.take('+')) return false;
  const Cursor start = after;
  unsigned hours = 0;
  unsigned minutes = 0;
  if (!after.take_number(1, 4, hours) || is_digit(after.peek())) return false;
  if (after.since(start).size() > 2) {
    minutes = hours % 100;
    hours /= 100;
  } else if (Cursor end = after; end.take(':') && end.take_number(2, 2, minutes)) {
    after = end;
  }
  if (hours > 23 || minutes > 59) return false;
  zone = {static_cast<int>(hours * 60 + minutes) * (behind ? -60 : 60), /*is_explicit=*/true};
  at = after;
  return true;
}

std::optional<int> offset_of(std::string_view abbreviation) {
  const int* const minutes = kZoneOffsets.find(abbreviation);
  return minutes != nullptr ? std::optional(*minutes * 60) : std::nullopt;
}

bool may_also_mean(std::string_view abbreviation, int offset) {
  return std::ranges::count(kOtherMeanings, std::pair(abbreviation, offset / 60)) > 0;
}

bool may_name_zone(std::string_view capitals) {
  return may_be_abbreviation(capitals) || kZoneOffsets.find(capitals) != nullptr;
}

bool surely_names_zone(std::string_view capitals) {
  if (kZoneOffsets.find(capitals) == nullptr) return capitals == "IST";
  return kZonesThatAreWords.find(capitals) == nullptr;
}

bool take_zone(Cursor& at, Zone& zone) {
  Cursor after = at;
  const std::string_view word = after.take_letters();
  if (word.empty()) return take_offset(at, zone);
  Zone named;
  if (after.peek() == '/' && is_capital(word.front()) && is_capital(after.peek(1))) {
    after.take_while([](char c) {
      return is_letter(c) || is_digit(c) || c == '/' || c == '_' || c == '-' || c == '+';
    });
    named.name = after.since(at);
  } else if (const int* minutes = kZoneOffsets.find(word)) {
    named = {*minutes * 60, /*is_explicit=*/*minutes == 0};
    if (*minutes == 0) take_offset(after, zone);
  } else if (may_be_abbreviation(word)) {
    named.name = word;
  } else {
    return false;
  }
  if (!zone.is_explicit) zone = named;
  at = after;
  return true;
}

bool take_tz_name(Cursor& at, Zone& zone) {
  constexpr auto kAreas = std::to_array<std::string_view>(
      {"Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Brazil",
       "Canada", "Chile", "Etc", "Europe", "Indian", "Mexico", "Pacific", "US"});
  Cursor after = at;
  const std::string_view area = after.take_letters();
  if (after.peek() != '/' || std::ranges::count(kAreas, area) == 0) return false;
  return is_capital(after.peek(1)) && take_zone(at, zone);
}

std::optional<Offsets> offsets_in(std::string_view name, std::int64_t local) {
  thread_local std::map<std::string, ZoneRules, std::less<>> zones;
  auto found = zones.find(name);
  if (found == zones.end()) {
    std::unique_ptr<icu::TimeZone> zone(
        icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(name)));
    if (*zone == icu::TimeZone::getUnknown()) return std::nullopt;
    found = zones.emplace(name, std::move(zone)).first;
  }
  return found->second.offsets_at(local);
}

std::vector<std::string> tz_names() {
  // ICU has Java's three-letter names too, in which BST is Bangladesh's time.
  constexpr auto kShortNames =
      std::to_array<std::string_view>({"CET", "EET", "MET", "WET", "PRC", "ROC", "ROK"});
  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<icu::StringEnumeration> all(icu::TimeZone::createEnumeration(status));
  std::vector<std::string> names;
  while (const char* const id = all ? all->next(nullptr, status) : nullptr) {
    const std::string_view name = id;
    if (name.size() != 3 || std::ranges::count(kShortNames, name) > 0) names.emplace_back(name);
  }
  return names;
}

std::optional<LocalZone> parse_local_zone(std::string_view text) {
  Zone zone;
  Cursor at(text);
  const bool is_fixed = take_zone(at, zone) && at.done() && zone.name.empty();
  if (is_fixed && zone.is_explicit && !equal_without_case(text, "WET"))
    return LocalZone{zone.offset};
  for (std::string& name : tz_names()) {
    if (equal_without_case(name, text)) return LocalZone{0, std::move(name)};
  }
  return is_fixed ? std::optional(LocalZone{zone.offset}) : std::nullopt;
}

std::string spelling(const LocalZone& zone) {
  if (!zone.name.empty()) return zone.name;
  if (zone.offset == 0) return "UTC";
  const int minutes = std::abs(zone.offset) / 60;
  return fmt::format("{}{:02}:{:02}", zone.offset < 0 ? '-' : '+', minutes / 60, minutes % 60);
}

}  // namespace rowsort::values

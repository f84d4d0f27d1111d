// duration: 15ms, 1h30m, 2 days, PT1H30M, 1-02:00:00 or "about an hour ago". A year is 365.25 days,
// and a month a twelfth of that.
#include <array>

#include "keys/types/marks.h"
#include "keys/types/remark.h"
#include "keys/types/word_table.h"

namespace rowsort::keys {
namespace {

constexpr auto kDurationOpenings = std::to_array<Opening>({{"0123456789.,+-"},
                                                           {"P", "T0123456789.,"},
                                                           {"a", " ", "sfmhdwy"},
                                                           {"aiu", "np", " "},
                                                           {"vih", "ola", "r c", " ye"}});

struct DurationClue {
  enum : Clue { kPast = kMarkClues, kFuture, kCount };
};

// ResolvedType::variant, if "in 2 days" stands beside "3 days ago" and so is the more recent.
constexpr unsigned kFutureIsNegative = 1;

constexpr std::uint64_t kMinute = 60;
constexpr std::uint64_t kHour = 60 * kMinute;
constexpr std::uint64_t kDay = 24 * kHour;
constexpr std::uint64_t kYear = 365 * kDay + kDay / 4;

// So many seconds, divided by ten to the `places`.
struct TimeUnit {
  std::uint64_t seconds = 0;
  unsigned places = 0;

  [[nodiscard]] bool is_below(const TimeUnit& other) const {
    return places == other.places ? seconds < other.seconds : places > other.places;
  }
};

constexpr TimeUnit kMonthUnit = {kYear / 12};

constexpr WordTable kTimeUnits(std::to_array<Worded<TimeUnit>>({
    {"ns nsec nanosecond nanoseconds", {1, 9}},
    {"us \u00B5s \u03BCs usec microsecond microseconds", {1, 6}},
    {"ms msec msecs millis millisecond milliseconds", {1, 3}},
    {"s sec secs second seconds sek sekunde sekunden seconde secondes segundo segundos 秒", {1}},
    {"m min mins minute minutes minuten minuto minutos 分 分钟", {kMinute}},
    {"h hr hrs hour hours std stunde stunden heure heures hora horas 時間 小时", {kHour}},
    {"d day days tag tage tagen jour jours día días dia dias 天 日", {kDay}},
    {"w wk wks week weeks woche wochen semaine semaines semana semanas 週間", {7 * kDay}},
    {"mo mos mon mons mth mths month months monat monate monaten mois mes mês meses か月 ヶ月 个月",
     kMonthUnit},
    {"y yr yrs year years jahr jahre jahren an ans año años ano anos 年", {kYear}},
}));

constexpr Magnitude kOne = {.whole = "1"};

class DurationScanner {
 public:
  DurationScanner(Cell& cell, const ResolvedType& resolved)
      : cell_(cell), at_(cell.text), resolved_(resolved) {}

  MarkFit scan(Bytes& out) {
    if (cell_.text == "0") {
      cell_.telling = false;
      sum_.move_to(out, /*negative=*/false);
      return fit_;
    }
    if (!is_digit(at_.peek())) take_prefixes();
    if (!(at_.take('P') ? take_iso() : take_terms() || take_day_word()) || !take_suffix())
      return {};
    if (future_) cell_.stats.add(DurationClue::kFuture);
    if (past_) cell_.stats.add(DurationClue::kPast);
    const std::size_t begin = out.size();
    sum_.move_to(out, negative_ != (future_ && resolved_.variant == kFutureIsNegative));
    append_remark(out, begin, remark_);
    return fit_;
  }

 private:
  void take_prefixes() {
    future_ = at_.take_without_case("in ");
    past_ = !future_ && at_.take_any({"vor ", "il y a ", "hace "});
    // Docker says this of a container, and uptime of the machine.
    if (!future_ && !past_ && is_digit(at_.peek(3))) at_.take("up ");
    if (!future_ && !past_) at_.take("Up ");
    take_qualifier(at_, remark_);
    negative_ = at_.take_sign();
  }

  bool take_suffix() {
    at_.take_spaces();
    if (at_.done()) return true;
    past_ = past_ || at_.take_without_case("ago") || at_.take("前");
    future_ = future_ || (!past_ && at_.take_any({"from now", "left", "remaining"}));
    at_.take("old");
    at_.take_spaces();
    if (at_.rest() == "+") remark_.text = "+";
    return at_.done() || at_.rest() == "+" || take_remark(at_, remark_);
  }

  // Units must go from larger to smaller.
  bool add(const Magnitude& magnitude, const TimeUnit& unit) {
    if (has_terms() && !unit.is_below(last_)) return false;
    sum_.add(magnitude, unit.seconds, unit.places);
    last_ = unit;
    return true;
  }

  [[nodiscard]] bool has_terms() const { return last_.seconds != 0; }

  // These stand among ages, but alone are no sign of them.
  bool take_day_word() {
    if (has_terms()) return false;
    at_ = Cursor(cell_.text);
    cell_.telling = false;
    if (at_.take_without_case("yesterday")) return add(kOne, {kDay}) && at_.done();
    if (at_.take_without_case("last ")) return take_unit_of(kOne) && at_.done();
    at_.take_without_case("just ");
    return (at_.take_without_case("now") || at_.take_without_case("today")) && at_.done();
  }

  bool take_iso() {
    bool after_t = false;
    do {
      after_t = after_t || at_.take('T');
      Magnitude magnitude;
      // ISO 8601 allows either mark, and no thousands.
      Cursor mark = at_;
      mark.take_digits();
      if (!take_magnitude(at_, mark.peek() == ',' ? ',' : '.', magnitude) || magnitude.grouped) {
        return false;
      }
      const std::size_t which = std::string_view(after_t ? "HMS" : "YMWD").find(at_.peek());
      if (which == std::string_view::npos) return false;
      at_.skip(1);
      constexpr std::array<std::uint64_t, 7> kSeconds = {kYear, kYear / 12, 7 * kDay, kDay,
                                                         kHour, kMinute,    1};
      if (!add(magnitude, {kSeconds.at(which + (after_t ? 4 : 0))})) return false;
    } while (!at_.done());
    return true;
  }

  bool take_unit_of(const Magnitude& magnitude) {
    at_.take_space();
    Cursor after = at_;
    std::string_view name =
        after.take_while([](char c) { return is_letter(c) || (!is_ascii(c) && c != '\xE2'); });
    if (name.ends_with("前")) name.remove_suffix(3);
    at_.skip(name.size());
    const TimeUnit* unit = kTimeUnits.find(name);
    // Case matters in the symbols: 5M is a size, and so is 5 Mo.
    const bool is_alone = !has_terms() && !(at_.peek() == ' ' && is_digit(at_.peek(1)));
    if (unit == nullptr ||
        (is_alone && name.size() <= 2 && is_capital(name.front()) && name != "Hr")) {
      return false;
    }
    if (name.size() > 1 && !is_digit(at_.peek(1))) at_.take('.');
    at_.take("(s)");
    return add(magnitude, name == "m" && last_.seconds == kYear ? kMonthUnit : *unit);
  }

  bool take_term() {
    if (to_lower(at_.peek()) == 'a') {
      if (at_.take_without_case("a few ")) return take_unit_of({.whole = "3"});
      return (at_.take_without_case("an ") || at_.take_without_case("a ")) && take_unit_of(kOne);
    }
    Digits digits;
    if (!take_digits(at_, digits)) return false;
    fit_ = {fit_.point && digits.fit.point, fit_.comma && digits.fit.comma};
    const Magnitude& magnitude = digits.under(resolved_.decimal);
    // 1h30
    if (at_.done() && last_.seconds == kHour && cell_.text.end()[-3] == 'h') {
      return is_digits(cell_.text.substr(cell_.text.size() - 2)) && add(magnitude, {kMinute});
    }
    return fit_.any() && take_unit_of(magnitude);
  }

  // Moves on to the next term, if there is one.
  bool take_joint() {
    Cursor after = at_;
    const bool comma = after.take(',');
    after.take_spaces();
    if (!is_digit(after.peek())) {
      after.take("and ");
      const bool plus = after.take('+');
      if (!is_digit(after.peek())) return false;
      clock_counts_up_ = plus;
    }
    clock_counts_up_ = clock_counts_up_ || comma;
    at_ = after;
    return true;
  }

  [[nodiscard]] bool at_clock() const {
    Cursor after = at_;
    if (after.take_digits().empty()) return false;
    const bool may_have_days =
        !has_terms() && (after.take('-') || after.take('.') || after.take(' '));
    if (may_have_days && after.take_digits().empty()) return false;
    return after.peek() == ':';
  }

  bool take_terms() {
    do {
      if (at_clock()) return take_clock_term();
      if (!take_term()) return false;
    } while (!at_.done() && take_joint());
    return true;
  }

  // Two parts are minutes and seconds, but after days they are hours and minutes.
  bool take_clock_term() {
    std::array<Magnitude, 4> parts{};
    std::size_t count = 0;
    parts[count++].whole = at_.take_digits();
    const bool has_days = at_.peek() != ':';
    do {
      at_.skip(1);
      const std::string_view digits = parts[count++].whole = at_.take_digits();
      const bool is_hours = has_days && count == 2;
      const std::string_view most = count > 2 ? "60" : "59";  // a leap second, as `time` allows
      if (is_hours ? digits.size() > 2 : digits.size() != 2 || digits > most) return false;
    } while (count < parts.size() && at_.peek() == ':');
    if (is_digit(at_.peek(1)) && (at_.take('.') || at_.take(','))) {
      parts[count - 1].fraction = at_.take_digits();
    }
    // 00:00:10:05 is as likely a timecode or part of an address.
    if (count == 4 && !has_days) cell_.telling = parts[0].whole.size() != 2;
    constexpr std::array<std::uint64_t, 4> kSeconds = {kDay, kHour, kMinute, 1};
    const std::size_t first = has_days ? 0 : has_terms() ? 1 : kSeconds.size() - count;
    if (first + count > kSeconds.size()) return false;
    // Python writes an hour ago as "-1 day, 23:00:00".
    const bool subtracts = negative_ && clock_counts_up_ && last_.seconds == kDay;
    for (std::size_t i = 0; i < count; ++i) {
      if (subtracts ? !sum_.subtract(parts[i], kSeconds[first + i])
                    : !add(parts[i], {kSeconds[first + i]})) {
        return false;
      }
    }
    return true;
  }

  Cell& cell_;
  Cursor at_;
  const ResolvedType& resolved_;
  ExactSum sum_;
  TimeUnit last_;
  MarkFit fit_{true, true};
  Remark remark_;
  bool negative_ = false;
  bool past_ = false;
  bool future_ = false;
  bool clock_counts_up_ = false;
};

MarkFit read_duration(Cell& cell, const ResolvedType& resolved, Bytes& out) {
  return DurationScanner(cell, resolved).scan(out);
}

class DurationType : public MarkedType {
 public:
  DurationType()
      : MarkedType({.name = "duration",
                    .a_value = "a duration",
                    .values = "durations",
                    .openings = kDurationOpenings,
                    .opens_with_qualifier = true,
                    .clues = DurationClue::kCount},
                   read_duration) {}

  void resolve(const TypeSpec& spec, const CellRules& rules, const TypeStats& stats,
               ResolvedType& resolved) const override {
    MarkedType::resolve(spec, rules, stats, resolved);
    if (stats.count(DurationClue::kPast) != 0 && stats.count(DurationClue::kFuture) != 0) {
      resolved.variant = kFutureIsNegative;
    }
  }
};

}  // namespace

const Type& duration_type() {
  static const DurationType kType;
  return kType;
}

}  // namespace rowsort::keys

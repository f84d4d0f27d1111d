#include "values/quantities.h"

#include "values/number.h"
#include "values/units.h"

namespace rowsort::values {
namespace {

constexpr Magnitude kOne = {.whole = "1"};

class DurationScanner {
 public:
  DurationScanner(std::string_view text, char mark) : text_(text), at_(text), mark_(mark) {}

  DurationFit scan(bool negates_future, Bytes& out) {
    if (text_ == "0") {
      sum_.move_to(out, /*negative=*/false);
      return {.marks = fit_, .is_evidence = false};
    }
    if (!is_digit(at_.peek())) take_prefixes();
    if (!(at_.take('P') ? take_iso() : take_terms() || take_day_word()) || !take_suffix())
      return {};
    const std::size_t begin = out.size();
    sum_.move_to(out, negative_ != (future_ && negates_future));
    append_annotation(out, begin, annotation_);
    return {fit_, is_evidence_, past_, future_};
  }

 private:
  void take_prefixes() {
    future_ = at_.take_without_case("in ");
    past_ = !future_ && at_.take_any({"vor ", "il y a ", "hace "});
    // Docker says this of a container, and uptime of the machine.
    if (!future_ && !past_ && is_digit(at_.peek(3))) at_.take("up ");
    if (!future_ && !past_) at_.take("Up ");
    take_qualifier(at_, annotation_);
    negative_ = at_.take_sign();
  }

  bool take_suffix() {
    at_.take_spaces();
    if (at_.done()) return true;
    past_ = past_ || at_.take_without_case("ago") || at_.take("前");
    future_ = future_ || (!past_ && at_.take_any({"from now", "left", "remaining"}));
    at_.take("old");
    at_.take_spaces();
    if (at_.rest() == "+") annotation_.text = "+";
    return at_.done() || at_.rest() == "+" || take_annotation(at_, annotation_);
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
    at_ = Cursor(text_);
    is_evidence_ = false;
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
      constexpr std::array<std::uint64_t, 7> kSeconds = {kYear, kMonth,  7 * kDay, kDay,
                                                         kHour, kMinute, 1};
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
    const TimeUnit* unit = time_unit_named(name);
    // Case matters in the symbols: 5M is a size, and so is 5 Mo.
    const bool is_alone = !has_terms() && !(at_.peek() == ' ' && is_digit(at_.peek(1)));
    if (unit == nullptr ||
        (is_alone && name.size() <= 2 && is_capital(name.front()) && name != "Hr")) {
      return false;
    }
    if (name.size() > 1 && !is_digit(at_.peek(1))) at_.take('.');
    at_.take("(s)");
    return add(magnitude, name == "m" && last_.seconds == kYear ? TimeUnit{kMonth} : *unit);
  }

  bool take_term() {
    if (to_lower(at_.peek()) == 'a') {
      if (at_.take_without_case("a few ")) return take_unit_of({.whole = "3"});
      return (at_.take_without_case("an ") || at_.take_without_case("a ")) && take_unit_of(kOne);
    }
    Digits digits;
    if (!take_digits(at_, digits)) return false;
    fit_ = fit_ & digits.fit;
    const Magnitude& magnitude = digits.under(mark_);
    // 1h30
    if (at_.done() && last_.seconds == kHour && text_.end()[-3] == 'h') {
      return is_digits(text_.substr(text_.size() - 2)) && add(magnitude, {kMinute});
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
    if (count == 4 && !has_days) is_evidence_ = parts[0].whole.size() != 2;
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

  std::string_view text_;
  Cursor at_;
  char mark_;
  ExactSum sum_;
  TimeUnit last_;
  MarkFit fit_{true, true};
  Annotation annotation_;
  bool is_evidence_ = true;
  bool negative_ = false;
  bool past_ = false;
  bool future_ = false;
  bool clock_counts_up_ = false;
};

SizeUnit unit_kind(std::string_view unit, const Magnitude& magnitude) {
  if (unit.empty()) return SizeUnit::kNone;
  if (unit == "B") return magnitude.whole == "0" ? SizeUnit::kSurelyBytes : SizeUnit::kLoneB;
  const bool may_be_scale = unit == "K" || unit == "k" || unit == "M" || unit == "T";
  return may_be_scale ? SizeUnit::kLoneLetter : SizeUnit::kSurelyBytes;
}

}  // namespace

DurationFit append_duration(std::string_view text, char mark, bool negates_future, Bytes& out) {
  return DurationScanner(text, mark).scan(negates_future, out);
}

SizeFit append_size(std::string_view text, char mark, Bytes& out) {
  Cursor at(text);
  Annotation annotation;
  const bool qualified = !is_digit(at.peek()) && take_qualifier(at, annotation);
  const bool negative = at.take_sign();
  Digits digits;
  if (!take_digits(at, digits)) return {};
  at.take_spaces();
  const std::string_view unit = at.take_while([](char c) { return is_letter(c) || !is_ascii(c); });
  const std::uint64_t factor = unit.empty() ? 1 : bytes_in(unit);
  if (factor == 0) return {};
  // Docker adds "(virtual 5MB)".
  const SizeUnit kind =
      text.ends_with("B)") ? SizeUnit::kSurelyBytes : unit_kind(unit, digits.either());
  at.take_spaces();
  // And it writes what is used as "9MiB / 2GiB".
  if (kind == SizeUnit::kSurelyBytes && at.rest().starts_with("/ ") && is_digit(at.peek(2))) {
    annotation.text = at.rest();
    at.skip(at.left());
  }
  // With an annotation, 950K is left to `number`.
  if ((qualified || !at.done()) &&
      (kind != SizeUnit::kSurelyBytes || (!at.done() && !take_annotation(at, annotation)))) {
    return {};
  }
  if (!digits.fit.under(mark)) return {digits.fit, kind};
  const std::size_t begin = out.size();
  ExactSum sum;
  sum.add(digits.under(mark), factor);
  sum.move_to(out, negative);
  append_annotation(out, begin, annotation);
  return {digits.fit, kind};
}

}  // namespace rowsort::values

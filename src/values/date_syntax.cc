#include <array>
#include <utility>

#include "values/calendar_names.h"
#include "values/date.h"
#include "values/date_time.h"

namespace rowsort::values {
namespace {

namespace chrono = std::chrono;

// The Japanese eras and the Taiwanese, each with the year before its first.
constexpr auto kEras = std::to_array<std::pair<std::string_view, unsigned>>({{"令和", 2018},
                                                                             {"平成", 1988},
                                                                             {"昭和", 1925},
                                                                             {"大正", 1911},
                                                                             {"明治", 1867},
                                                                             {"民國", 1911}});

bool is_date_mark(char c) { return c == '/' || c == '-' || c == '.'; }

class DateScanner {
 public:
  DateScanner(Cursor at, Stamp& stamp, bool year_first)
      : at_(at), stamp_(stamp), year_first_(year_first) {}

  // Takes a day and a time, and sets `end` after them.
  bool scan_start_of_line(Cursor& end) {
    in_line_ = true;
    const bool has_day =
        is_digit(at_.peek()) ? take_from_digits() : take_month() && take_after_month();
    const bool is_sure = stamp_.has_year && stamp_.mark == 0;
    if (!has_day || (!has_time_ && !take_joined_time_in_line(at_, stamp_, is_sure))) return false;
    end = at_;
    return true;
  }

  bool scan_cell() {
    if (at_time_of_day(at_)) {
      if (!take_time_of_day(at_, stamp_)) return false;
      has_time_ = true;
      at_.take_any({",", "-", "on "});
      at_.take_spaces();
    }
    if (!(is_digit(at_.peek()) ? take_from_digits() : take_from_word())) return false;
    return at_.done() || (!has_time_ && take_rest_of_stamp(at_, stamp_));
  }

 private:
  // Whatever stands between a month's name and a number.
  void skip_separator() {
    if (at_.take('-') || at_.take('/')) return;
    at_.take('.');
    if (at_.take('-')) return;
    if (!in_line_ || at_.peek(1) == ' ') at_.take(',');  // or it is a delimiter
    if (at_.take_spaces() && is_letter(at_.peek())) at_.take_any({"of ", "de ", "del "});
  }

  void skip_ordinal_ending() {
    if (is_ascii(at_.peek()) && !is_letter(at_.peek())) return;
    for (const std::string_view ending : {"st", "nd", "rd", "th", "er", "º", "°"}) {
      if (at_.take_without_case(ending)) return;
    }
  }

  bool take_month() {
    Cursor after = at_;
    // Many a foreign month is an English word, as "out" and "set" are.
    const unsigned month =
        in_line_ ? english_month(after.take_letters()) : month_named(take_name(after)).number;
    if (month == 0) return false;
    stamp_.month = month;
    at_ = after;
    return true;
  }

  bool take_year(bool may_be_short) {
    if (may_be_short && !is_digit(at_.peek())) at_.take_any({"'", "’"});
    const std::string_view digits = at_.take_digits();
    const bool is_short = may_be_short && digits.size() == 2;
    if (digits.size() != 4 && !is_short) return false;
    stamp_.year = static_cast<unsigned>(value_of(digits));
    if (is_short) stamp_.set_two_digit_year(stamp_.year);
    if (!at_.done()) at_.take_any({" г.", " г", "г.", " года", " р.", " r."});
    return true;
  }

  // A quarter or a half, by its first month. T, K and S are other languages' letters.
  bool set_period(char letter, char digit) {
    const unsigned months = letter == 'H' || letter == 'S' ? 6 : 3;
    stamp_.month = static_cast<unsigned>(digit - '1') * months + 1;
    return digit >= '1' && digit <= '4' && stamp_.month <= 12;
  }

  bool take_period() {
    const char letter = at_.peek() == 'q' ? 'Q' : at_.peek();
    const bool year_touches = letter == 'Q' && at_.left() == 6 &&
                              (at_.rest().substr(2, 2) == "19" || at_.rest().substr(2, 2) == "20");
    if (!is_digit(at_.peek(1)) || (is_digit(at_.peek(2)) && !year_touches) ||
        std::string_view("QHTSK").find(letter) == std::string_view::npos ||
        !set_period(letter, at_.peek(1))) {
      return false;
    }
    at_.skip(2);
    return true;
  }

  bool take_year_of_period(bool may_be_short) {
    skip_separator();
    if (at_.take("FY")) at_.take(' ');
    return take_year(may_be_short) && at_.done();
  }

  bool take_from_digits() {
    const std::string_view first = at_.take_digits();
    if (first.size() > 8) return false;
    const auto value = static_cast<unsigned>(value_of(first));
    if (first.size() == 8 || (first.size() == 6 && year_first_)) {
      stamp_.set_joined_day(first);
      return at_.done() || at_.peek() == 'T' || (at_.peek() == ' ' && at_.peek(3) == ':');
    }
    if (first.size() == 4 || (first.size() == 2 && year_first_)) {
      stamp_.year = value;
      if (first.size() == 2) stamp_.set_two_digit_year(value);
      return take_after_year();
    }
    stamp_.day = value;
    return first.size() <= 2 && !at_.done() && !year_first_ && take_after_first_number(first);
  }

  // 2024-03-05, 2024/3/5, 2024. 3. 5., 2024-Mar-05, 2024年3月5日, or a month, quarter or week.
  bool take_after_year() {
    if (at_.take_any({"年", "년"})) {
      at_.take(' ');
      return at_.take_number(1, 2, stamp_.month) && take_after_counted_month();
    }
    const char mark = at_.peek();
    const bool has_mark = is_date_mark(mark) || mark == ':' || mark == ' ';
    if (has_mark) at_.skip(1);
    const bool spaced = mark == '.' && at_.take(' ');
    if (!is_digit(at_.peek())) return take_word_after_year();
    const std::string_view second = at_.take_digits();
    if (!has_mark || second.size() > 3) return false;
    stamp_.month = static_cast<unsigned>(value_of(second));
    if (second.size() == 3) {
      // An invoice's number is spelt the same way, so it is no evidence of a date.
      stamp_.is_evidence = !at_.done();
      return mark == '-' && stamp_.set_day_of_year(stamp_.month);
    }
    if (at_.done()) return mark == '-' || mark == '/';
    if (!at_.take(mark) || (spaced && !at_.take(' ')) || !at_.take_number(1, 2, stamp_.day)) {
      return false;
    }
    if (mark == '.' && !is_digit(at_.peek(1))) at_.take('.');
    // Cameras write 2024:03:05 10:00:00. With spaces, it may as well be a telephone number.
    return mark == ':' ? !at_.done() : mark != ' ';
  }

  bool take_word_for_week() {
    Cursor after = at_;
    if (after.take_any({"Week", "Wk", "KW", "CW"})) {
      after.take(' ');
    } else if (!after.take('W')) {
      return false;
    }
    if (is_digit(after.peek())) at_ = after;
    return is_digit(after.peek());
  }

  // 令和6年1月2日, after the era. Its first year has a word for a number.
  bool take_year_of_era(unsigned year_before) {
    unsigned year = 1;
    if (!at_.take("元") && !at_.take_number(1, 3, year)) return false;
    stamp_.year = year_before + year;
    return at_.rest().starts_with("年") && take_after_year();
  }

  bool take_word_after_year() {
    if (take_word_for_week()) {
      unsigned week = 0;
      unsigned weekday = 1;
      if (!at_.take_number(1, 2, week)) return false;
      const bool has_weekday = at_.take('-') || is_digit(at_.peek());
      return (!has_weekday || at_.take_number(1, 1, weekday)) && set_iso_week(week, weekday);
    }
    if (at_.peek() == 'M' && is_digit(at_.peek(1))) {
      at_.skip(1);
      return at_.take_number(1, 2, stamp_.month) && at_.done();
    }
    if (take_period()) return at_.done();
    if (!take_month()) return false;
    skip_separator();
    if (at_.done()) return true;
    if (!at_.take_number(1, 2, stamp_.day)) return false;
    at_.take('.');
    return true;
  }

  bool take_after_counted_month() {
    if (!at_.take_any({"月", "월"})) return false;
    if (at_.done()) return true;
    at_.take(' ');
    if (!at_.take_number(1, 2, stamp_.day) || !at_.take_any({"日", "일", "号"})) return false;
    has_time_ = is_digit(at_.peek());
    return !has_time_ ||
           (in_line_ ? take_time_in_line(at_, stamp_) : take_time_of_day(at_, stamp_));
  }

  // Week 1 holds 4 January, and a week belongs to the year of its Thursday.
  bool set_iso_week(unsigned week, unsigned weekday) {
    const chrono::year year(static_cast<int>(stamp_.year));
    const chrono::sys_days fourth = year / 1 / 4;
    const chrono::sys_days monday = fourth - (chrono::weekday(fourth) - chrono::Monday) +
                                    chrono::weeks(static_cast<int>(week) - 1);
    return weekday >= 1 && weekday <= 7 &&
           chrono::year_month_day(monday + chrono::days(3)).year() == year &&
           stamp_.set_day(monday + chrono::days(weekday - 1));
  }

  bool take_after_first_number(std::string_view first) {
    const char mark = at_.peek();
    const bool spaced = mark == '.' && at_.peek(1) == ' ';
    if (is_date_mark(mark) && is_digit(at_.peek(spaced ? 2 : 1))) {
      at_.skip(spaced ? 2 : 1);
      return take_numeric(first.size(), mark, spaced);
    }
    if (mark == '\xE6' || mark == '\xEC') {  // 3月5日
      stamp_.month = stamp_.day;
      stamp_.leave_out_year();
      return at_.left() > 3 && take_after_counted_month();
    }
    if (first.size() == 1 && (at_.take('Q') || at_.take('H'))) {
      stamp_.day = 1;
      return set_period(mark, first.front()) && take_year_of_period(/*may_be_short=*/true);
    }
    if (in_line_ && mark == ',') return false;  // the number is another cell
    skip_ordinal_ending();
    skip_separator();
    if (take_month()) return take_after_day_and_month(first.size());
    stamp_.day = 1;
    return first.size() == 1 &&
           at_.take_any({"Quarter", "quarter", "Qtr", "Quartal", "trimestre"}) &&
           set_period('Q', first.front()) && take_year_of_period(/*may_be_short=*/false);
  }

  // 5/3/2024, 5. 3. 2024 or 03/2024, after the first mark.
  bool take_numeric(std::size_t first_size, char mark, bool spaced) {
    const std::string_view second = at_.take_digits();
    if (second.size() == 4) {
      stamp_.year = static_cast<unsigned>(value_of(second));
      stamp_.month = std::exchange(stamp_.day, 1);
      return at_.done() && stamp_.year >= 1700 && stamp_.year < 2200;
    }
    if (second.size() > 2 || !at_.take(mark)) return false;
    if (spaced) at_.take(' ');
    stamp_.month = static_cast<unsigned>(value_of(second));
    stamp_.mark = mark;
    // 1.2.10 is more likely a version.
    const bool padded = first_size == 2 && second.size() == 2;
    if (!take_year(/*may_be_short=*/mark != '.' || padded || spaced || in_line_)) return false;
    if (mark == '.' && !stamp_.has_short_year && at_.left() == 1) at_.take('.');
    return true;
  }

  // A year, a time, both in either order, or neither.
  bool take_after_day_and_month(std::size_t day_digits) {
    const Cursor before = at_;
    skip_separator();
    if (at_.done()) {
      stamp_.leave_out_year(day_digits == 2 && !has_time_);
      return before.left() <= 1 && before.peek() != '-';
    }
    if (in_line_ && at_time_of_day(at_)) {
      has_time_ = take_time_in_line(at_, stamp_);
      if (has_time_ && !take_late_year_in_line(at_, stamp_)) stamp_.leave_out_year();
      return has_time_;
    }
    if (at_time_of_day(at_) && at_.since(before).ends_with(' ') && !has_time_) {
      has_time_ = true;
      if (!take_time_of_day(at_, stamp_)) return false;
      if (at_.done()) {
        stamp_.leave_out_year();
      } else if (!take_year(/*may_be_short=*/false)) {
        return false;
      }
      take_zones(at_, stamp_.zone);
      return true;
    }
    if (!is_letter(at_.peek())) return take_year(/*may_be_short=*/true);
    at_ = before;
    stamp_.leave_out_year();
    return true;
  }

  // March 5, 2024; Mar 2024; Mar-24; Mar 5 10:00:00 2024; Q1 2024; FY24 Q1; or W10 2024.
  bool take_from_word() {
    const bool is_quarter = to_lower(at_.peek()) == 'q';
    if (take_period()) return take_year_of_period(is_quarter || at_.peek() != '-');
    if (at_.take("FY")) {
      at_.take(' ');
      if (!take_year(/*may_be_short=*/true)) return false;
      skip_separator();
      return take_period() && at_.done();
    }
    for (const auto& [name, year_before] : kEras) {
      if (!is_ascii(at_.peek()) && at_.take(name)) return take_year_of_era(year_before);
    }
    if (unsigned week = 0; take_word_for_week()) {
      return at_.take_number(1, 2, week) && !is_digit(at_.peek()) &&
             take_year_of_period(/*may_be_short=*/false) && set_iso_week(week, 1);
    }
    return take_month() && take_after_month();
  }

  bool take_after_month() {
    const Cursor before = at_;
    skip_separator();
    if (in_line_) at_.take_spaces();  // which pad the day
    const std::size_t digits = Cursor(at_).take_digits().size();
    const bool spaced = at_.since(before).ends_with(' ');
    if (digits == 0 || digits == 4 || (digits == 2 && at_.left() == 2 && !spaced)) {
      return !in_line_ && take_year(/*may_be_short=*/true);
    }
    if (digits > 2 || before.left() == 1) return false;  // MARCH1 is a gene
    at_.take_number(1, 2, stamp_.day);
    const bool is_bare = at_.done();
    skip_ordinal_ending();
    return take_after_day_and_month(is_bare ? digits : 0);
  }

  Cursor at_;
  Stamp& stamp_;
  bool year_first_;
  bool in_line_ = false;
  bool has_time_ = false;
};

}  // namespace

bool parse_date(std::string_view text, Stamp& stamp, bool year_first) {
  // Web logs put their stamps in brackets.
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  Cursor at(text);
  const std::string_view word = take_name(at);
  if (english_weekday(word) == 0) {
    if (DateScanner(Cursor(text), stamp, year_first).scan_cell()) return true;
    if (word.empty() || at.done() || weekday_named(word).number == 0) return false;
    stamp = {};
  }
  at.take('.');
  at.take(',');
  at.take_spaces();
  at.take_any({"den ", "der ", "the "});
  return DateScanner(at, stamp, year_first).scan_cell();
}

bool take_stamp(Cursor& at, Stamp& stamp) {
  return DateScanner(at, stamp, /*year_first=*/false).scan_start_of_line(at);
}

}  // namespace rowsort::values

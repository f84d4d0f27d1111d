#include "format/log/log_line.h"

#include <algorithm>

#include "format/json/members.h"
#include "format/log/words.h"

namespace rowsort::format {
namespace {

void set_no_time(const char* at, EntryLine& line) { line.stamp = {{}, at, at, StampForm::kNone}; }

// Docker's entries have a stream where others have a level.
bool has_level_field(Syntax syntax, std::string_view body) {
  return !find_named_level(syntax, body).name.empty() ||
         (syntax == Syntax::kJson && body.starts_with(R"({"log":")"));
}

bool read_fields(Syntax syntax, std::string_view body, const BodyRules& rules, EntryLine& line) {
  if (find_time(syntax, body, rules.time_field, line.stamp).empty() ||
      (syntax != rules.syntax && !has_level_field(syntax, body))) {
    return false;
  }
  line.syntax = syntax;
  line.place = StampPlace::kAfterTags;
  return true;
}

// RFC 5424's "<14>1 - host".
bool read_nil_stamp(std::string_view body, EntryLine& line) {
  Cursor at(body);
  unsigned priority = 0;
  if (!at.take('<') || !at.take_number(1, 3, priority) || !at.take(">1 - ")) return false;
  set_no_time(at.rest().data() - 1, line);
  line.place = StampPlace::kAfterTags;
  return true;
}

void settle_last_word(const BodyRules& rules, EntryLine& line) {
  LogStamp& stamp = line.stamp;
  if (rules.has_meridiem_host && ends_with_meridiem(stamp)) {
    read_stamp({stamp.begin, stamp.end - 3}, stamp);
  }
  if (!rules.has_zone_words && rules.short_offset == 0) return;
  LogStamp zoned = stamp;
  if (take_doubtful_zone(line.body, zoned) &&
      (zoned.zone.is_explicit ? zoned.zone.offset == rules.short_offset : rules.has_zone_words)) {
    stamp = zoned;
  }
}

bool read_body(std::string_view body, const BodyRules& rules, const StampPlaces& places,
               EntryLine& line) {
  line.body = body;
  line.syntax = Syntax::kText;
  Syntax opening = Syntax::kText;
  if (!body.empty() && !is_digit(body[0])) {
    body = line.body = without_bom(body);
    if (starts_object(trim(body))) opening = Syntax::kJson;
    if (pair_name_size(body) > 0) opening = Syntax::kPairs;
    if (read_nil_stamp(body, line)) return true;
  }
  if (opening == Syntax::kJson && is_blank(body[0])) {  // it may be a part of another
    line.body = trim(body);
    return rules.syntax == opening && read_fields(opening, line.body, rules, line);
  }
  if (opening != Syntax::kText && read_fields(opening, body, rules, line)) return true;
  // The dates in an object's strings are no stamps.
  line.place = opening == Syntax::kJson ? StampPlace::kNone : find_stamp(body, places, line.stamp);
  if (line.place != StampPlace::kNone) {
    settle_last_word(rules, line);
    return true;
  }
  line.syntax = opening;
  set_no_time(body.data(), line);
  return opening != Syntax::kText && opening == rules.syntax;
}

// grep joins the name with hyphens to the lines round a match.
bool read_context_line(std::string_view text, const BodyRules& rules, EntryLine& line) {
  const std::string_view name = first_word(text.substr(0, kMaxPrefixBytes));
  for (std::size_t at = name.find('-', 1); at < name.size(); at = name.find('-', at + 1)) {
    if (name.data() == text.data() && read_body(text.substr(at + 1), rules, {}, line) &&
        line.place == StampPlace::kAfterTags) {
      return true;
    }
  }
  return false;
}

[[gnu::noinline]] bool read_prefixed(std::string_view text, const LineRules& rules,
                                     EntryLine& line) {
  const std::string_view body = without_prefix(text, rules.prefix);
  const auto writer = rules.writers.find(writer_of(text, rules.prefix));
  const bool is_known = writer != rules.writers.end();
  const BodyRules& own = is_known ? writer->second : rules.body;
  if (body.size() < text.size() && read_body(body, own, own.places, line)) {
    if (rules.prefix != LinePrefix::kName && line.syntax == Syntax::kText &&
        line.place == StampPlace::kAfterTags) {
      line.place = StampPlace::kAfterWords;
    }
    return true;
  }
  if (is_known) return false;
  // What looks like a prefix may be the start of a line that has none.
  return (read_body(text, rules.body, {}, line) && line.place == StampPlace::kAfterTags) ||
         (rules.prefix == LinePrefix::kName && read_context_line(text, rules.body, line));
}

}  // namespace

bool read_entry_line(std::string_view text, const LineRules& rules, EntryLine& line) {
  line.text = text;
  return rules.prefix == LinePrefix::kNone ? read_body(text, rules.body, rules.body.places, line)
                                           : read_prefixed(text, rules, line);
}

bool starts_entry(std::string_view text, const LineRules& rules) {
  if (rules.prefix == LinePrefix::kNone && rules.body.syntax != Syntax::kText && !text.empty() &&
      (rules.body.syntax == Syntax::kJson ? starts_object(text)
                                          : is_letter(text[0]) && pair_name_size(text) > 0)) {
    return true;
  }
  EntryLine line;
  return read_entry_line(text, rules, line);
}

bool read_entry_line_untimed(std::string_view text, const LineRules& rules, EntryLine& line) {
  if (rules.prefix != LinePrefix::kNone || rules.body.syntax != Syntax::kJson ||
      !starts_object(text)) {
    return read_entry_line(text, rules, line);
  }
  line.text = line.body = text;
  line.syntax = Syntax::kJson;
  line.stamp.begin = line.stamp.end = text.data();
  line.stamp.form = StampForm::kNone;
  return true;
}

bool take_doubtful_zone(std::string_view line, LogStamp& stamp) {
  Cursor at({stamp.end, line.end()});
  // With no year, it is syslog's host.
  if (stamp.zone != values::Zone() || stamp.form == StampForm::kNoYear || !at.take(' '))
    return false;
  const std::string_view word =
      at.take_while([](char c) { return !is_blank(c) && c != ':' && c != ']'; });
  Cursor offset(word);
  values::Zone zone;
  if (is_upper_case(word) && values::offset_of(word)) {
    zone.name = word;
  } else if (word.size() != 3 || !values::take_offset(offset, zone) || !offset.done() ||
             zone.offset < -12 * 3600) {
    return false;
  }
  stamp.zone = zone;
  stamp.end = word.end();
  return true;
}

bool ends_with_meridiem(const LogStamp& stamp) {
  const std::string_view written(stamp.begin, stamp.end);
  return stamp.form == StampForm::kNoYear && (written.ends_with(" am") || written.ends_with(" pm"));
}

}  // namespace rowsort::format

#include "format/log/named_fields.h"

#include <array>
#include <climits>
#include <utility>

#include "format/json/members.h"
#include "format/log/words.h"
#include "values/word_table.h"

namespace rowsort::format {
namespace {

// Names by rank, the likeliest first.
using Ranked = values::WordEntry<int>;
constexpr values::WordTable kTimeFields(std::to_array<Ranked>({
    {"@timestamp @t __realtime_timestamp", 0},
    {"time ts timestamp", 1},
    {"t _time asctime datetime eventtime event_time instant log_time logtime timemillis "
     "timeunixnano time_iso8601 time_local requestreceivedtimestamp",
     2},
    {"date startutc msg", 3},
}));
constexpr values::WordTable kLevelFields(std::to_array<Ranked>({
    {"level log.level @level @l", 0},
    {"lvl loglevel log_level levelname level_name severity severitytext severity_text", 1},
    {"s l priority log", 2},  // only if they hold a level of the scale
}));
constexpr values::WordTable kMessageFields(std::to_array<Ranked>({
    {"message msg @message @m short_message", 0},
    {"@mt log", 1},
}));

struct Field {
  std::string_view name;
  std::string_view token;  // as it is written
  std::string_view value;  // without its quotes
};

// Until `use` returns false.
template <class Use>
void for_each_field(Syntax syntax, std::string_view line, Use use) {
  if (syntax == Syntax::kJson) {
    for (JsonMembers member(line); member.next();) {
      if (!use(Field{member.name(), member.token(), member.value()})) return;
    }
    return;
  }
  while (const auto pair = take_pair(line)) {
    std::string_view value = pair->value;
    if (value.starts_with('"') || value.starts_with('\'')) {
      value = value.substr(1, value.size() - (value.back() == value.front() ? 2 : 1));
    }
    if (!pair->name.empty() && !use(Field{pair->name, pair->value, value})) return;
  }
}

// MongoDB's {"$date": ...}, or seconds with their nanoseconds.
bool read_time_object(std::string_view object, LogStamp& stamp) {
  JsonMembers member(object);
  if (!member.next()) return false;
  if (!read_epoch(member.value(), stamp)) return read_stamp(member.value(), stamp);
  if (member.next() && member.name().starts_with("nano") && member.value().size() <= 9 &&
      is_digits(member.value())) {
    stamp.clock.nanos = static_cast<std::uint32_t>(value_of(member.value()));
  }
  return true;
}

// Firewalls write date=2024-03-05 time=08:30:00.
bool add_day(std::string_view pairs, LogStamp& stamp) {
  std::string_view day = find_value(pairs, "date");
  if (day.size() > 1 && day[0] == '"') day = day.substr(1, day.size() - 2);
  values::Stamp read;
  if (day.empty() || !values::parse_date(day, read) || !read.has_year || read.mark != 0 ||
      !read.is_valid(/*day_first=*/true)) {
    return false;
  }
  stamp.year = read.year;
  stamp.month = read.month;
  stamp.day = read.day;
  stamp.form = StampForm::kDated;
  return true;
}

bool read_time(Syntax syntax, std::string_view line, const Field& field, LogStamp& stamp) {
  if (field.value.empty()) return false;
  if (equal_without_case(field.name, "msg")) {  // Linux's "audit(1709627400.123:7):"
    Cursor at(field.value);
    return at.take("audit(") && read_epoch(at.take_while([](char c) { return c != ':'; }), stamp);
  }
  if (read_epoch(field.value, stamp)) return true;
  // A pair's stamp may have blanks and no quotes.
  const std::string_view text =
      syntax == Syntax::kPairs ? std::string_view(field.value.begin(), line.end()) : field.value;
  if (!(field.token[0] == '{' ? read_time_object(text, stamp) : read_stamp(text, stamp)))
    return false;
  return stamp.form != StampForm::kClock || (syntax == Syntax::kPairs && add_day(line, stamp));
}

Level level_of(const Field& field) {
  const std::string_view value = field.value;
  if (field.name == "log") {  // the Elastic Common Schema's, if it is nested
    for (JsonMembers member(field.token); member.next();) {
      if (member.name() == "level") return {member.value(), level_named(member.value())};
    }
    return {};
  }
  if (equal_without_case(field.name, "priority")) {  // the journal's
    const bool is_syslogs = field.name == "PRIORITY" && value.size() == 1 && is_digits(value);
    return {value, is_syslogs ? level_of_priority(value_of(value)) : ""};
  }
  if (value.size() == 2 && value[0] == 'D' && is_digit(value[1])) return {value, "debug"};
  // Node's loggers count in tens, and a level of their users' may lie between.
  constexpr std::array kTens = {"trace", "debug", "info", "warn", "error", "fatal"};
  const bool is_nodes = field.name == "level" && value.size() == 2 && value[0] >= '1' &&
                        value[0] <= '6' && (value[1] == '0' || value[1] == '5');
  return {value, is_nodes ? kTens.at(value[0] - '1') : level_named(value)};
}

std::string_view cell_of(Syntax syntax, const Field& field, char*& to) {
  if (syntax == Syntax::kPairs) return unquote_word(field.token, to);
  if (field.token == "null") return field.token.substr(0, 0);
  if (field.token[0] != '"' || field.value.find('\\') == std::string_view::npos) return field.value;
  char* const end = unescape_json(field.value, to);
  return end == nullptr ? field.value : std::string_view(std::exchange(to, end), end);
}

}  // namespace

std::string_view find_time(Syntax syntax, std::string_view line, std::string_view usual,
                           LogStamp& stamp) {
  std::string_view found;
  if (!usual.empty()) {
    for_each_field(syntax, line, [&](const Field& field) {
      if (field.name == usual && read_time(syntax, line, field, stamp)) found = field.name;
      return found.empty();
    });
    if (!found.empty()) return found;
  }
  int best = INT_MAX;
  for_each_field(syntax, line, [&](const Field& field) {
    const int* const rank = kTimeFields.find(field.name);
    if (LogStamp read; rank != nullptr && *rank < best && read_time(syntax, line, field, read)) {
      best = *rank;
      found = field.name;
      stamp = read;
    }
    return best > 0;
  });
  return found;
}

Level find_named_level(Syntax syntax, std::string_view line) {
  constexpr int kOffTheScale = 10;
  Level found;
  int best = INT_MAX;
  for_each_field(syntax, line, [&](const Field& field) {
    // Serilog leaves out its usual level.
    if (field.name == "@t" && best == INT_MAX) found = {field.value.substr(0, 0), "info"};
    const int* const rank = kLevelFields.find(field.name);
    const Level level = rank != nullptr && field.token != "null" ? level_of(field) : Level();
    if (level.written.empty() || (level.name.empty() && *rank == 2)) return true;
    if (const int own = *rank + (level.name.empty() ? kOffTheScale : 0); own < best) {
      best = own;
      found = level;
    }
    return best > 0;
  });
  return found;
}

std::string_view find_message(Syntax syntax, std::string_view line, char*& to) {
  Field found;
  int best = INT_MAX;
  for_each_field(syntax, line, [&](const Field& field) {
    const int* const rank = kMessageFields.find(field.name);
    if (rank != nullptr && *rank < best && (*rank == 0 || !field.token.starts_with('{'))) {
      best = *rank;
      found = field;
    }
    return best > 0;
  });
  return best == INT_MAX ? std::string_view() : cell_of(syntax, found, to);
}

std::string_view find_field(Syntax syntax, std::string_view line, std::string_view name,
                            char*& to) {
  std::string_view cell;
  for_each_field(syntax, line, [&](const Field& field) {
    if (field.name == name) cell = cell_of(syntax, field, to);
    return field.name != name;
  });
  return cell;
}

}  // namespace rowsort::format

#include "format/log/line_rules.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "format/json/members.h"
#include "format/log/words.h"

namespace rowsort::format {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::array kPrefixes = {LinePrefix::kName, LinePrefix::kOneWord, LinePrefix::kTwoWords,
                                  LinePrefix::kThreeWords};

// The stamp of an access log is found under any prefix, as is one after a prefix in brackets.
bool has_prefix_before_client(std::string_view line, LinePrefix prefix) {
  const std::string_view body = without_prefix(line, prefix);
  LogStamp stamp;
  return body.size() < line.size() && find_stamp(body, {}, stamp) != StampPlace::kNone &&
         !read_access_line(body, stamp).ip.empty();
}

// A file's name, which would pass for a part of the client's address.
bool has_name_before_client(std::string_view line) {
  const std::string_view name = line.substr(0, line.find(':'));
  return name.find_first_of(" [") == std::string_view::npos &&
         !std::ranges::all_of(name, is_hex_digit) &&
         has_prefix_before_client(line, LinePrefix::kName);
}

// Whether the lines that have a stamp in spite of the prefix are the same programs' as those that
// have one after it. If not, the words before the stamps are just of any number.
bool accounts_for_all(Lines lines, LinePrefix prefix) {
  std::set<std::string_view> writers;
  std::set<std::string_view> others;
  for (const std::string_view line : lines) {
    const std::string_view body = without_prefix(line, prefix);
    const std::string_view writer = line.substr(0, line.size() - body.size());
    if (LogStamp stamp; has_sure_stamp(body)) {
      writers.insert(writer);
    } else if (find_stamp(line, {kSureForms, kSureForms, 0}, stamp) == StampPlace::kAfterWords) {
      others.insert(writer);
    }
  }
  return std::ranges::includes(writers, others);
}

// That of most lines, which may follow others.
LinePrefix most_evident_prefix(Lines lines) {
  std::map<LinePrefix, std::size_t> counts;
  for (const std::string_view line : lines) ++counts[evident_prefix(line)];
  for (const auto& [prefix, count] : counts) {
    if (2 * count > lines.size()) return prefix;
  }
  return LinePrefix::kNone;
}

// The one that uncovers most stamps, if hardly any line has a stamp and no such prefix.
LinePrefix learn_prefix(Lines lines) {
  std::vector<std::string_view> stamped;
  std::vector<std::string_view> unstamped;
  for (const std::string_view line : lines) {
    if (!line.empty() && !is_blank(line[0]) && may_have_stamp(line))
      (has_sure_stamp(line) ? stamped : unstamped).push_back(line);
  }
  const bool names_clients =
      !stamped.empty() && std::ranges::all_of(stamped, has_name_before_client);
  LinePrefix best = names_clients ? LinePrefix::kName : LinePrefix::kNone;
  std::ptrdiff_t most = 0;
  for (const LinePrefix prefix : kPrefixes) {
    const auto is_uncovered = [&](std::string_view line) {
      const std::string_view body = without_prefix(line, prefix);
      return body.size() < line.size() && has_sure_stamp(body);
    };
    const std::ptrdiff_t gain = std::ranges::count_if(unstamped, is_uncovered);
    if (gain <= most) continue;
    const bool is_bracketed = std::ranges::find_if(unstamped, is_uncovered)->starts_with('[');
    const std::ptrdiff_t kept = std::ranges::count_if(stamped, [&](std::string_view line) {
      return (is_bracketed && line.starts_with('[') && is_uncovered(line)) ||
             has_prefix_before_client(line, prefix);
    });
    if (10 * (std::ssize(stamped) - kept) > gain + kept ||
        (prefix != LinePrefix::kName && !accounts_for_all(lines, prefix))) {
      continue;
    }
    best = prefix;
    most = gain;
  }
  return best;
}

Syntax learn_syntax(Lines bodies, std::string_view format) {
  if (format == "jsonl") return Syntax::kJson;
  if (format == "logfmt") return Syntax::kPairs;
  std::size_t objects = 0;
  std::size_t timed_objects = 0;
  std::size_t stamped = 0;
  std::size_t others = 0;
  std::size_t stamped_pairs = 0;
  for (const std::string_view body : bodies) {
    if (trim(body).empty()) continue;
    const bool is_stamped = has_sure_stamp(body);
    const bool is_object = starts_object(trim(body));
    ++(is_object ? objects : is_stamped ? stamped : others);
    timed_objects += is_object && is_stamped ? 1 : 0;
    stamped_pairs += is_stamped && pair_name_size(body) > 0 ? 1 : 0;
  }
  if (timed_objects > stamped || (stamped == 0 && objects > others)) return Syntax::kJson;
  const bool is_logfmt = format.empty() && stamped == stamped_pairs && are_mostly_pairs(bodies);
  return is_logfmt ? Syntax::kPairs : Syntax::kText;
}

// The field that most entries have, since any of them may have another that is not the logger's.
std::string learn_time_field(Lines bodies, Syntax syntax) {
  if (syntax == Syntax::kText) return "";
  std::map<std::string_view, std::size_t> counts;
  for (const std::string_view body : bodies.first(std::min<std::size_t>(bodies.size(), 200))) {
    LogStamp stamp;
    if (const auto name = find_time(syntax, trim(body), "", stamp); !name.empty()) ++counts[name];
  }
  const auto usual = std::ranges::max_element(counts, {}, [](auto count) { return count.second; });
  return usual == counts.end() ? "" : std::string(usual->first);
}

// Sure forms after tags always count. Anything else does if it is on many more lines than those
// are, or starts a long run of lines, as where another log was appended.
StampPlaces learn_places(Lines bodies) {
  constexpr StampPlaces kLikely{UINT16_MAX, kSureForms, kSureForms};
  constexpr StampPlaces kLastResort{0, bit_of(StampForm::kEpoch), 0};
  StampPlaces places;
  std::map<std::pair<StampPlace, StampForm>, std::size_t> counts;
  std::size_t sure = 0;
  UnreadStamps unread;
  for (const std::string_view body : bodies) {
    if (starts_object(trim(body)) || pair_name_size(body) > 0) {
      const bool is_sure = has_sure_stamp(body);
      sure += is_sure ? 1 : 0;
      if (is_sure || pair_name_size(body) == 0) continue;
    }
    LogStamp stamp;
    StampPlace place = find_stamp(body, kLikely, stamp);
    if (place == StampPlace::kNone) place = find_stamp(body, kLastResort, stamp);
    if (place == StampPlace::kAfterTags && stamp.is_among(kSureForms)) {
      ++sure;
      unread = {};
      continue;
    }
    if (place != StampPlace::kNone) ++counts[{place, stamp.form}];
    unread.is_one(body);
    places.after_tags |= unread.form_of_long_run();
  }
  // Messages hold dates too, and may list many.
  if (sure > 0) {
    std::erase_if(counts, [&](const auto& count) {
      return count.first.first == StampPlace::kIndented || count.second <= 4 * sure + 4;
    });
  }
  const auto best = std::ranges::max_element(counts, {}, [](const auto& count) {
    return std::pair(count.first.first != StampPlace::kIndented, count.second);
  });
  if (best == counts.end()) return places;
  const auto [place, form] = best->first;
  (place == StampPlace::kAfterTags    ? places.after_tags
   : place == StampPlace::kAfterWords ? places.after_words
                                      : places.indented) |= bit_of(form);
  return places;
}

// In syslog, a program's name and a colon follow the host, and the clock has 24 hours.
bool shows_meridiem_host(const EntryLine& line) {
  std::string_view rest = line.after();
  const std::string_view next = take_word(rest);
  if (ends_with_meridiem(line.stamp)) {
    return next.ends_with(':') && level_named(leading_letters(next)).empty();
  }
  return line.stamp.form == StampForm::kNoYear && (next == "am" || next == "pm");
}

// A doubtful word is a zone if every stamp is followed by one.
void learn_last_words(Lines lines, BodyRules& rules) {
  const LineRules so_far{rules};
  std::size_t bare = 0;
  std::size_t named = 0;
  std::set<int> offsets;
  bool has_host = false;
  for (const std::string_view text : lines) {
    EntryLine line;
    if (!read_entry_line(text, so_far, line) || line.syntax != Syntax::kText) continue;
    has_host = has_host || shows_meridiem_host(line);
    take_doubtful_zone(line.body, line.stamp);
    const values::Zone& zone = line.stamp.zone;
    if (zone.is_explicit) offsets.insert(zone.offset);
    named += zone.name.empty() ? 0 : 1;
    bare += zone == values::Zone() ? 1 : 0;
    if (bare > lines.size() / 10 && line.stamp.form != StampForm::kNoYear) break;
  }
  rules.has_meridiem_host = has_host;
  rules.has_zone_words = named > 10 * bare;
  if (bare == 0 && offsets.size() == 1) rules.short_offset = std::min(*offsets.begin(), 0);
}

BodyRules learn_body_rules(Lines bodies, std::string_view format) {
  BodyRules rules{learn_syntax(bodies, format)};
  rules.time_field = learn_time_field(bodies, rules.syntax);
  rules.places = learn_places(bodies);
  if (rules.syntax == Syntax::kText) learn_last_words(bodies, rules);
  return rules;
}

// A writer that has few entries by its own rules may only have shown the end of a trace.
void learn_writers(const std::map<std::string_view, std::vector<std::string_view>>& bodies,
                   std::string_view format, LineRules& rules) {
  constexpr std::size_t kMaxWriters = 64;
  for (const auto& [writer, lines] : bodies) {
    const LineRules own{learn_body_rules(lines, format)};
    const auto is_entry = [&](std::string_view line) { return starts_entry(line, own); };
    const bool is_shown = std::ranges::any_of(lines, has_sure_stamp) ||
                          2 * std::ranges::count_if(lines, is_entry) > std::ssize(lines);
    if (is_shown && rules.writers.size() < kMaxWriters) rules.writers.emplace(writer, own.body);
  }
}

}  // namespace

bool has_sure_stamp(std::string_view line) {
  static const LineRules kForObjects{{Syntax::kJson}};
  static const LineRules kForOthers{{Syntax::kPairs}};
  EntryLine read;
  return read_entry_line(line, starts_object(trim(line)) ? kForObjects : kForOthers, read) &&
         read.place == StampPlace::kAfterTags;
}

bool may_have_stamp(std::string_view text) {
  return may_have_clock(text) || text.find('{') != text.npos || text.find('=') != text.npos;
}

bool has_sure_stamp_after_any_prefix(std::string_view line) {
  return has_sure_stamp(line) || std::ranges::any_of(kPrefixes, [&](LinePrefix prefix) {
           return has_sure_stamp(without_prefix(line, prefix));
         });
}

LineRules learn_line_rules(Lines lines, std::string_view format) {
  LineRules rules{.prefix = most_evident_prefix(lines)};
  rules.is_prefix_evident = rules.prefix != LinePrefix::kNone;
  if (!rules.is_prefix_evident) rules.prefix = learn_prefix(lines);
  std::vector<std::string_view> bodies;
  std::map<std::string_view, std::vector<std::string_view>> by_writer;
  bodies.reserve(lines.size());
  for (const std::string_view line : lines) {
    const std::string_view body = without_prefix(line, rules.prefix);
    const bool has_none =
        body.size() == line.size() || (!has_sure_stamp(body) && has_sure_stamp(line));
    bodies.push_back(has_none ? line : body);
    if (!has_none) by_writer[writer_of(line, rules.prefix)].push_back(body);
  }
  rules.body = learn_body_rules(bodies, format);
  learn_writers(by_writer, format, rules);
  return rules;
}

}  // namespace rowsort::format

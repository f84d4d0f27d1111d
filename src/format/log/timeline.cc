#include "format/log/timeline.h"

#include <algorithm>
#include <set>
#include <vector>

#include "base/fail.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

int offset_at(const values::LocalZone& zone, std::int64_t local) {
  return zone.name.empty() ? zone.offset : values::offsets_in(zone.name, local).value().later;
}

void count_stamp(const LogStamp& stamp, LogFacts& facts) {
  StampCensus& census = facts.census;
  census.dates.add(stamp);
  if (stamp.is_among(kDaylessForms)) return;
  (has_zone(stamp, facts) ? facts.has_zones : facts.lacks_zones) = true;
  const std::optional<int> offset = own_offset(stamp, facts);
  if (offset && census.offsets.size() < 2) census.offsets.insert(*offset);
}

// Returns false as soon as it has added a form to the rules.
bool count_part(const Extent& rows, const Extent& part, const Dialect& dialect,
                std::uint64_t row_limit, LogFacts& facts) {
  RowCursor line(dialect, part, row_limit);
  line.leave_faults_unplaced();
  if (part.begin > rows.begin) line.try_next();
  UnreadStamps unread;
  StampForms& forms = facts.rules.body.places.after_tags;
  while (line.try_next() && (line.end() < part.end || part.end == rows.end)) {
    if (EntryLine entry; read_entry_line(line.text(), facts.rules, entry)) {
      if (entry.has_time()) count_stamp(entry.stamp, facts);
      unread = {};
    } else if (unread.is_one(without_prefix(line.text(), facts.rules.prefix)) &&
               (unread.form_of_long_run() & ~forms) != 0) {
      forms |= unread.form_of_long_run();
      for (auto& [writer, own] : facts.rules.writers)
        own.places.after_tags |= unread.form_of_long_run();
      return false;
    }
  }
  return true;
}

bool count_stamps(const Extent& rows, const Dialect& dialect, const Hints& hints, LogFacts& facts) {
  constexpr std::uint64_t kParts = 32;
  constexpr std::uint64_t kPartBytes = 8 * kKiB;
  facts.census = {};
  if (hints.is_retry || rows.size() <= kParts * kPartBytes) {
    facts.census.is_complete = rows.input->is_whole();
    return count_part(rows, rows, dialect, hints.row_limit, facts);
  }
  for (std::uint64_t part = 0; part < kParts; ++part) {
    const std::uint64_t begin = rows.begin + (rows.size() - kPartBytes) * part / (kParts - 1);
    if (!count_part(rows, {rows.input, begin, begin + kPartBytes}, dialect, hints.row_limit, facts))
      return false;
  }
  return true;
}

void doubt_dayless(StampForms forms, const Hints& hints, std::vector<std::string>& doubts) {
  const StampForms dayless = forms & kDaylessForms;
  if (dayless != 0 && (forms & (forms - 1)) != 0) {
    doubts.emplace_back(
        "some stamps have no date, so their entries sort before the others. Sort them apart.");
  } else if (dayless == bit_of(StampForm::kClock) && hints.format.empty()) {
    doubts.emplace_back(
        "the stamps have no date, so all are taken for one day. Use --format log to confirm.");
  }
}

// Whether the input has stamps in a month in which the clocks of its zone change.
bool may_see_clocks_change(const LogFacts& input, const Calendar& calendar) {
  for (unsigned month = 0; input.zone && month < 12; ++month) {
    if ((input.census.dates.months >> month & 1) == 0) continue;
    const std::int64_t start =
        values::Stamp{calendar.years.at(month), month + 1}.local_seconds(true);
    if (offset_at(*input.zone, start) !=
        offset_at(*input.zone, start + std::int64_t{31} * values::kSecondsPerDay))
      return true;
  }
  return false;
}

}  // namespace

std::optional<int> own_offset(const LogStamp& stamp, const LogFacts& facts) {
  if (facts.zone && !stamp.zone.is_explicit && stamp.zone.name.size() == 3) {
    const int given = offset_at(*facts.zone, stamp.local_seconds(stamp.month <= 12));
    if (values::may_also_mean(stamp.zone.name, given)) return std::nullopt;
  }
  return stated_offset(stamp);
}

void survey_stamps(const Extent& rows, const Dialect& dialect, const Hints& hints,
                   LogFacts& facts) {
  if (const auto zone = hints.zones.of(rows.input->name())) facts.zone = *zone;
  facts.may_count_again = !hints.is_retry;
  while (!count_stamps(rows, dialect, hints, facts)) continue;
}

void settle_timeline(std::span<LogFacts* const> inputs, const Hints& hints) {
  std::vector<values::Stamp> bounds;
  bool lacks_zones = false;
  for (const TimeBound& bound : hints.window) {
    if (bound.has_day) bounds.push_back(bound.stamp);
    lacks_zones |= !bound.stamp.zone.is_explicit && !hints.zones.for_all();
  }
  std::vector<const DateCensus*> dates;
  std::set<int> offsets;
  StampForms forms = 0;
  bool is_complete = true;
  for (const LogFacts* input : inputs) {
    dates.push_back(&input->census.dates);
    offsets.insert(input->census.offsets.begin(), input->census.offsets.end());
    forms |= input->census.dates.forms;
    lacks_zones |= input->lacks_zones;
    is_complete &= input->census.is_complete;
  }
  const std::vector<Calendar> calendars = make_calendars(dates, bounds, inputs[0]->doubts);
  doubt_dayless(forms, hints, inputs[0]->doubts);

  const auto needs_year = [&](const LogFacts* input) {
    return may_see_clocks_change(*input, calendars[0]);
  };
  if (calendars[0].has_own_years && std::ranges::any_of(inputs, needs_year)) {
    inputs[0]->doubts.emplace_back(
        "the stamps have no year, so the day on which their clocks change is not known. Give the "
        "log's first day with its year, as in --since 2024-10-01.");
  }

  // Once UTC is stated, or two offsets are, no other can change what is assumed.
  const bool is_settled = is_complete || offsets.size() > 1 || offsets.contains(0);
  const Unforeseen watched = lacks_zones ? Unforeseen::kOtherOffset : Unforeseen::kNoZone;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    LogFacts& facts = *inputs[i];
    facts.calendar = calendars[i];
    facts.assumed_offset = offsets.size() == 1 ? *offsets.begin() : 0;
    facts.unforeseen = is_settled ? Unforeseen::kNothing : watched;
    facts.forms = forms;
    facts.census = {};
  }
}

void complete_bound(const LogFacts& facts, TimeBound& bound) {
  values::Stamp& stamp = bound.stamp;
  if (facts.forms != 0 && (facts.forms & ~kDaylessForms) == 0) {
    if (bound.has_day) {
      fail(kUsage, "--{} {}: the stamps have no date, so give only a time, such as 08:30.",
           bound.option, in_quotes(bound.text));
    }
    bound.has_day = true;
    stamp.zone.is_explicit = true;
  }
  if (bound.has_day && !stamp.has_year) {
    stamp.year = facts.calendar.years.at(stamp.month - 1);
    stamp.has_year = true;
  }
  if (!stamp.zone.is_explicit && facts.assumed_offset != 0) {
    stamp.zone = {facts.assumed_offset, /*is_explicit=*/true};
  }
}

StampPlacer::StampPlacer(const Head& head, std::string_view type)
    : facts_(std::get<LogFacts>(head.facts)), calendar_(facts_.calendar), change_(head) {
  if (calendar_.is_order_proved) return;
  if (type == "date(ymd)") calendar_.order = DateOrder::kYearFirst;
  if ((type == "date(dmy)" || type == "date(mdy)") && calendar_.order != DateOrder::kYearFirst) {
    calendar_.order = DateOrder::kYearLast;
  }
}

void StampPlacer::place(LogStamp& stamp, const Place& at) {
  const io::Input& input = at.input;
  if (!calendar_.place(stamp)) refuse(stamp, input, "");
  if (stamp.is_among(kDaylessForms)) stamp.zone = {stamp.zone.offset, /*is_explicit=*/true};
  if (stamp.is_among(kDaylessForms | bit_of(StampForm::kEpoch))) return;
  const bool is_plain = !stamp.zone.is_explicit && stamp.zone.name.empty();
  const std::optional<int> stated = is_plain ? std::nullopt : own_offset(stamp, facts_);
  const bool is_unforeseen =
      stated ? facts_.unforeseen == Unforeseen::kOtherOffset && *stated != facts_.assumed_offset
             : facts_.unforeseen == Unforeseen::kNoZone && !facts_.zone;
  if (is_unforeseen) refuse(stamp, input, "Give --zone");

  if (!stated) stamp.zone = {};
  const bool has_rules =
      stated ? !stamp.zone.is_explicit && stamp.zone.name.find('/') != std::string_view::npos
             : facts_.zone && !facts_.zone->name.empty();
  if (has_rules) return place_in_zone(stamp, at);
  const int known = stated.value_or(facts_.zone ? facts_.zone->offset : facts_.assumed_offset);
  stamp.zone = {known, /*is_explicit=*/stated || known != 0};
}

// While the day is in doubt, the key's type is left to look the zone up.
void StampPlacer::place_in_zone(LogStamp& stamp, const Place& at) {
  if (stamp.mark != 0) return;
  const std::string_view name =
      stamp.zone.name.empty() ? std::string_view(facts_.zone.value().name) : stamp.zone.name;
  const std::int64_t local = stamp.local_seconds(/*day_first=*/true);
  const auto [earlier, later] = values::offsets_in(name, local).value();
  const bool is_earlier = earlier != later && change_.is_before(at, {name, local, calendar_});
  stamp.zone = {is_earlier ? earlier : later, /*is_explicit=*/true};
}

void StampPlacer::refuse(const LogStamp& stamp, const io::Input& input,
                         std::string_view cure) const {
  if (facts_.may_count_again) throw Misread{cure};
  fail(kUsage,
       "{}: the first lines do not show the year, the order or the zone of the stamp {}. That "
       "takes reading the inputs beforehand, so leave out --presorted.",
       input.name(), in_quotes({stamp.begin, stamp.end}));
}

}  // namespace rowsort::format

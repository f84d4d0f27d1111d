#include "format/log/log_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/text.h"
#include "format/log/timeline.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

// The inputs of which `Fact` holds, as far as their surveys showed; or else the one at `place`.
template <bool LogFacts::* Fact>
std::string inputs_where(const Findings& found, const std::string& place) {
  constexpr std::size_t kMaxNamed = 5;
  std::vector<std::string_view> names;
  for (const InputHead& input : std::span(found.heads).subspan(1)) {
    if (std::get<LogFacts>(input.head->facts).*Fact) names.push_back(input.name);
  }
  if (names.empty()) return place.substr(0, place.rfind(':'));
  const std::size_t more = left_after(names.size(), kMaxNamed);
  names.resize(names.size() - more);
  return fmt::format("{}{}", fmt::join(names, ", "),
                     more > 0 ? " and " + with_commas(more) + " more" : "");
}

void warn_of_zones(const LogFacts& facts, const Findings& found) {
  if (found[kWithoutZone].count == 0 || found[kWithZone].count == 0 ||
      (facts.forms & kDaylessForms) != 0) {
    return;
  }
  const std::string place = found.locate(found[kWithoutZone].first_offset);
  const std::string zone = values::spelling({facts.assumed_offset});
  const std::string without = inputs_where<&LogFacts::lacks_zones>(found, place);
  const std::string with =
      inputs_where<&LogFacts::has_zones>(found, found.locate(found[kWithZone].first_offset));
  found.report.warnings.push_back(fmt::format(
      "{}: in {}, stamps have no zone and are taken for {}; {}. Use --zone {} to confirm, or "
      "--zone FILE=ZONE to correct.",
      place, without, zone,
      with == without ? "others there have one" : "in " + with + " they have one", zone));
}

// A placed stamp, in UTC. Such texts are in the order of their times.
std::string in_utc(LogStamp stamp) {
  if (stamp.month > 12) std::swap(stamp.day, stamp.month);
  stamp.mark = 0;
  stamp.move_to_utc();
  stamp.zone = {};
  std::array<char, 64> text{};
  return {text.data(), write_stamp(stamp, text.data())};
}

struct Extreme {
  std::string in_utc;
  std::string shown;
};

std::string zone_of(const LogStamp& stamp, const LogFacts& facts) {
  if (stamp.is_among(kDaylessForms)) return "none";
  if (stamp.form == StampForm::kEpoch) return "UTC";
  if (const std::optional<int> offset = own_offset(stamp, facts)) {
    return stamp.zone.is_explicit ? values::spelling({*offset}) : std::string(stamp.zone.name);
  }
  return facts.zone ? values::spelling(*facts.zone) + " (given)"
                    : values::spelling({facts.assumed_offset}) + " (assumed)";
}

}  // namespace

void describe_logs(const Head& table, const Findings& found) {
  const LogFacts& facts = std::get<LogFacts>(table.facts);
  std::erase(found.report.column_names, "");
  if (table.columns > 0) found.report.columns = found.report.column_names.size();
  for (const InputHead& input : std::span(found.heads).subspan(1)) {
    for (const Doubt& doubt : input.head->doubts)
      found.warn({1, input.first_offset + doubt.offset}, doubt.text);
  }
  found.warn(found[kUnreadStamp],
             fmt::format("this line seems to have a stamp, but it cannot be read, so the line "
                         "stays with the entry above ({} in all). {}",
                         counted(found[kUnreadStamp].count, "such line"), kUnreadAdvice));
  found.warn(found[kOtherWriter],
             fmt::format("this line has no stamp, so it stays with the entry above, though its "
                         "prefix is another's ({} in all). Give each log as a file of its own, or "
                         "have every line stamped, as --timestamps does for containers.",
                         counted(found[kOtherWriter].count, "such line")));
  found.warn(found[kWithoutTime],
             fmt::format("this entry has no time, so it is not in its place on the timeline ({} "
                         "in all).",
                         with_commas(found[kWithoutTime].count)));
  warn_of_zones(facts, found);
  Anomaly timed = found[kWithoutZone];
  timed.add(found[kWithZone]);
  for (const std::string& doubt : facts.doubts) found.warn(timed, doubt);
}

InputReport explain_log(const Head& head, const Extent& rows, std::uint64_t row_limit) {
  constexpr std::size_t kMaxZones = 3;
  const LogFacts& facts = std::get<LogFacts>(head.facts);
  InputReport report;
  report.name = rows.input->name();
  report.format = head.format;
  report.unstamped_lines = head.top_rows;
  StampPlacer placer(head);
  std::vector<std::string> zones;
  Extreme first;
  Extreme last;
  for (RowCursor line(head.dialect, rows, row_limit); line.next();) {
    EntryLine entry;
    const bool is_entry = read_entry_line(line.text(), facts.rules, entry);
    report.entries += is_entry ? 1 : 0;
    if (!is_entry || !entry.has_time()) {
      ++report.unstamped_lines;
      continue;
    }
    LogStamp& stamp = entry.stamp;
    const std::string_view written(stamp.begin, stamp.end);
    if (report.stamp.empty()) report.stamp = printable(written);
    std::string zone = zone_of(stamp, facts);
    if (zones.size() < kMaxZones && std::ranges::count(zones, zone) == 0)
      zones.push_back(std::move(zone));
    placer.place(stamp, {*rows.input, line.begin(), line.text()});
    std::string time = in_utc(stamp);
    const auto keep = [&](Extreme& extreme) {
      const std::size_t year = facts.calendar.has_own_years ? sizeof "2024" : 0;
      extreme = {time, stamp.is_among(kDaylessForms) ? std::string(written) : time.substr(year)};
    };
    if (first.in_utc.empty() || time < first.in_utc) keep(first);
    if (time > last.in_utc) keep(last);
  }
  report.zone = fmt::format("{}", fmt::join(zones, ", "));
  report.first = first.shown;
  report.last = last.shown;
  return report;
}

}  // namespace rowsort::format

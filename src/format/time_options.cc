#include "format/time_options.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/buffer.h"
#include "base/fail.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "format/log/stamps.h"
#include "values/date_time.h"

namespace rowsort::format {
namespace {

values::LocalZone zone_named(std::string_view text) {
  if (auto zone = values::parse_local_zone(trim(text))) return std::move(*zone);
  const std::vector<std::string> names = values::tz_names();
  std::string city(trim(text));
  std::ranges::replace(city, ' ', '_');
  const auto of_city = std::ranges::find_if(names, [&](std::string_view name) {
    return equal_without_case(name.substr(name.rfind('/') + 1), city);
  });
  std::vector<std::string_view> near;
  if (text.find('/') != std::string_view::npos) near = nearest_names(text, names);
  if (of_city != names.end()) near = {*of_city};
  fail(kUsage,
       "--zone: {} is not one known zone{} Give an offset such as +01:00, or a name such as "
       "Europe/Berlin.",
       in_quotes(text), near.empty() ? "." : "; did you mean " + in_quotes(near[0]) + '?');
}

// A pattern may leave out the first folders of a name, or stop at a folder.
bool matches_name(const std::string& files, std::string_view name) {
  const auto plain = [](std::string_view path) {
    std::string normal = std::filesystem::path(path).lexically_normal();
    if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
    return normal;
  };
  if (files == "-") return name == "standard input";
  const std::string pattern = plain(printable(files));
  const std::string path = plain(name);
  for (std::size_t at = 0;; ++at) {
    const char* const rest = path.c_str() + at;
    if (pattern == rest || fnmatch(pattern.c_str(), rest, FNM_LEADING_DIR) == 0) return true;
    at = path.find('/', at);
    if (at == std::string::npos) return false;
  }
}

// A date as a cell has it, a stamp as a log has it, or a time of day.
bool parse_bound(std::string_view text, TimeBound& bound) {
  Cursor at(text);
  if (values::parse_date(text, bound.stamp)) return true;
  bound.stamp = {};
  if (values::at_time_of_day(at) && values::take_time_of_day(at, bound.stamp) && at.done()) {
    bound.stamp.year = 1970;
    bound.has_day = false;
    return true;
  }
  LogStamp stamp;
  at = Cursor(text);
  if (!(at.take('@') ? read_epoch(at.rest(), stamp) : read_stamp(text, stamp))) return false;
  bound.stamp = stamp;
  if (stamp.form == StampForm::kNoYear) bound.stamp.leave_out_year();
  return stamp.end == text.data() + text.size();
}

TimeBound read_bound(std::string_view option, const std::string& text) {
  TimeBound bound{std::string(option), text};
  Bytes padded;
  padded.append(trim(text));
  values::Stamp& stamp = bound.stamp;
  const bool is_read = parse_bound(padded.view(), bound);
  if (is_read && stamp.mark != 0 && stamp.is_valid(/*day_first=*/false)) {
    if (stamp.is_valid(/*day_first=*/true) && stamp.day != stamp.month && stamp.mark != '.') {
      fail(kUsage, "--{} {} may be day first or month first. Write it as {}-{:02}-{:02} or {}.",
           option, in_quotes(text), stamp.year, stamp.month, stamp.day,
           fmt::format("{}-{:02}-{:02}", stamp.year, stamp.day, stamp.month));
    }
    if (!stamp.is_valid(/*day_first=*/true)) std::swap(stamp.day, stamp.month);
  }
  stamp.mark = 0;
  const std::optional<int> abbreviated = values::offset_of(stamp.zone.name);
  if (abbreviated) stamp.zone = {*abbreviated, /*is_explicit=*/true};
  if (!is_read || !stamp.is_valid(/*day_first=*/true) || !stamp.look_up_zone(/*day_first=*/true)) {
    refuse_value(option, "a time such as '2024-03-05 08:30' or 2024-03-05T08:30:00+01:00", text);
  }
  const values::Zone& zone = stamp.zone;
  stamp.zone = {zone.offset, zone.is_explicit || zone.offset != 0 || !zone.name.empty()};
  return bound;
}

}  // namespace

ZoneOptions::ZoneOptions(std::span<const std::string> given) {
  for (const std::string& text : given) {
    const std::size_t zone = text.rfind('=') + 1;
    if (zone == 1) refuse_value("zone", "ZONE or FILE=ZONE, as in 'app*.log=Europe/Berlin'", text);
    if (zone > 1 && !values::parse_local_zone(text.substr(zone)) &&
        values::parse_local_zone(text.substr(0, zone - 1))) {
      fail(kUsage, "--zone takes the file first: {}.",
           shell_word(text.substr(zone) + '=' + text.substr(0, zone - 1)));
    }
    rules_.push_back({text.substr(0, left_after(zone, 1)),
                      std::make_shared<values::LocalZone>(zone_named(text.substr(zone)))});
  }
}

std::shared_ptr<const values::LocalZone> ZoneOptions::of(std::string_view name) const {
  for (const Rule& rule : std::views::reverse(rules_)) {
    if (!rule.files.empty() && matches_name(rule.files, name)) return rule.zone;
  }
  return for_all();
}

std::shared_ptr<const values::LocalZone> ZoneOptions::for_all() const {
  for (const Rule& rule : std::views::reverse(rules_)) {
    if (rule.files.empty()) return rule.zone;
  }
  return nullptr;
}

void ZoneOptions::require_matches(std::span<const std::string> names) const {
  for (const Rule& rule : rules_) {
    const auto is_meant = [&](const std::string& name) { return matches_name(rule.files, name); };
    if (rule.files.empty() || std::ranges::any_of(names, is_meant)) continue;
    fail(kUsage, "--zone: no input matches {}{} Give an input's name, or a glob such as 'app*'.",
         in_quotes(rule.files), suggestion(rule.files, names));
  }
}

std::vector<TimeBound> read_bounds(const Options& options) {
  std::vector<TimeBound> bounds;
  if (!options.since.empty()) bounds.push_back(read_bound("since", options.since));
  if (!options.until.empty()) bounds.push_back(read_bound("until", options.until));
  return bounds;
}

}  // namespace rowsort::format

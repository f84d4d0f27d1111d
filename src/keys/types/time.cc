// time: a time of day, or hours, minutes and seconds that have passed. The whole column decides
// whether 41:05 is left to `duration`, which reads it as minutes and seconds.
#include <array>

#include "keys/encode/batch.h"
#include "keys/infer/trial.h"
#include "values/clock.h"
#include "values/swar.h"

namespace rowsort::keys {
namespace {

constexpr auto kTimePrefixes = std::to_array<PrefixPattern>(
    {{kDigits},
     {"AP", "M", " ", kDigits},
     {"\xE4\xE5\xEC", "\xB8\x8D\x98", "\x8A\x8B\x88\xA4", "\xE5\xEC\xED"}});

bool is_past_a_day(const values::Clock& clock) { return clock.hour * 60 + clock.minute > 24 * 60; }

// Parses a cell, and adds it to the counts.
bool count_time(Cell& cell, values::Clock& clock) {
  if (cell.text.empty() || !values::parse_time(cell.text, clock)) return false;
  if (clock.is_time_of_day) {
    cell.stats.add(TimeStat::kTimeOfDay);
    return true;
  }
  cell.stats.add(clock.has_seconds ? TimeStat::kThreeParts : TimeStat::kTwoParts);
  if (!clock.has_seconds && (is_past_a_day(clock) || cell.text.find('.') != std::string::npos)) {
    cell.stats.add(TimeStat::kMinutesAndSeconds);
  }
  return true;
}

class TimeParser : public Parser {
 public:
  bool write(Cell& cell, Bytes& out) override {
    values::Clock clock;
    if (!count_time(cell, clock)) {
      // It stands among times, but alone is no sign of them.
      if (!equal_without_case(cell.text, "noon")) return false;
      clock = {.hour = 12};
      cell.is_evidence = false;
    }
    out.end_at(values::put_clock(out.room(Batch::kMaxQuickBytes), clock));
    return true;
  }

  // The fast path: 05:34 and 05:34:10.
  void encode(Batch& batch) override {
    std::size_t with_seconds = 0;
    const std::size_t accepted =
        batch.encode_quickly([&](std::string_view cell, char* to) -> char* {
          constexpr swar::Pattern kMinutes("00:00");
          constexpr swar::Pattern kSeconds("00:00:00");
          std::uint64_t pairs = 0;
          const bool fits = cell.size() == 5
                                ? kMinutes.read(cell.data(), pairs) && swar::byte_at(pairs, 0) < 24
                                : cell.size() == 8 && kSeconds.read(cell.data(), pairs);
          const values::Clock clock{swar::byte_at(pairs, 0), swar::byte_at(pairs, 3),
                                    swar::byte_at(pairs, 6)};
          if (!fits || clock.minute > 59 || clock.second > 59) return nullptr;
          with_seconds += cell.size() / 8;
          return values::put_clock(to, clock);
        });
    batch.stats().add(TimeStat::kThreeParts, with_seconds);
    batch.stats().add(TimeStat::kTwoParts, accepted - with_seconds);
  }
};

bool may_be_minutes(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  return column.key.type.name.empty() && !stats.has(TimeStat::kTimeOfDay) &&
         stats.has(TimeStat::kTwoParts) && stats.has(TimeStat::kThreeParts);
}

bool examine_time(Cell& cell, Bytes& /*scratch*/) {
  values::Clock clock;
  if (!count_time(cell, clock)) return false;
  if (cell.in_profile) {
    const std::uint64_t rank = clock.seconds();
    cell.sample(clock.has_seconds ? TimeStat::kFirstOfThree : TimeStat::kFirstOfTwo, rank);
    cell.sample(clock.has_seconds ? TimeStat::kLastOfThree : TimeStat::kLastOfTwo, ~rank);
  }
  return true;
}

// It is the most that can fit too: `duration` reads all the cells that this leaves out, and any
// with AM or PM is a misfit there.
std::uint64_t fitting_times(const CellRules& /*rules*/, const ColumnStats& stats) {
  if (stats.has(TimeStat::kMinutesAndSeconds) && !stats.has(TimeStat::kTimeOfDay)) return 0;
  return stats.count(TimeStat::kTwoParts) + stats.count(TimeStat::kThreeParts) +
         stats.count(TimeStat::kTimeOfDay);
}

std::vector<std::string> diagnose_times(const TypedColumn& column) {
  if (!may_be_minutes(column)) return {};
  const SampledCells ends(*column.profiled, {TimeStat::kFirstOfTwo, TimeStat::kLastOfTwo,
                                             TimeStat::kFirstOfThree, TimeStat::kLastOfThree});
  const auto pair = Trial(ends.cells, {.name = "time"}, column.rules)
                        .reversed_by(Trial(ends.cells, {.name = "duration"}, column.rules));
  if (!pair) return {};
  return {fmt::format(
      "{} is read as hours and minutes, so {} is less than {}. {}",
      column.subject(ends.offsets[pair->second]), in_quotes(ends.cells[pair->first]),
      in_quotes(ends.cells[pair->second]),
      use_or_confirm(column.key, "duration", "if two parts are minutes and seconds", "time"))};
}

}  // namespace

constinit const Type kTimeType = {.name = "time",
                                  .a_value = "a time",
                                  .values = "times",
                                  .prefixes = kTimePrefixes,
                                  .parser = new_parser<TimeParser>,
                                  .examine = examine_time,
                                  .fitting = fitting_times,
                                  .most_fitting = fitting_times,
                                  .needs_profile = may_be_minutes,
                                  .diagnose = diagnose_times};

}  // namespace rowsort::keys

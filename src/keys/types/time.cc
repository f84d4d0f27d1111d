// time: a time of day, or hours, minutes and seconds that have passed. The whole column decides
// whether 41:05 is left to `duration`, which reads it as minutes and seconds.
#include <array>

#include "keys/encode/batch.h"
#include "keys/infer/trial.h"
#include "keys/types/clock.h"

namespace rowsort::keys {
namespace {

constexpr auto kTimeOpenings =
    std::to_array<Opening>({{kDigits},
                            {"AP", "M", " ", kDigits},
                            {"\xE4\xE5\xEC", "\xB8\x8D\x98", "\x8A\x8B\x88\xA4", "\xE5\xEC\xED"}});

struct TimeClue {
  enum : Clue {
    kTwoParts,
    kThreeParts,
    kMinutesAndSeconds,  // two parts, with a fraction or past 23
    kTimeOfDay,          // with AM or PM
    // Samples of the ends of each kind's range, in a profile.
    kFirstOfTwo,
    kLastOfTwo,
    kFirstOfThree,
    kLastOfThree,
    kCount
  };
};

char* put_clock(char* to, const Clock& clock) {
  const bool more = clock.second != 0 || clock.nanos != 0;
  to = put_count(to, with_more(clock.hour * 60 + clock.minute, more));
  return more ? put_seconds(to, clock.second, 1, clock.nanos) : to;
}

bool is_past_a_day(const Clock& clock) { return clock.hour * 60 + clock.minute > 24 * 60; }

bool parse_time(std::string_view text, Clock& clock) {
  Cursor at(text);
  const Meridiem before = take_leading_meridiem(at);
  if (!is_ascii(text.back()) && take_counted_time(at, clock)) {
    if (clock.minute > 59 || clock.second > 60) return false;
  } else if (!take_clock(at, clock)) {
    return false;
  }
  Meridiem after = Meridiem::kNone;
  if (at.left() == 1 && !clock.is_time_of_day) {  // 9:05a
    after = at.take('a') ? Meridiem::kAm : at.take('p') ? Meridiem::kPm : after;
  }
  const bool is_named = !at.done() && at.take_any({" Uhr", " uur"});
  clock.is_time_of_day |= is_named || before != Meridiem::kNone || after != Meridiem::kNone;
  return at.done() && apply_meridiem(before, clock.hour) && apply_meridiem(after, clock.hour);
}

// Parses a cell, and adds it to the counts.
bool count_time(Cell& cell, Clock& clock) {
  if (cell.text.empty() || !parse_time(cell.text, clock)) return false;
  if (clock.is_time_of_day) {
    cell.stats.add(TimeClue::kTimeOfDay);
    return true;
  }
  cell.stats.add(clock.has_seconds ? TimeClue::kThreeParts : TimeClue::kTwoParts);
  if (!clock.has_seconds && (is_past_a_day(clock) || cell.text.find('.') != std::string::npos)) {
    cell.stats.add(TimeClue::kMinutesAndSeconds);
  }
  return true;
}

class TimeParser : public Parser {
 public:
  bool write(Cell& cell, Bytes& out) override {
    Clock clock;
    if (!count_time(cell, clock)) {
      // It stands among times, but alone is no sign of them.
      if (!equal_without_case(cell.text, "noon")) return false;
      clock = {.hour = 12};
      cell.telling = false;
    }
    out.end_at(put_clock(out.room(Batch::kMaxQuickBytes), clock));
    return true;
  }

  // The fast path: 05:34 and 05:34:10.
  void encode(Batch& batch) override {
    std::size_t with_seconds = 0;
    const std::size_t accepted = batch.encode_quickly([&](std::string_view cell,
                                                          char* to) -> char* {
      constexpr swar::Layout kMinutes("00:00");
      constexpr swar::Layout kSeconds("00:00:00");
      std::uint64_t pairs = 0;
      const bool fits = cell.size() == 5
                            ? kMinutes.read(cell.data(), pairs) && swar::byte_at(pairs, 0) < 24
                            : cell.size() == 8 && kSeconds.read(cell.data(), pairs);
      const Clock clock{swar::byte_at(pairs, 0), swar::byte_at(pairs, 3), swar::byte_at(pairs, 6)};
      if (!fits || clock.minute > 59 || clock.second > 59) return nullptr;
      with_seconds += cell.size() / 8;
      return put_clock(to, clock);
    });
    batch.stats().add(TimeClue::kThreeParts, with_seconds);
    batch.stats().add(TimeClue::kTwoParts, accepted - with_seconds);
  }
};

bool may_be_minutes(const ColumnKey& key, const TypeStats& stats) {
  return key.type.name.empty() && stats.count(TimeClue::kTimeOfDay) == 0 &&
         stats.count(TimeClue::kTwoParts) != 0 && stats.count(TimeClue::kThreeParts) != 0;
}

class TimeType : public ParsedType<TimeParser> {
 public:
  TimeType()
      : ParsedType({.name = "time",
                    .a_value = "a time",
                    .values = "times",
                    .openings = kTimeOpenings,
                    .clues = TimeClue::kCount}) {}

  bool examine(Cell& cell, Bytes& /*scratch*/) const override {
    Clock clock;
    if (!count_time(cell, clock)) return false;
    if (cell.in_profile) {
      const std::uint64_t rank = (clock.hour * 60 + clock.minute) * 60 + clock.second;
      cell.sample(clock.has_seconds ? TimeClue::kFirstOfThree : TimeClue::kFirstOfTwo, rank);
      cell.sample(clock.has_seconds ? TimeClue::kLastOfThree : TimeClue::kLastOfTwo, ~rank);
    }
    return true;
  }

  [[nodiscard]] std::uint64_t fitting(std::uint64_t counted, const CellRules& /*rules*/,
                                      const TypeStats& stats) const override {
    const bool are_durations =
        stats.count(TimeClue::kMinutesAndSeconds) != 0 && stats.count(TimeClue::kTimeOfDay) == 0;
    return are_durations ? 0 : counted;
  }

  // `duration` reads all the cells that this leaves out, and any with AM or PM is a misfit there.
  [[nodiscard]] std::uint64_t most_fitting(std::uint64_t counted, const CellRules& rules,
                                           const TypeStats& stats) const override {
    return fitting(counted, rules, stats);
  }

  [[nodiscard]] bool needs_profile(const ColumnKey& key, const CellRules& /*rules*/,
                                   const ResolvedType& /*resolved*/,
                                   const TypeStats& encoded) const override {
    return may_be_minutes(key, encoded);
  }

  [[nodiscard]] std::vector<std::string> diagnose(const Column& column,
                                                  const Locate& locate) const override {
    if (!may_be_minutes(column.key, column.encoded)) return {};
    const Specimens ends(*column.profiled, {TimeClue::kFirstOfTwo, TimeClue::kLastOfTwo,
                                            TimeClue::kFirstOfThree, TimeClue::kLastOfThree});
    const auto pair = Trial(ends.cells, {.name = "time"}, column.rules)
                          .reversed_by(Trial(ends.cells, {.name = "duration"}, column.rules));
    if (!pair) return {};
    return {fmt::format(
        "{0}: {1} is read as hours and minutes, so {2} is less than {3}. Use {4} if two "
        "parts are minutes and seconds, or {5} to confirm.",
        locate(ends.offsets[pair->second]), label(column.key), in_quotes(ends.cells[pair->first]),
        in_quotes(ends.cells[pair->second]), spelling(column.key, "duration"),
        spelling(column.key, "time"))};
  }
};

}  // namespace

const Type& time_type() {
  static const TimeType kType;
  return kType;
}

}  // namespace rowsort::keys

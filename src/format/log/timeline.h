// Puts the stamps of several logs on one timeline: surveys each, settles what their stamps leave
// out, and then places every stamp.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "format/format.h"
#include "format/log/clock_change.h"

namespace rowsort::format {

// Counts a few parts of large rows, unless this is the retry that they led to. The parts do not
// depend on the budget. It may add to the rules.
void survey_stamps(const Extent& rows, const Dialect& dialect, const Hints& hints, LogFacts& facts);

// From the census of each. The first also gets the doubts.
void settle_timeline(std::span<LogFacts* const> inputs, const Hints& hints);

// Gives it the year and the zone that a stamp of these logs would get.
void complete_bound(const LogFacts& facts, TimeBound& bound);

// stated_offset(), unless the stamp's abbreviation may be that of the input's own zone.
std::optional<int> own_offset(const LogStamp& stamp, const LogFacts& facts);

// Whether an entry's time is known with no assumption about its zone.
inline bool has_zone(const LogStamp& stamp, const LogFacts& facts) {
  return stamp.zone.is_explicit || facts.zone || (!stamp.zone.name.empty() && stated_offset(stamp));
}

// For one input at a time, on one thread.
class StampPlacer {
 public:
  using Place = ClockChange::Place;

  // `type` is the key's, whose argument may say how dates are written. `head` must outlive it.
  explicit StampPlacer(const Head& head, std::string_view type = "");

  // Makes the stamp one for write_stamp(). If it was not foreseen, throws Misread, or an Error if
  // that has been tried.
  void place(LogStamp& stamp, const Place& at);

 private:
  void place_in_zone(LogStamp& stamp, const Place& at);
  [[noreturn]] void refuse(const LogStamp& stamp, const io::Input& input,
                           std::string_view cure) const;

  const LogFacts& facts_;
  Calendar calendar_;
  ClockChange change_;
};

}  // namespace rowsort::format

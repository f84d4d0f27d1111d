// When clocks are put back, an hour comes twice. The order of a log's entries tells which is which.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "format/format.h"

namespace rowsort::format {

// A run of entries in that hour is in its first pass until the clock steps back by over a minute.
// With no such step, it is in the pass that joins the entry above it, or else the one below. A log
// that has its newest entry first is read the other way round.
class ClockChange {
 public:
  // Of an entry.
  struct Place {
    const io::Input& input;
    std::uint64_t offset;
    std::string_view line;
  };
  // A time that comes twice.
  struct Twice {
    std::string_view zone;
    std::int64_t local;
    const Calendar& calendar;
  };

  // `head` must outlive it.
  explicit ClockChange(const Head& head) : head_(head) {}

  // Whether the entry is from before the change. It reads that writer's entries round it, once for
  // each run, and throws if a stream does not have them.
  bool is_before(const Place& entry, const Twice& time);

 private:
  // -1 is before the hour and 1 after it. 0 is in it, or stands for no entry.
  struct Run {
    const io::Input* input = nullptr;
    std::uint64_t begin = 0;
    std::uint64_t end = UINT64_MAX;
    int side_above = 0;
    int side_below = 0;
    std::uint64_t step_back = UINT64_MAX;
    std::uint64_t step_forward = UINT64_MAX;
  };

  [[nodiscard]] Run read_run(std::uint64_t from, const Place& at, const Twice& time) const;

  const Head& head_;
  std::map<std::string, Run, std::less<>> runs_;  // the last of each writer
};

}  // namespace rowsort::format

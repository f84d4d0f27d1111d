#include "format/log/clock_change.h"

#include <algorithm>
#include <cstdlib>

#include "base/tuning.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

int side_of(std::int64_t local, const ClockChange::Twice& time) {
  const auto [earlier, later] = values::offsets_in(time.zone, local).value();
  if (earlier != later && std::abs(local - time.local) < earlier - later) return 0;
  return local < time.local ? -1 : 1;
}

}  // namespace

// Of the entry at `offset`, as far as the lines of `from` show it.
ClockChange::Run ClockChange::read_run(const Extent& from, std::uint64_t offset,
                                       const Twice& time) const {
  constexpr std::int64_t kJitter = 60;
  const LineRules& rules = std::get<LogFacts>(head_.facts).rules;
  Run run{from.input, from.begin};
  constexpr std::int64_t kNone = INT64_MIN;
  std::int64_t last = kNone;
  RowCursor line(head_.dialect, from, kMaxRowBytes);
  if (from.begin > 0) line.try_next();
  while (line.try_next()) {
    EntryLine entry;
    LogStamp& stamp = entry.stamp;
    if (!read_entry_line(line.text(), rules, entry) || !entry.has_time() ||
        stamp.zone.is_explicit || !time.calendar.place(stamp) || stamp.mark != 0) {
      continue;
    }
    const std::int64_t local = stamp.local_seconds(/*day_first=*/true);
    const int side = side_of(local, time);
    if (side != 0 && line.begin() > offset) {
      run.end = line.begin();
      run.side_below = side;
      break;
    }
    if (side != 0) {
      run = {from.input, line.end(), UINT64_MAX, side};
      last = kNone;
      continue;
    }
    // With no entry above, the caller must look further back before the rest is worth reading.
    if (line.begin() >= offset && run.side_above == 0 && from.begin > 0) break;
    const std::int64_t step = last == kNone ? 0 : local - last;
    if (step < -kJitter) run.step_back = std::min(run.step_back, line.begin());
    if (step > kJitter) run.step_forward = std::min(run.step_forward, line.begin());
    last = local;
  }
  return run;
}

bool ClockChange::is_before(const io::Input& input, std::uint64_t offset, const Twice& time) {
  if (!input.is_whole() || input.has_gaps()) throw Misread{"Give --zone as an offset"};
  if (run_.input != &input || offset < run_.begin || offset >= run_.end) {
    for (std::uint64_t back = kKiB;; back *= 4) {
      const std::uint64_t begin = left_after(offset, back);
      run_ = read_run({&input, begin, input.size()}, offset, time);
      if (run_.side_above != 0 || begin == 0) break;
    }
  }
  const bool runs_forward = run_.side_above != 0 ? run_.side_above < 0 : run_.side_below >= 0;
  const std::uint64_t step = runs_forward ? run_.step_back : run_.step_forward;
  if (step == UINT64_MAX && run_.side_above == 0) return run_.side_below <= 0;
  return (offset < step) == runs_forward;
}

}  // namespace rowsort::format

#include "format/log/clock_change.h"

#include <algorithm>
#include <cstdlib>

#include "base/fail.h"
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

// As far as the lines after the offset `from` show it.
ClockChange::Run ClockChange::read_run(std::uint64_t from, const Place& at,
                                       const Twice& time) const {
  constexpr std::int64_t kJitter = 60;
  const LineRules& rules = std::get<LogFacts>(head_.facts).rules;
  const std::string_view writer = writer_of(at.line, rules.prefix);
  const std::uint64_t offset = at.offset;
  Run run{&at.input, from};
  constexpr std::int64_t kNone = INT64_MIN;
  std::int64_t last = kNone;
  RowCursor line(head_.dialect, {&at.input, from, at.input.size()}, kMaxRowBytes);
  if (from > 0) line.try_next();
  while (line.try_next()) {
    EntryLine entry;
    LogStamp& stamp = entry.stamp;
    if (!line.text().starts_with(writer) || !read_entry_line(line.text(), rules, entry) ||
        !entry.has_time() || stamp.zone.is_explicit || !time.calendar.place(stamp) ||
        stamp.mark != 0) {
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
      run = {&at.input, line.end(), UINT64_MAX, side};
      last = kNone;
      continue;
    }
    // With no entry above, the caller must look further back before the rest is worth reading.
    if (line.begin() >= offset && run.side_above == 0 && from > 0) break;
    const std::int64_t step = last == kNone ? 0 : local - last;
    if (step < -kJitter) run.step_back = std::min(run.step_back, line.begin());
    if (step > kJitter) run.step_forward = std::min(run.step_forward, line.begin());
    last = local;
  }
  return run;
}

bool ClockChange::is_before(const Place& entry, const Twice& time) {
  constexpr std::size_t kMaxWriters = 1000;
  if (!entry.input.is_whole() || entry.input.has_gaps()) {
    fail(
        kInput,
        "{}: it has an hour that comes twice in {}, which --presorted cannot place in a pipe or an "
        "archive. Leave out --presorted.",
        entry.input.name(), time.zone);
  }
  if (runs_.size() > kMaxWriters) runs_.clear();
  Run& run =
      runs_[std::string(writer_of(entry.line, std::get<LogFacts>(head_.facts).rules.prefix))];
  if (run.input != &entry.input || entry.offset < run.begin || entry.offset >= run.end) {
    for (std::uint64_t back = kKiB;; back *= 4) {
      run = read_run(left_after(entry.offset, back), entry, time);
      if (run.side_above != 0 || back >= entry.offset) break;
    }
  }
  const bool runs_forward = run.side_above != 0 ? run.side_above < 0 : run.side_below >= 0;
  const std::uint64_t step = runs_forward ? run.step_back : run.step_forward;
  if (step == UINT64_MAX && run.side_above == 0) return run.side_below <= 0;
  return (entry.offset < step) == runs_forward;
}

}  // namespace rowsort::format

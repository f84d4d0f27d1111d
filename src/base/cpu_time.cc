#include "base/cpu_time.h"

#include <ctime>
#include <mutex>
#include <utility>

namespace rowsort {
namespace {

bool is_counting = false;
std::mutex counts_mutex;
std::array<CpuTime, kActivities> counts;

thread_local Activity current_activity = Activity::kOther;
thread_local unsigned current_threads = 0;  // 0 while nothing is counted
thread_local double counted_until = 0;

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

void charge_current() {
  const double now = thread_seconds();
  const double seconds = now - std::exchange(counted_until, now);
  if (current_threads == 0) return;
  const std::lock_guard lock(counts_mutex);
  CpuTime& count = counts[static_cast<std::size_t>(current_activity)];
  count.seconds += seconds;
  count.span += seconds / current_threads;
}

}  // namespace

void start_counting_cpu_time() { is_counting = true; }

std::array<CpuTime, kActivities> counted_cpu_time() {
  const std::lock_guard lock(counts_mutex);
  return counts;
}

CountedAs::CountedAs(Activity activity, unsigned threads) {
  if (!is_counting) return;
  charge_current();
  outer_activity_ = std::exchange(current_activity, activity);
  outer_threads_ = std::exchange(current_threads, threads);
}

CountedAs::~CountedAs() {
  if (!is_counting) return;
  charge_current();
  current_activity = outer_activity_;
  current_threads = outer_threads_;
}

Activity CountedAs::current() { return current_activity; }

}  // namespace rowsort

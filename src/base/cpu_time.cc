#include "base/cpu_time.h"

#include <ctime>
#include <mutex>
#include <utility>

namespace rowsort {
namespace {

bool is_counting = false;
std::mutex counts_mutex;
std::array<CpuTime, kActivities> counts;

thread_local const CountedAs* innermost = nullptr;
thread_local double counted_until = 0;

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace

void start_counting_cpu_time() { is_counting = true; }

std::array<CpuTime, kActivities> counted_cpu_time() {
  const std::lock_guard lock(counts_mutex);
  return counts;
}

// Inlined, it makes GCC 14 warn of a dangling pointer, which the destructor takes back.
[[gnu::noinline]] CountedAs::CountedAs(Activity activity, unsigned threads)
    : activity_(activity), threads_(threads) {
  if (!is_counting) return;
  charge_innermost();
  outer_ = std::exchange(innermost, this);
}

CountedAs::~CountedAs() {
  if (!is_counting) return;
  charge_innermost();
  innermost = outer_;
}

Activity CountedAs::current() {
  return innermost != nullptr ? innermost->activity_ : Activity::kOther;
}

void CountedAs::charge_innermost() {
  const double now = thread_seconds();
  const double seconds = now - std::exchange(counted_until, now);
  if (innermost == nullptr) return;
  const std::lock_guard lock(counts_mutex);
  CpuTime& count = counts[static_cast<std::size_t>(innermost->activity_)];
  count.seconds += seconds;
  count.span += seconds / innermost->threads_;
}

}  // namespace rowsort

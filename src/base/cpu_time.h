// Counts the CPU time of each activity, and how many threads could share it. A benchmark models
// many cores from that. Nothing is counted unless it asks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace rowsort {

enum class Activity : std::uint8_t {
  kOther,
  kSampling,
  kTurn,  // what workers do one at a time, in order
  kSpilling,
  kRepartitioning,
  kUnpacking,
  kWriter,
  kWriteCall,  // the kernel's part of writing the output
  kWaiting,
};
inline constexpr std::size_t kActivities = static_cast<std::size_t>(Activity::kWaiting) + 1;

struct CpuTime {
  double seconds = 0;
  double span = 0;  // the same, shared among as many threads as could take part
};

// Call it before any thread is started.
void start_counting_cpu_time();
std::array<CpuTime, kActivities> counted_cpu_time();

// While it lives, this thread's time counts towards an activity, and not towards the one before.
class CountedAs {
 public:
  explicit CountedAs(Activity activity, unsigned threads = 1);
  CountedAs(const CountedAs&) = delete;
  CountedAs& operator=(const CountedAs&) = delete;
  ~CountedAs();

  // Of this thread.
  [[nodiscard]] static Activity current();

 private:
  Activity outer_activity_ = Activity::kOther;
  unsigned outer_threads_ = 0;
};

}  // namespace rowsort

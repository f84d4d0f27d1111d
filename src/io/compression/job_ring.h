// Jobs that run on several threads, and come back in the order in which they went in.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <vector>

#include "base/thread_pool.h"
#include "io/os/thread_limits.h"

namespace rowsort::io {

// One thread feeds and drains it, and works too while it waits. The others start one by one, from
// the second job. A Job has run(), and is used again with the buffers that it has.
template <class Job>
class JobRing {
 public:
  // `threads` includes the caller's.
  explicit JobRing(unsigned threads)
      : helpers_(affordable_threads(std::max(threads, 1U) - 1)), slots_(2 * helpers_ + 1) {}

  [[nodiscard]] bool empty() const { return pushed_ == popped_; }
  [[nodiscard]] bool full() const { return pushed_ - popped_ == slots_.size(); }

  // The job to fill, unless it is full; then call push().
  Job& back() { return slots_[pushed_ % slots_.size()].job; }
  void push() {
    assert(!full());
    Slot& slot = slots_[pushed_ % slots_.size()];
    slot.task = pool_.submit([&slot](unsigned /*thread*/) { slot.job.run(); });
    pool_.grow(static_cast<unsigned>(std::min<std::size_t>(pushed_++, helpers_)));
  }
  // Waits for the oldest job, and passes on what it threw. It lasts until back() is next filled.
  const Job& pop() {
    assert(!empty());
    Slot& slot = slots_[popped_++ % slots_.size()];
    slot.task.wait();
    return slot.job;
  }

 private:
  struct Slot {
    Job job;
    Task task;
  };

  unsigned helpers_;
  ThreadPool pool_;
  std::vector<Slot> slots_;
  std::size_t pushed_ = 0;
  std::size_t popped_ = 0;
};

}  // namespace rowsort::io

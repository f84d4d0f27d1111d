#include "base/monitor.h"

#include <algorithm>

#include "rowsort/error.h"

namespace rowsort {

void Monitor::begin(const char* phase, std::uint64_t total) {
  phase_ = phase;
  total_ = total;
  done_ = 0;
  poll();
}

void Monitor::advance(std::uint64_t bytes) {
  done_.fetch_add(bytes, std::memory_order_relaxed);
  poll();
}

void Monitor::poll_quietly() const {
  if (!is_on_this_thread() || !options_.cancelled) return;
  if (options_.cancelled()) throw Error(Error::Kind::kCancelled, "cancelled");
}

void Monitor::poll() {
  poll_quietly();
  if (is_on_this_thread() && options_.progress) {
    const std::uint64_t done = done_.load(std::memory_order_relaxed);
    options_.progress({phase_, total_ == 0 ? done : std::min(done, total_), total_});
  }
}

}  // namespace rowsort

#include "engine/crew.h"

#include <chrono>
#include <system_error>
#include <thread>
#include <vector>

#include "io/machine.h"

namespace rowsort::engine {

void Crew::guard(const std::function<void()>& work) noexcept {
  try {
    work();
  } catch (...) {
    const std::lock_guard lock(mutex_);
    if (!failed_.exchange(true)) failure_ = std::current_exception();
    changed_.notify_all();
  }
}

void Crew::run(unsigned threads, const std::function<void()>& work) {
  {
    std::vector<std::jthread> others;
    guard([&] {
      try {
        while (others.size() + 1 < threads) {
          io::move_off_this_cpu(others.emplace_back([&] { guard(work); }));
        }
      } catch (const std::system_error&) {
        // The system has no more threads to give, and fewer will do.
      }
      work();
    });
  }
  if (failure_) std::rethrow_exception(failure_);
}

void Crew::await(const std::function<bool()>& ready) {
  // Most waits are short, and a thread that sleeps may be woken behind another on a busy CPU.
  constexpr std::chrono::milliseconds kSpin{1};
  const auto over = [&] { return failed_ || ready(); };
  if (!over()) {
    const auto deadline = std::chrono::steady_clock::now() + kSpin;
    while (!over() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, over);
  }
  if (failed_) throw Stopped();
}

void Crew::wake() {
  const std::lock_guard lock(mutex_);
  changed_.notify_all();
}

}  // namespace rowsort::engine

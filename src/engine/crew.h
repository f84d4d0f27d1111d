#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>

namespace rowsort::engine {

// Threads that work on one job, wait for each other, and stop together if one throws.
class Crew {
 public:
  // Runs `work` on up to `threads` threads, the caller's among them. Rethrows the first exception.
  void run(unsigned threads, const std::function<void()>& work);

  // Returns once `ready`, which reads only atomics, is true. Whoever makes it so calls wake().
  // Unwinds the worker instead if another has thrown.
  void await(const std::function<bool()>& ready);
  void wake();

 private:
  struct Stopped {};

  void guard(const std::function<void()>& work) noexcept;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

// Lets a crew's workers through one at a time, in the order of their tickets, which count from 0.
class Turns {
 public:
  explicit Turns(Crew& crew) : crew_(crew) {}

  [[nodiscard]] bool is_now(std::uint64_t ticket) const { return now_ == ticket; }
  void await(std::uint64_t ticket) {
    crew_.await([&] { return is_now(ticket); });
  }
  void pass() {
    ++now_;
    crew_.wake();
  }

 private:
  Crew& crew_;
  std::atomic<std::uint64_t> now_ = 0;
};

}  // namespace rowsort::engine

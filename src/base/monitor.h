// Progress and cancellation.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

#include "rowsort/options.h"

namespace rowsort {

// Counts the work done, and calls the user's progress and cancellation callbacks, always on the
// thread that made it.
class Monitor {
 public:
  // How long a thread that waits may go between calls of poll().
  static constexpr std::chrono::milliseconds kPollInterval{100};

  // `options` must outlive it.
  explicit Monitor(const Options& options) : options_(options) {}

  // Only on the thread that made it. `phase` is a static string; `total` is 0 if unknown.
  void begin(const char* phase, std::uint64_t total);
  // On any thread. Includes poll().
  void advance(std::uint64_t bytes);
  // On any thread, but acts only on the one that made it. Throws if the user has cancelled.
  void poll();
  // The same, with no word of progress.
  void poll_quietly() const;
  // Hands it over, while no other thread uses it.
  void move_to_this_thread() { owner_ = std::this_thread::get_id(); }
  [[nodiscard]] bool is_on_this_thread() const { return std::this_thread::get_id() == owner_; }

 private:
  const Options& options_;
  std::thread::id owner_ = std::this_thread::get_id();
  const char* phase_ = "reading";
  std::uint64_t total_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
};

}  // namespace rowsort

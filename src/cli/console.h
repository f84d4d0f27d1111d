// The command's own text, its progress bar, and the signals that end it.
#pragma once

#include <chrono>
#include <string_view>

#include "rowsort/options.h"

namespace rowsort::cli {

// To standard output. Throws Error if it cannot be written.
void print(std::string_view text);

// "rowsort: ", `label` and `message` as one line on standard error. Failure is ignored: there is
// nowhere left to report it.
void tell(std::string_view label, std::string_view message) noexcept;

// Shows the phase, a bar, the rate and the time left on standard error, once a second has passed,
// and unless the command runs in the background.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { finish(); }

  // Whether standard error is a terminal that can erase a line.
  static bool can_be_shown();

  // Cheap enough to call for every chunk.
  void update(const Progress& progress);
  // Erases it until the next update, to make way for a message.
  static void erase();
  // Erases it for good.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point next_draw_ = Clock::now() + std::chrono::seconds(1);
  Clock::time_point phase_start_ = Clock::now();
  Progress last_;
};

// On SIGINT, SIGTERM and SIGHUP, erases the progress bar, removes an unfinished output, and dies at
// once, as a shell expects. Signals that were inherited as ignored, as under nohup, stay so.
void clean_up_on_signals();

// Whether SIGINT waits, on this thread and in any program that it becomes.
void hold_interrupts(bool holds);

// Even if the signal was ignored or blocked. Safe in a signal handler.
[[noreturn]] void die_of(int signal);

}  // namespace rowsort::cli

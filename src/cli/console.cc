#include "cli/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <tuple>

#include "base/text.h"
#include "io/os/descriptor.h"
#include "io/output/staging.h"

namespace rowsort::cli {
namespace {

// The status line is drawn over itself, on standard error. A signal handler must reach it.
std::atomic<bool> drawn = false;

void put(std::string_view text) { std::ignore = write(STDERR_FILENO, text.data(), text.size()); }

bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

// How many ASCII characters fit.
std::size_t status_line_width() {
  // A line that wraps cannot be erased, so leave room for the cursor and an echoed ^C.
  constexpr std::size_t kMargin = 3;
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return std::max<std::size_t>(known ? size.ws_col : 80, kMargin) - kMargin;
}

void draw_status_line(std::string_view text) {
  drawn = !is_in_background();
  if (drawn) put(fmt::format("\r{}\033[K", text.substr(0, status_line_width())));
}

// Safe in a signal handler.
void erase_status_line() {
  if (drawn.exchange(false)) put("\r\033[K");
}

constexpr std::chrono::milliseconds kFrame{100};

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::uint64_t>(std::ceil(std::min(seconds, 1e9)));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

// Its length depends on the terminal alone, so that it does not jump as the figures change.
std::string bar(double fraction) {
  constexpr std::size_t kOtherText = 50;
  constexpr std::size_t kShortest = 5;
  constexpr std::size_t kLongest = 40;
  const std::size_t width = status_line_width();
  if (width < kOtherText + kShortest) return "";
  const std::size_t length = std::min(width - kOtherText, kLongest);
  const auto filled = static_cast<std::size_t>(fraction * static_cast<double>(length));
  return fmt::format("[{}{}] ", std::string(filled, '#'), std::string(length - filled, '-'));
}

std::string describe(const Progress& progress, double seconds) {
  const double rate = seconds > 0 ? static_cast<double>(progress.done) / seconds : 0;
  const std::string speed =
      rate < 1 ? "" : "  " + byte_size(static_cast<std::uint64_t>(rate)) + "/s";
  if (progress.total == 0) {
    return fmt::format("{}  {}{}", progress.phase, byte_size(progress.done), speed);
  }
  const double fraction = static_cast<double>(progress.done) / static_cast<double>(progress.total);
  std::string text = fmt::format("{} {}{:3}%{}", progress.phase, bar(fraction),
                                 static_cast<int>(100 * fraction), speed);
  if (rate >= 1) {
    text += fmt::format("  {} left",
                        clock_time(static_cast<double>(progress.total - progress.done) / rate));
  }
  return text;
}

void set_blocked(int signal, bool is_blocked) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(is_blocked ? SIG_BLOCK : SIG_UNBLOCK, &only, nullptr);
}

void clean_up_and_die(int signal) {
  io::remove_latest_staged();
  erase_status_line();
  die_of(signal);
}

}  // namespace

void print(std::string_view text) {
  io::write_all(STDOUT_FILENO, text, {io::Role::kOutput, "standard output"}, nullptr);
}

void tell(std::string_view label, std::string_view message) noexcept {
  // Unlike fmt, this allocates nothing, so it can report that memory ran out.
  std::fprintf(stderr, "rowsort: %.*s%.*s\n", static_cast<int>(label.size()), label.data(),
               static_cast<int>(message.size()), message.data());
}

bool ProgressBar::can_be_shown() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void ProgressBar::update(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (std::string_view(progress.phase) != last_.phase || progress.done < last_.done)
    phase_start_ = now;
  last_ = progress;
  if (now < next_draw_) return;
  next_draw_ = now + kFrame;
  draw_status_line(describe(progress, std::chrono::duration<double>(now - phase_start_).count()));
}

void ProgressBar::erase() { erase_status_line(); }

void ProgressBar::finish() {
  next_draw_ = Clock::time_point::max();
  erase_status_line();
}

void clean_up_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = clean_up_and_die;
    sigaction(signal, &action, nullptr);
  }
}

void hold_interrupts(bool holds) { set_blocked(SIGINT, holds); }

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  set_blocked(signal, false);
  std::raise(signal);
  _exit(128 + signal);  // the first process of a container is spared default actions
}

}  // namespace rowsort::cli

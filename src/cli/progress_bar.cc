#include "cli/progress_bar.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "cli/status_line.h"

namespace rowsort::cli {
namespace {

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

}  // namespace

void ProgressBar::update(const Progress& progress) {
  const Clock::time_point now = Clock::now();
  if (std::string_view(progress.phase) != last_.phase || progress.done < last_.done)
    phase_start_ = now;
  last_ = progress;
  if (now < next_draw_) return;
  next_draw_ = now + kFrame;
  const std::lock_guard lock(mutex_);
  if (finished_) return;
  draw_status_line(describe(progress, std::chrono::duration<double>(now - phase_start_).count()));
}

void ProgressBar::finish() {
  const std::lock_guard lock(mutex_);
  finished_ = true;
  erase_status_line();
}

}  // namespace rowsort::cli

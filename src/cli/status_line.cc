#include "cli/status_line.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <tuple>

namespace rowsort::cli {
namespace {

std::atomic<bool> drawn = false;

void put(std::string_view text) { std::ignore = write(STDERR_FILENO, text.data(), text.size()); }

bool is_in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

}  // namespace

bool has_status_line() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) == 1 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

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

void erase_status_line() {
  if (drawn.exchange(false)) put("\r\033[K");
}

}  // namespace rowsort::cli

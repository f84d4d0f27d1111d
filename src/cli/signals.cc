#include "cli/signals.h"

#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>

#include "cli/status_line.h"

namespace rowsort::cli {
namespace {

std::array<char, PATH_MAX> leftover_path{};

void tidy_and_die(int signal) {
  if (leftover_path[0] != '\0') unlink(leftover_path.data());
  erase_status_line();
  die_of(signal);
}

}  // namespace

void tidy_on_signals(const std::string& leftover) {
  // A longer path cannot be created either.
  if (leftover.size() < leftover_path.size()) leftover.copy(leftover_path.data(), leftover.size());
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = tidy_and_die;
    sigaction(signal, &action, nullptr);
  }
}

void ignore_file_size_signal() { std::signal(SIGXFSZ, SIG_IGN); }

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  _exit(128 + signal);  // the first process of a container is spared default actions
}

}  // namespace rowsort::cli

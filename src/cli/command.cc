#include "cli/command.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <new>
#include <span>
#include <string>
#include <vector>

#include "cli/command_line.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/explanation.h"
#include "cli/gnu_command.h"
#include "cli/help.h"
#include "cli/run.h"
#include "cli/signals.h"
#include "rowsort/rowsort.h"

namespace rowsort::cli {
namespace {

enum ExitStatus { kSuccess = 0, kDisorder = 1, kFailure = 2 };

ExitStatus present(const CommandLine& line, const Report& report) {
  if (line.explain) print(explanation(report));
  if (!line.quiet) {
    for (const std::string& warning : report.warnings) tell("warning: ", warning);
  }
  if (!report.disorder) return kSuccess;
  tell("", report.disorder->message);
  return kDisorder;
}

// A terminal, /dev/null and a closed descriptor have nothing to sort.
bool has_piped_input() {
  struct stat status{};
  return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

ExitStatus obey(std::span<const std::string> words, const AdjustTuning& adjust) {
  if (words.size() >= 3 && words[0] == "--complete") {
    print(completions(words[1], words[2], words.subspan(3)));
    return kSuccess;
  }
  CommandLine line = parse(words);
  line.help |= std::ranges::count(words, "-h") > 0 && line.options.key_type == "size" &&
               line.files.empty() && !has_piped_input();
  if (line.help || line.help_all) {
    print(line.help_all ? full_help() : common_help());
    return kSuccess;
  }
  if (line.version) {
    print(fmt::format("rowsort {}\n", version()));
    return kSuccess;
  }
  if (line.files.empty() && isatty(STDIN_FILENO) == 1) {
    fmt::print(stderr, "{}", short_help());
    return kFailure;
  }
  validate(line);
  return present(line, run(line, adjust));
}

}  // namespace

int run_command(int argc, char** argv, const AdjustTuning& adjust) {
  try {
    ignore_file_size_signal();
    if (const auto words = gnu_words({argv, argv + argc})) return run_gnu_command(*words, adjust);
    return obey(std::vector<std::string>(argv + (argc > 0 ? 1 : 0), argv + argc), adjust);
  } catch (const Error& error) {
    if (error.system_code() == EPIPE) die_of(SIGPIPE);
    tell("error: ", error.what());
  } catch (const std::bad_alloc&) {
    tell("error: ", "out of memory. Give a smaller --memory, or fewer --threads.");
  } catch (const std::exception& error) {
    tell("error: ", error.what());
  }
  return kFailure;
}

}  // namespace rowsort::cli

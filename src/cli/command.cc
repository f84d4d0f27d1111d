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
#include <string_view>
#include <utility>
#include <vector>

#include "api/calls.h"
#include "api/each.h"
#include "base/fail.h"
#include "cli/command_line.h"
#include "cli/console.h"
#include "cli/failures.h"
#include "cli/hand_over.h"
#include "cli/texts.h"
#include "io/os/machine.h"
#include "io/output/destination.h"
#include "io/output/output.h"
#include "rowsort/rowsort.h"

namespace rowsort::cli {
namespace {

using Kind = io::Destination::Kind;

std::vector<Source> sources_of(const CommandLine& line) {
  std::vector<Source> sources;
  sources.reserve(line.files.size());
  for (const std::string& file : line.files) {
    sources.push_back(file == "-" ? Source::descriptor(STDIN_FILENO, "standard input")
                                  : Source::file(file));
  }
  return sources;
}

bool wants_progress(const CommandLine& line) {
  if (line.quiet || !ProgressBar::can_be_shown()) return false;
  const bool rows_are_typed = std::ranges::count(line.files, "-") > 0 && isatty(STDIN_FILENO) == 1;
  return !rows_are_typed;
}

// `bar` must outlive them.
Options options_of(const CommandLine& line, ProgressBar& bar) {
  Options options = line.options;
  if (wants_progress(line))
    options.progress = [&](const Progress& progress) { bar.update(progress); };
  return options;
}

// A pipe counts, since `head` or `less` may be at its other end.
bool may_reach_terminal(const io::Destination& destination) {
  if (destination.kind == Kind::kFile) return false;
  if (destination.kind == Kind::kDevice) return destination.path != "/dev/null";
  struct stat status{};
  return isatty(destination.descriptor) == 1 ||
         (fstat(destination.descriptor, &status) == 0 &&
          (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)));
}

// The bar goes before the first row comes, so that the two never share a line.
Report sort_ending_progress(const std::vector<Source>& sources, const Target& target,
                            const Options& options, const AdjustTuning& adjust,
                            const api::RunParquet& parquet, ProgressBar& bar) {
  const auto output =
      io::open_output(target, sources, options.threads > 0 ? options.threads : io::usable_cores());
  const auto write = [&](std::string_view bytes) {
    bar.finish();
    output->write(bytes);
    output->flush();
  };
  Report report = api::sort(sources, Target::writer(write), options, adjust, parquet);
  output->commit();
  return report;
}

// Sorts, checks or explains, as a validated `line` says. The terminal is clean again afterwards.
Report run(const CommandLine& line, const AdjustTuning& adjust, const api::RunParquet& parquet) {
  const std::vector<Source> sources = sources_of(line);
  const Target target = line.output.empty() ? Target::descriptor(STDOUT_FILENO, "standard output")
                                            : Target::file(line.output);
  ProgressBar bar;
  const Options options = options_of(line, bar);

  if (line.check) return api::check(sources, options, adjust, parquet);
  if (line.explain) return api::explain(sources, options, adjust, parquet);
  if (options.progress && may_reach_terminal(io::find_destination(target))) {
    return sort_ending_progress(sources, target, options, adjust, parquet, bar);
  }
  return api::sort(sources, target, options, adjust, parquet);
}

// Of several, the highest is given.
enum ExitStatus { kSuccess = 0, kDisorder = 1, kFailure = 2 };

ExitStatus present(const CommandLine& line, const Report& report, std::string_view file = "") {
  if (line.explain) print(explanation(report, file));
  if (!line.quiet) {
    for (const std::string& warning : report.warnings) tell("warning: ", warning);
  }
  if (!report.disorder) return kSuccess;
  tell("", report.disorder->message);
  return kDisorder;
}

// Tells of each file as it is done.
ExitStatus run_each(const CommandLine& line, const AdjustTuning& adjust,
                    const api::RunParquet& parquet) {
  using enum api::Mode;
  ExitStatus worst = kSuccess;
  Failures failures;
  bool has_explained = false;
  const auto take = [&](const Outcome& outcome) {
    ProgressBar::erase();
    failures.add(outcome);
    if (outcome.error) {
      worst = kFailure;
      return;
    }
    if (line.explain && std::exchange(has_explained, true)) print("\n");
    worst = std::max(worst, present(line, outcome.report, outcome.file));
  };
  const api::Mode reading = line.check ? kCheck : kExplain;
  ProgressBar bar;
  api::run_each(line.in_place ? kSort : reading, sources_of(line), take, options_of(line, bar),
                adjust, parquet);
  bar.finish();
  failures.finish();
  return worst;
}

// A terminal, /dev/null and a closed descriptor have nothing to sort.
bool has_piped_input() {
  struct stat status{};
  return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

ExitStatus execute(std::span<const std::string> words, const AdjustTuning& adjust,
                   const api::RunParquet& parquet) {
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
  clean_up_on_signals();
  if (parquet) hold_interrupts(false);  // since the hand-over
  if (line.each) {
    const std::uint64_t memory = line.options.memory;
    if (!parquet) hand_over_if_any(sources_of(line), memory > 0 ? memory / 3 : UINT64_MAX, words);
    return run_each(line, adjust, parquet);
  }
  return present(
      line, run(line, adjust, [&](const api::ParquetCall& call) {
        if (call.mode == api::Mode::kSort && line.output.empty() && isatty(STDOUT_FILENO) == 1) {
          fail(kUsage, "the result is Parquet, which a terminal cannot show. Name a file with -o.");
        }
        if (!parquet) hand_over(call, words);
        return parquet(call);
      }));
}

}  // namespace

int run_command(int argc, char** argv, const AdjustTuning& adjust, const api::RunParquet& parquet) {
  try {
    std::signal(SIGXFSZ, SIG_IGN);  // so that a file-size limit fails the write, and is reported
    if (const auto words = gnu_words({argv, argv + argc})) return run_gnu_command(*words, adjust);
    try {
      return execute(std::vector<std::string>(argv + (argc > 0 ? 1 : 0), argv + argc), adjust,
                     parquet);
    } catch (const HandOver& next) {
      next.run();
    }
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

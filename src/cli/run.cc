#include "cli/run.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "cli/progress_bar.h"
#include "cli/signals.h"
#include "cli/status_line.h"
#include "io/atomic_file.h"
#include "io/destination.h"
#include "io/machine.h"
#include "io/output.h"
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
  if (line.quiet || !has_status_line()) return false;
  const bool rows_are_typed = std::ranges::count(line.files, "-") > 0 && isatty(STDIN_FILENO) == 1;
  return !rows_are_typed;
}

// A pipe counts, since `head` or `less` may be at its other end.
bool may_reach_terminal(const io::Destination& destination) {
  if (destination.kind == Kind::kFile) return false;
  if (destination.kind == Kind::kDevice) return destination.path != "/dev/null";
  struct stat status {};
  return isatty(destination.descriptor) == 1 ||
         (fstat(destination.descriptor, &status) == 0 &&
          (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)));
}

// The bar goes before the first row comes, so that the two never share a line.
Report sort_ending_progress(const std::vector<Source>& sources, const Target& target,
                            const Options& options, ProgressBar& bar) {
  const auto output =
      io::open_output(target, sources, options.threads > 0 ? options.threads : io::usable_cores());
  const auto write = [&](std::string_view bytes) {
    bar.finish();
    output->write(bytes);
  };
  Report report = sort(sources, Target::writer(write), options);
  output->commit();
  return report;
}

}  // namespace

Report run(const CommandLine& line) {
  const std::vector<Source> sources = sources_of(line);
  const Target target = line.output.empty() ? Target::descriptor(STDOUT_FILENO, "standard output")
                                            : Target::file(line.output);
  const io::Destination destination = io::find_destination(target);
  tidy_on_signals(destination.kind == Kind::kFile ? io::staging_path(destination.path).string()
                                                  : "");

  Options options = line.options;
  ProgressBar bar;
  if (wants_progress(line))
    options.progress = [&](const Progress& progress) { bar.update(progress); };

  if (line.check) return check(sources, options);
  if (line.explain) return explain(sources, options);
  if (options.progress && may_reach_terminal(destination)) {
    return sort_ending_progress(sources, target, options, bar);
  }
  return sort(sources, target, options);
}

}  // namespace rowsort::cli

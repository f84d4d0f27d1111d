#include "api/each.h"

#include <span>
#include <string>
#include <utility>

#include "api/calls.h"
#include "api/file_list.h"
#include "api/request.h"
#include "base/fail.h"
#include "base/text.h"
#include "format/time_options.h"
#include "io/access.h"
#include "io/checks.h"
#include "io/compression/compression.h"
#include "io/encoding.h"
#include "io/os/descriptor.h"
#include "io/output/replacement.h"

namespace rowsort {
namespace api {
namespace {

void refuse_for_in_place(const std::vector<Source>& sources, const Options& options) {
  for (const Source& source : sources) {
    if (io::Access::is_file(source)) continue;
    fail(kUsage, "--in-place cannot replace {}. Name a file, or use -o.",
         printable(io::Access::name(source)));
  }
  if (options.with_filename) {
    fail(kUsage,
         "--with-filename would put each file's name into its own lines, so it does not combine "
         "with --in-place. Name the output with -o.");
  }
}

// What is wrong for every file.
void check_for_all(Mode mode, const std::vector<Source>& sources, const Options& options) {
  if (sources.empty()) fail(kUsage, "there is no input to read");
  if (!options.split_by.empty() || options.split_rows > 0) {
    fail(kUsage, "--{} writes a new folder, so it does not combine with {}. Name that with -o.",
         options.split_by.empty() ? "split-rows" : "split-by",
         mode == Mode::kSort ? "--in-place" : "--each");
  }
  if (mode == Mode::kSort) refuse_for_in_place(sources, options);
  if (mode == Mode::kCheck) refuse_results(options, "--check");
  if (!options.encoding.empty()) io::named_encoding(options.encoding);
  if (!options.temp_dir.empty()) io::check_temp_dir(options.temp_dir);
}

void check_rewritable(const Source& file) {
  io::check_sources({&file, 1}, nullptr);
  const std::string& path = io::Access::name(file);
  if (!io::can_be_read_again(file)) {
    fail(kUsage, "{}: --in-place needs a regular file. Name the output with -o.", printable(path));
  }
  // Input is unpacked by its content and output is packed by its name, so the two must agree.
  const io::Compression* held = io::compression_of_file(path);
  const io::Compression* named = io::compression_of_name(path);
  if (held == named) return;
  fail(kUsage,
       "{}: it is {}, but by its name --in-place would write it as {}. Rename it, or name the "
       "output with -o.",
       printable(path),
       held != nullptr ? fmt::format("compressed with {}", held->name) : "not compressed",
       named != nullptr ? named->name : "plain text");
}

std::string naming(const std::string& file, std::string_view message) {
  const std::string name = printable(file) + ':';
  return message.starts_with(name) ? std::string(message) : fmt::format("{} {}", name, message);
}

// The options are checked and spelt out once, which is most of the time of a call on a small file.
class EachRun {
 public:
  EachRun(Mode mode, const std::vector<Source>& sources, const Options& options,
          const AdjustTuning& adjust, const RunParquet& parquet)
      : mode_(mode),
        given_(options),
        parquet_(parquet),
        request_(make_request(options, adjust)),
        options_(options) {
    check_for_all(mode, sources, options);
    Monitor monitor(options);
    Budget& budget = request_.budget;
    list_ = list_files(sources, monitor, left_after(tune(budget).held_limit, budget.held));
    budget.held += list_.bytes;
    for (const ListedFile& file : list_.files) total_ += file.size;
    split_zones();
    options_.temp_dir.clear();  // it has been tried, and the request has it
    if (given_.cancelled) options_.cancelled = [this] { return call(given_.cancelled); };
    if (given_.progress) options_.progress = [this](const Progress& own) { show(own); };
  }
  EachRun(const EachRun&) = delete;
  EachRun& operator=(const EachRun&) = delete;

  void run(const TakeOutcome& take) {
    for (const ListedFile& file : list_.files) {
      Monitor(options_).poll();
      take(outcome_of(file));
      done_ += file.size;
    }
  }

 private:
  // A FILE=ZONE must match some file, and means nothing to the others.
  void split_zones() {
    if (given_.zone.empty()) return;
    std::vector<std::string> names;
    names.reserve(list_.files.size());
    for (const ListedFile& file : list_.files) names.push_back(printable(file.name));
    request_.hints.zones.require_matches(names);
    for (const std::string& zone : given_.zone) zones_.emplace_back(std::span(&zone, 1));
  }

  pipeline::Request request_for(const ListedFile& file) {
    pipeline::Request request = request_;
    if (zones_.empty()) return request;
    options_.zone.clear();
    for (std::size_t i = 0; i < zones_.size(); ++i) {
      if (zones_[i].of(printable(file.name))) options_.zone.push_back(given_.zone[i]);
    }
    request.hints.zones = format::ZoneOptions(options_.zone);
    return request;
  }

  Outcome outcome_of(const ListedFile& file) {
    Outcome outcome{.file = file.name, .error = file.fault};
    if (file.fault) return outcome;
    try {
      outcome.report = with_one_error_type([&] { return report_on(file, outcome.rewritten); });
    } catch (const Error& error) {
      if (error.kind() == Error::Kind::kCancelled || is_in_callback_) throw;
      outcome.error.emplace(error.kind(), naming(file.name, error.what()), error.system_code());
    }
    for (std::string& warning : outcome.report.warnings) warning = naming(file.name, warning);
    return outcome;
  }

  Report report_on(const ListedFile& file, bool& is_rewritten) {
    const Source path = Source::file(file.name);
    const std::span source(file.stream != nullptr ? file.stream : &path, 1);
    pipeline::Request request = request_for(file);
    if (mode_ != Mode::kSort)
      return run_reading(mode_, source, options_, std::move(request), parquet_);
    check_rewritable(path);
    const RunParquet in_place = [&](ParquetCall call) {
      call.is_in_place = true;
      return parquet_(call);
    };
    return run_sort(
        source, Target::file(file.name), options_, std::move(request),
        [&](const Target&, std::span<const Source>, unsigned threads, Monitor* monitor) {
          return io::open_replacement(path, threads, monitor, is_rewritten);
        },
        parquet_ ? in_place : nullptr);
  }

  // Of several files, what counts is how many of their bytes are behind.
  void show(const Progress& own) {
    const char* const phase = mode_ == Mode::kSort ? "sorting" : "reading";
    call([&] {
      given_.progress(list_.files.size() == 1 ? own : Progress{phase, done_, total_});
      return false;
    });
  }

  // What a callback throws ends the run, even if it is an Error.
  template <class Callback>
  bool call(const Callback& callback) {
    is_in_callback_ = true;
    const bool answer = callback();
    is_in_callback_ = false;
    return answer;
  }

  Mode mode_;
  const Options& given_;
  const RunParquet& parquet_;
  pipeline::Request request_;
  Options options_;  // for the file in hand
  FileList list_;
  std::vector<format::ZoneOptions> zones_;  // one for each that is given
  std::uint64_t done_ = 0;
  std::uint64_t total_ = 0;
  bool is_in_callback_ = false;
};

}  // namespace

void run_each(Mode mode, const std::vector<Source>& sources, const TakeOutcome& take,
              const Options& options, const AdjustTuning& adjust, const RunParquet& parquet) {
  with_one_error_type([&] { EachRun(mode, sources, options, adjust, parquet).run(take); });
}

}  // namespace api

void sort_each(const std::vector<Source>& files, const TakeOutcome& take, const Options& options) {
  api::run_each(api::Mode::kSort, files, take, options, nullptr);
}

void check_each(const std::vector<Source>& sources, const TakeOutcome& take,
                const Options& options) {
  api::run_each(api::Mode::kCheck, sources, take, options, nullptr);
}

void explain_each(const std::vector<Source>& sources, const TakeOutcome& take,
                  const Options& options) {
  api::run_each(api::Mode::kExplain, sources, take, options, nullptr);
}

}  // namespace rowsort

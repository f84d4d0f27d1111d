#include "api/inputs.h"

#include <algorithm>
#include <functional>

#include "api/folder.h"
#include "api/request.h"
#include "base/fail.h"
#include "base/text.h"
#include "io/access.h"
#include "io/checks.h"
#include "io/input/stream_input.h"
#include "io/os/descriptor.h"
#include "jobs/jobs.h"
#include "table/layout.h"

namespace rowsort::api {
namespace {

// Each input is recorded by the caller, the file pool and the layout, with its name several times.
void count_inputs(std::span<const Source> sources, Budget& budget) {
  constexpr std::uint64_t kInputBytes = 800;
  constexpr std::uint64_t kCopiesOfName = 6;
  for (const Source& source : sources) {
    budget.held += kInputBytes + kCopiesOfName * io::Access::name(source).size();
  }
  if (sources.size() == 1 || budget.held <= tune(budget).held_limit) return;
  fail(kLimit, "{} need --memory {}M or more. Give that, or sort them in groups.",
       counted(sources.size(), "input"), 3 * budget.held / kMiB + 1);
}

// A reader is not copied: it may have state, or need its language's lock for that.
Source alias_of(const Source& source) {
  using io::Access;
  if (Access::kind(source) != Access::SourceKind::kReader) return source;
  Source alias = Source::reader(std::cref(Access::read(source)), Access::name(source));
  Access::set_descriptor(alias, Access::descriptor(source));
  return alias;
}

void refuse_output_among(std::span<const Source> files, const Source& folder,
                         const Target& target) {
  const Source* file = io::source_written(target, files);
  if (file == nullptr) return;
  fail(kUsage,
       "{}: it is the output, but as a file of the folder {} it would be read too. Move it out of "
       "the folder, or start its name with _.",
       printable(io::Access::name(*file)), printable(io::Access::name(folder)));
}

}  // namespace

Inputs::Inputs(std::span<const Source> sources, const Target* target, const Options& options,
               pipeline::Request& request, Monitor& monitor, bool takes_parquet)
    : sources_(sources),
      options_(options),
      request_(request),
      monitor_(monitor),
      takes_parquet_(takes_parquet),
      spool_(tune(request.budget).spool_bytes, request.budget.temp_dir) {
  if (sources.empty()) fail(kUsage, "there is no input to read");
  if (!options.job.empty() && sources.size() > 1) fail(kUsage, "--job reads one input at a time");
  try {
    io::check_sources(sources_, target);
  } catch (const Error&) {
    // A folder is such a fault, so files are spared a look for one.
    if (std::ranges::none_of(sources, io::is_folder)) throw;
    list_folders(target);
    io::check_sources(sources_, target);
  }
  count_inputs(sources_, request.budget);
  if (!options.temp_dir.empty()) io::check_temp_dir(options.temp_dir);
  if (options.zone.empty()) return;
  std::vector<std::string> names;
  for (const Source& source : sources_) names.push_back(printable(io::Access::name(source)));
  request.hints.zones.require_matches(names);
}

void Inputs::list_folders(const Target* target) {
  for (const Source& source : sources_) {
    const std::size_t first = listed_.size();
    const std::string& name = io::Access::name(source);
    if (!io::is_folder(source)) {
      listed_.push_back(alias_of(source));
    } else if (!options_.job.empty()) {
      fail(kUsage, "{}: --job reads one file, not a folder. Name a file in it.", printable(name));
    } else {
      for (std::string& path : files_in(name, monitor_, tune(request_.budget).held_limit)) {
        listed_.push_back(Source::file(std::move(path)));
      }
      if (target != nullptr)
        refuse_output_among(std::span(listed_).subspan(first), source, *target);
    }
    // So that a later folder's fault is not reported first.
    io::check_sources(std::span(listed_).subspan(first), nullptr);
  }
  sources_ = listed_;
}

void Inputs::load(bool will_sort) {
  inputs_.clear();
  io::Decoding decoding = decoding_for(options_, request_.budget);
  decoding.takes_parquet = takes_parquet_;
  io::Loader loader(std::move(decoding), spool_, monitor_);
  if (sources_.size() == 1) {
    load_only_source(loader, will_sort);
  } else {
    load_all(loader);
  }
  request_.budget.spooled = spool_.resident_bytes() + loader.kept_bytes();
}

void Inputs::load_all(io::Loader& loader) {
  try {
    inputs_ = loader.load_all(sources_);
  } catch (const Error& error) {
    if (listed_.empty() || error.kind() != kInput) throw;
    fail(kInput, "{} To leave it out, name the other files, and not their folder.", error.what());
  }
}

void Inputs::load_only_source(io::Loader& loader, bool will_sort) {
  const bool is_job = !options_.job.empty();
  if (!is_job) pipe_.emplace(request_, monitor_, will_sort);
  for (loader.open(sources_.front()); loader.load_more();) {
    if (!pipe_) continue;
    if (auto so_far = loader.so_far(); !so_far->encoding().is_binary())
      pipe_->take(std::move(so_far));
  }
  inputs_.push_back(loader.finish(true));
  if (pipe_) pipe_->end();

  if (inputs_[0]->encoding().is_binary()) return;
  if (is_job) {
    inputs_[0] = jobs::translate(options_.job, *inputs_[0], spool_, monitor_, request_);
  } else if (may_find_job(options_)) {
    if (auto table = jobs::translate_if_job(*inputs_[0], spool_, monitor_, request_)) {
      pipe_.reset();
      inputs_[0] = std::move(table);
    }
  }
}

bool Inputs::load_within_memory() {
  spool_.confine(true);
  bool fits = true;
  try {
    load(false);  // rows that are partitioned as they arrive might spill
  } catch (const io::Spool::Full&) {
    fits = false;
    pipe_.reset();
    inputs_.clear();
    spool_.clear();
    spool_.allow(tune(request_.budget).spool_bytes);
  }
  spool_.confine(false);
  return fits;
}

bool Inputs::can_be_read_again() const {
  return std::ranges::all_of(sources_, io::can_be_read_again);
}

void Inputs::open_streams() {
  const io::Decoding decoding = decoding_for(options_, request_.budget);
  inputs_ = io::open_streams(sources_, decoding.encoding, monitor_, decoding.limit,
                             /*one_by_one=*/!options_.presorted);
}

std::size_t Inputs::first_with_rows() const {
  const auto first =
      std::ranges::find_if(inputs_, [](const auto& input) { return table::has_rows(*input); });
  return first == inputs_.end() ? 0 : first - inputs_.begin();
}

}  // namespace rowsort::api

#include "api/inputs.h"

#include <algorithm>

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

}  // namespace

Inputs::Inputs(std::span<const Source> sources, const Target* target, const Options& options,
               pipeline::Request& request, Monitor& monitor)
    : sources_(sources),
      options_(options),
      request_(request),
      monitor_(monitor),
      spool_(tune(request.budget).spool_bytes, request.budget.temp_dir) {
  if (sources.empty()) fail(kUsage, "there is no input to read");
  if (!options.job.empty() && sources.size() > 1) fail(kUsage, "--job reads one input at a time");
  count_inputs(sources, request.budget);
  io::check_sources(sources, target);
  if (!options.temp_dir.empty()) io::check_temp_dir(options.temp_dir);
}

void Inputs::load(bool will_sort) {
  const bool is_job = !options_.job.empty();
  if (sources_.size() == 1 && !is_job) pipe_.emplace(request_, monitor_, will_sort);
  io::Loader loader(decoding_for(options_, request_.budget), spool_, monitor_);
  for (const Source& source : sources_) {
    for (loader.open(source); loader.load_more();) {
      if (pipe_) pipe_->take(loader.so_far());
    }
    inputs_.push_back(loader.finish(sources_.size() == 1));
  }
  if (pipe_) pipe_->end();

  if (is_job) {
    inputs_[0] = jobs::translate(options_.job, *inputs_[0], spool_, monitor_, request_);
  } else if (sources_.size() == 1 && may_find_job(options_)) {
    if (auto table = jobs::translate_if_job(*inputs_[0], spool_, monitor_, request_)) {
      pipe_.reset();
      inputs_[0] = std::move(table);
    }
  }
  request_.budget.spooled = spool_.resident_bytes();
}

void Inputs::open_streams() {
  const io::Decoding decoding = decoding_for(options_, request_.budget);
  inputs_ = io::open_streams(sources_, decoding.encoding, monitor_, decoding.limit);
}

const io::Input& Inputs::first_with_rows() const {
  const auto first =
      std::ranges::find_if(inputs_, [](const auto& input) { return table::has_rows(*input); });
  return first == inputs_.end() ? *inputs_.front() : **first;
}

}  // namespace rowsort::api

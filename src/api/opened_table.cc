#include "api/opened_table.h"

#include <algorithm>

#include "api/request.h"
#include "base/fail.h"
#include "base/text.h"
#include "format/formats.h"
#include "format/text/window.h"
#include "io/access.h"
#include "io/os/descriptor.h"
#include "jobs/jobs.h"
#include "plan/layout.h"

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

io::LineLimit line_limit(const Tuning& tuning, const Options& options) {
  io::LineLimit limit{tuning.row_limit, format::row_limit_advice(tuning.row_limit)};
  limit.leeway = format::line_leeway;
  if (options.zero_terminated) limit.ends.assign(1, '\0');
  return limit;
}

OpenedTable::OpenedTable(std::span<const Source> sources, const Target* target,
                         const Options& options, const AdjustTuning& adjust)
    : request(make_request(options, adjust)),
      monitor(options),
      sources_(sources),
      options_(options),
      spool_(tune(request.budget).spool_bytes, request.budget.temp_dir) {
  if (sources.empty()) fail(kUsage, "there is no input to read");
  if (!options.job.empty() && sources.size() > 1) fail(kUsage, "--job reads one input at a time");
  count_inputs(sources, request.budget);
  io::check_sources(sources, target);
  if (!options.temp_dir.empty()) io::check_temp_dir(options.temp_dir);
}

void OpenedTable::open(bool sorts) {
  const Tuning tuning = tune(request.budget);
  const bool is_one_table = sources_.size() == 1 && options_.job.empty();
  head_start_.emplace(request, monitor, sorts);
  io::Arrival arrival;
  if (is_one_table) {
    arrival.growth = [&](std::unique_ptr<io::Input> so_far) {
      head_start_->take(std::move(so_far));
    };
  }
  inputs_ =
      io::open_inputs(sources_, io::stated_encoding(options_), tuning.codec_threads, spool_,
                      monitor, line_limit(tuning, options_),
                      options_.job.empty() ? io::Escapes::kKeep : io::Escapes::kResolve, arrival);
  head_start_->wait();
  if (!options_.job.empty()) {
    inputs_[0] = jobs::translate(options_.job, *inputs_[0], spool_, monitor, request);
  } else if (is_one_table && may_find_job(options_)) {
    if (auto table = jobs::translate_if_job(*inputs_[0], spool_, monitor, request)) {
      head_start_.emplace(request, monitor, false);
      inputs_[0] = std::move(table);
    }
  }
  request.budget.spooled = spool_.resident_bytes();
}

void OpenedTable::open_streams() {
  const Tuning tuning = tune(request.budget);
  inputs_ = io::open_streams(sources_, io::stated_encoding(options_), monitor,
                             line_limit(tuning, options_));
}

const io::Input& OpenedTable::first_with_rows() const {
  const auto first =
      std::ranges::find_if(inputs_, [](const auto& input) { return plan::has_rows(*input); });
  return first == inputs_.end() ? *inputs_.front() : **first;
}

}  // namespace rowsort::api

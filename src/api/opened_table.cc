#include "api/opened_table.h"

#include <algorithm>

#include "api/request.h"
#include "base/fail.h"
#include "engine/layout.h"
#include "io/temp_file.h"
#include "jobs/jobs.h"

namespace rowsort::api {

OpenedTable::OpenedTable(std::span<const Source> sources, const Target* target,
                         const Options& options)
    : request(make_request(options)),
      monitor(options),
      sources_(sources),
      options_(options),
      spool_(request.budget.spool_share(), request.budget.temp_dir) {
  if (sources.empty()) fail(kUsage, "there is no input to read");
  if (!options.job.empty() && sources.size() > 1) fail(kUsage, "--job reads one input at a time");
  io::check_sources(sources, target);
  if (!options.temp_dir.empty()) io::check_temp_dir(options.temp_dir);
}

void OpenedTable::open() {
  inputs_ = io::open_inputs(sources_, options_.encoding, request.budget.threads, spool_, monitor);
  if (!options_.job.empty()) {
    inputs_[0] = jobs::translate(options_.job, *inputs_[0], spool_, monitor, request);
  }
  request.budget.spooled = spool_.resident_bytes();
}

const io::Encoding& OpenedTable::encoding() const {
  const auto first =
      std::ranges::find_if(inputs_, [](const auto& input) { return engine::has_rows(*input); });
  return (first == inputs_.end() ? inputs_.front() : *first)->encoding();
}

}  // namespace rowsort::api

#include "cluster/coordinator.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "cluster/routes.h"
#include "engine/planner.h"
#include "engine/verdict.h"

namespace rowsort::cluster {
namespace {

struct StartIsTooShort {};

// Stands in for an input that goes on after `start`, which must outlive it.
std::unique_ptr<io::Input> continued(const io::Input& start) {
  return io::make_input(start.name(), kPlacesPerInput, start.encoding(),
                        [&start](std::uint64_t offset, std::span<char> into) {
                          if (offset + into.size() > start.size()) throw StartIsTooShort();
                          start.read_at(offset, into);
                        });
}

}  // namespace

Coordinator::Coordinator(const Options& options, std::vector<SharedFile> files,
                         bool tabs_are_unquoted)
    : task_(options, {}), files_(std::move(files)) {
  if (files_.size() > kMostInputs) {
    fail(kLimit, "a cluster sorts at most {} inputs at once. Join some.", with_commas(kMostInputs));
  }
  task_.blueprint.tabs_are_unquoted = task_.request.hints.tabs_are_unquoted = tabs_are_unquoted;
  constexpr std::size_t kPastByteOrderMark = 4;
  for (const SharedFile& file : files_) {
    const auto start =
        io::open_start(Source::file(file.name), options.encoding, kPastByteOrderMark);
    if (file.index == 0) task_.blueprint.plan.rules.encoding = start->encoding();
    if (engine::has_rows(*start)) {
      plan_from(file);
      break;
    }
  }
}

// A packed input is unpacked only as far as detection turns out to read.
void Coordinator::plan_from(const SharedFile& file) {
  task_.blueprint.first_input = file.index;
  for (std::size_t size = 4 * kMiB;; size *= 4) {
    start_ = io::open_start(Source::file(file.name), task_.options.encoding, size);
    try {
      if (start_->size() < size) return plan_from(*start_, true);
      return plan_from(*continued(*start_), false);
    } catch (const StartIsTooShort&) {
      continue;
    }
  }
}

void Coordinator::plan_from(const io::Input& input, bool is_whole) {
  const table::Hints hints = engine::hints_for(task_.request);
  Blueprint& blueprint = task_.blueprint;
  blueprint.first_name = input.name();
  blueprint.head = table::find_head(input, hints);
  const std::uint64_t begin = blueprint.head.data_begin;
  engine::Layout layout{blueprint.head, {}, {}};
  if (is_whole) {
    engine::add_input(input, layout.head, hints, 0, layout);
  } else {
    layout.stretches.push_back({{&input, begin, input.size()}, input.size(), 0});
  }
  blueprint.plan = engine::make_plan(task_.request, layout);
  layout_ = {blueprint.head, {{{start_.get(), begin, begin}, begin, 0}}, {}};
}

void Coordinator::add(const Inspection& inspection) {
  const std::uint64_t bytes = inspection.data_end - inspection.data_begin;
  if (bytes > 0) layout_.stretches.front().stop += bytes;  // so that it counts every input's rows
  sample_.table_bytes += bytes;
  sample_.text.append(inspection.sample);
  footer_rows_ += inspection.footer_rows;
  if (!footer_warning_) footer_warning_ = inspection.footer_warning;
}

engine::Tuning Coordinator::sample_tuning() const {
  engine::Tuning tuning = task_.tuning(sample_.text.size());
  // A forecast stops when its keys take about this much, and a sample in input order must not.
  tuning.sample_bytes = UINT64_MAX / 4;
  return tuning;
}

void Coordinator::guess_readings() {
  engine::guess_readings(sample_, sample_tuning(), task_.blueprint.plan);
}

std::size_t Coordinator::choose_routes(std::size_t partitions) {
  return cluster::choose_routes(sample_, partitions, sample_tuning(), task_.blueprint);
}

engine::Findings Coordinator::sum(std::span<const engine::Findings> splits) const {
  engine::Findings total(blueprint().plan.keys.size());
  for (const engine::Findings& split : splits) total.add(split);
  return total;
}

std::vector<std::size_t> Coordinator::take_pass(std::span<const engine::Findings> splits) {
  if (evidence_) {
    evidence_->take_second_pass(sum(splits));
    return {};
  }
  return surveyed_ = evidence_.emplace(sum(splits)).unconfirmed(blueprint().plan);
}

bool Coordinator::take_survey(std::span<const engine::Findings> splits) {
  return evidence_ && evidence_->take_survey(surveyed_, sum(splits), task_.blueprint.plan);
}

Report Coordinator::report(const LineAt& line_at) const {
  if (layout_.stretches.empty() || !evidence_) return {};
  const engine::Plan& plan = blueprint().plan;
  Report report = engine::report_layout(task_.request, plan, layout_);
  report.footer_rows = footer_rows_;
  if (footer_warning_) report.warnings.push_back(*footer_warning_);
  const auto locate = [&](std::uint64_t place) {
    const std::size_t input = place / kPlacesPerInput;
    return fmt::format("{}:{}", printable(files_[input].name),
                       line_at(input, place % kPlacesPerInput));
  };
  engine::report_rows(plan, *evidence_, blueprint().first_name, locate, report);
  engine::enforce_strict(task_.request, report);
  return report;
}

}  // namespace rowsort::cluster

#include "cluster/inspect.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cluster/shared_input.h"
#include "format/text/lines.h"
#include "plan/planner.h"
#include "plan/sample.h"

namespace rowsort::cluster {
namespace {

std::string take_sample(const Task& task, const plan::Layout& layout, const SharedFile& file,
                        double rate) {
  constexpr double kMinRows = 16;
  constexpr double kMaxBytes = 256 * kMiB;
  const double least = kMinRows * static_cast<double>(layout.format->head().mean_row_bytes);
  const double wanted = rate * static_cast<double>(layout.data_bytes());
  // Inputs whose share is too small to hold rows take turns, which the golden ratio spreads evenly.
  const double turn = std::fmod((file.index - task.shipped.first_input) * std::numbers::phi, 1.0);
  if (wanted <= turn * least) return "";

  Tuning tuning = task.tuning(layout.data_bytes());
  tuning.sample_bytes = static_cast<std::uint64_t>(std::min(std::max(wanted, least), kMaxBytes));
  // Requests must be few, and they wait side by side.
  constexpr std::uint64_t kRemoteWindowBytes = 16 * kKiB;
  if (file.remote) {
    tuning.threads = 16;
    tuning.windows_per_thread = 2;
  }
  // With buckets to spare, the size alone bounds the sample.
  return std::string(plan::sample_rows(layout.format_of(*layout.ranges[0].data.input),
                                       layout.ranges, UINT32_MAX, tuning,
                                       file.remote ? kRemoteWindowBytes : plan::kMinWindowBytes)
                         .text.view());
}

}  // namespace

Inspection inspect(Task& task, const SharedFile& file, double rate) {
  const DistributedPlan& shipped = task.shipped;
  const SharedInput input(file, task);
  const bool is_first = file.index == shipped.first_input;
  Inspection found;
  found.index = file.index;
  found.size = input->size();
  if (!plan::has_rows(*input)) {
    // If no input has rows, the first one's byte order mark is all that there is to keep.
    if (is_first) found.top = format::read_some(*input, 0, input->size());
    return found;
  }

  plan::Layout layout{shipped.plan.format, shipped.first_name, shipped.plan.key.rules.encoding};
  layout.add(*input, is_first, plan::hints_for(task.request));
  layout.require_one_table();
  if (!layout.own_formats.empty()) found.own_head = layout.format_of(*input).head();
  found.data_begin = layout.ranges.front().data.begin;
  found.data_end = layout.ranges.front().data.end;
  found.top = format::read_some(*input, 0, found.data_begin);
  found.footer = format::read_some(*input, found.data_end, input->size());
  found.footer_rows = layout.footer_rows;
  found.footer_warning = layout.footer_warning;
  found.sample = take_sample(task, layout, file, rate);
  return found;
}

}  // namespace rowsort::cluster

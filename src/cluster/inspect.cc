#include "cluster/inspect.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cluster/shared_input.h"
#include "format/text/window.h"
#include "pipeline/sample.h"
#include "table/planner.h"

namespace rowsort::cluster {
namespace {

std::string take_sample(const Task& task, const table::Layout& layout, const SharedFile& file,
                        double rate) {
  constexpr double kMinRows = 16;
  constexpr double kMaxBytes = 256 * kMiB;
  const double least = kMinRows * static_cast<double>(layout.format->head().mean_row_bytes);
  const double wanted = rate * static_cast<double>(layout.data_bytes());
  // Inputs whose share is too small to hold rows take turns, which the golden ratio spreads evenly.
  const double turn = std::fmod((file.index - task.shipped.first_input) * std::numbers::phi, 1.0);
  if (wanted <= turn * least) return "";

  pipeline::RowSet rows = task.rows_of(layout.sources[0]);
  Tuning& tuning = rows.tuning;
  tuning.sample_bytes = static_cast<std::uint64_t>(std::min(std::max(wanted, least), kMaxBytes));
  // Requests must be few, and they wait side by side.
  constexpr std::uint64_t kRemoteWindowBytes = 16 * kKiB;
  if (file.remote) {
    tuning.threads = 16;
    tuning.windows_per_thread = 2;
  }
  // With buckets to spare, the size alone bounds the sample.
  const pipeline::Sample sample =
      sample_rows(rows, UINT32_MAX, file.remote ? kRemoteWindowBytes : pipeline::kMinWindowBytes);
  Bytes text(0);
  for (const auto& part : sample.parts) part->copy(part->begin, part->stop, text);
  return std::string(text.view());
}

}  // namespace

Inspection inspect(Task& task, const SharedFile& file, double rate) {
  const DistributedPlan& shipped = task.shipped;
  const SharedInput input(file, task);
  const bool is_first = file.index == shipped.first_input;
  Inspection found;
  found.index = file.index;
  found.size = input->size();
  if (!table::has_rows(*input)) {
    // If no input has rows, the first one's byte order mark is all that there is to keep.
    if (is_first) found.top = format::read_some(*input, 0, input->size());
    return found;
  }

  table::Layout layout = task.layout();
  layout.add(*input, is_first, table::hints_for(task.request));
  layout.require_one_table();
  const table::TextSource& source = layout.sources[0];
  if (source.format != layout.format) found.own_head = source.format->head();
  found.data_begin = source.begin;
  found.data_end = source.end;
  found.top = format::read_some(*input, 0, found.data_begin);
  found.footer = format::read_some(*input, found.data_end, input->size());
  found.footer_rows = layout.footer_rows;
  found.footer_warning = layout.footer_warning;
  found.sample = take_sample(task, layout, file, rate);
  return found;
}

}  // namespace rowsort::cluster

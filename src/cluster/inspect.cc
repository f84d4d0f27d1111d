#include "cluster/inspect.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cluster/shared_input.h"
#include "engine/frame.h"
#include "engine/planner.h"
#include "engine/row_sample.h"
#include "engine/verdict.h"

namespace rowsort::cluster {
namespace {

template <class Write>
std::string written_by(Write write) {
  std::string bytes;
  const auto output = io::open_output(Target::buffer(bytes), {}, 1);
  write(*output);
  output->commit();
  return bytes;
}

std::string take_sample(const Task& task, const engine::Layout& layout, std::uint32_t index,
                        double rate) {
  constexpr double kLeastRows = 16;
  constexpr double kMostBytes = 256 * kMiB;
  const engine::Plan& plan = task.blueprint.plan;
  const double least = kLeastRows * static_cast<double>(plan.mean_row_bytes);
  const double wanted = rate * static_cast<double>(layout.data_bytes());
  // Inputs whose share is too small to hold rows take turns, which the golden ratio spreads evenly.
  const double turn = std::fmod((index - task.blueprint.first_input) * std::numbers::phi, 1.0);
  if (wanted <= turn * least) return "";

  engine::Tuning tuning = task.tuning(layout.data_bytes());
  tuning.sample_bytes = static_cast<std::uint64_t>(std::min(std::max(wanted, least), kMostBytes));
  // With buckets to spare, the size alone bounds the sample.
  return std::string(engine::sample_rows(plan, layout.stretches, UINT32_MAX, tuning).text.view());
}

}  // namespace

Inspection inspect(Task& task, const SharedFile& file, double rate) {
  const Blueprint& blueprint = task.blueprint;
  const SharedInput input(file, task);
  const bool is_first = file.index == blueprint.first_input;
  Inspection found;
  found.size = input->size();
  if (!engine::has_rows(*input)) {
    // If no input has rows, the first one's byte order mark is all that there is to keep.
    const table::Extent all{&*input, 0, is_first ? input->size() : 0};
    found.top = written_by([&](io::Output& output) { engine::copy_rows(all, "", output); });
    return found;
  }

  const table::Hints hints = engine::hints_for(task.request);
  engine::Layout layout{blueprint.head, {}, {}};
  engine::check_same_encoding(*input, blueprint.plan.rules.encoding, blueprint.first_name);
  const table::Head head =
      is_first ? layout.head
               : table::find_matching_head(*input, hints, layout.head, blueprint.first_name);
  engine::add_input(*input, head, hints, 0, layout);

  found.data_begin = layout.stretches.front().data.begin;
  found.data_end = layout.stretches.front().data.end;
  if (is_first) {
    found.top = written_by([&](io::Output& output) { engine::write_top(layout, false, output); });
  }
  found.footer = written_by([&](io::Output& output) { engine::write_footers(layout, output); });
  found.footer_rows = layout.footers.front().rows;
  found.footer_warning = engine::doubt_footer(*input, layout.footers.front());
  found.sample = take_sample(task, layout, file.index, rate);
  return found;
}

}  // namespace rowsort::cluster

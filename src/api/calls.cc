#include "api/calls.h"

#include <optional>
#include <utility>

#include "api/inputs.h"
#include "api/request.h"
#include "format/output_name.h"
#include "format/text/window.h"
#include "io/checks.h"
#include "io/output/output.h"
#include "table/planner.h"
#include "table/presorted.h"
#include "table/table.h"
#include "table/window_sort.h"

namespace rowsort {
namespace api {
namespace {

Report read_only(std::span<const Source> sources, const Options& options,
                 pipeline::Request& request, Report (*work)(const table::Table&)) {
  Monitor monitor(options);
  Inputs inputs(sources, nullptr, options, request, monitor);
  inputs.load(false);
  return work({request, inputs.all(), monitor});
}

// Returns false, having loaded nothing, if archives are better streamed: few of their rows may be
// in the window, and all of them would take a temporary file.
bool load_for_sort(const pipeline::Request& request, Inputs& inputs) {
  if (request.selection.has_window && inputs.can_be_read_again())
    return inputs.load_within_memory();
  inputs.load(true);
  return true;
}

Report sort_table(const table::Table& table, Inputs& inputs, bool is_streamed, io::Output& output) {
  if (is_streamed) {
    if (std::optional<Report> report = table::sort_window(table, output)) return std::move(*report);
    inputs.load(true);
  }
  return table::sort(table, inputs.pipe(), output);
}

}  // namespace

Report run_sort(std::span<const Source> sources, const Target& target, const Options& options,
                pipeline::Request request, const OpenOutput& open_output) {
  Monitor monitor(options);
  Inputs inputs(sources, &target, options, request, monitor);
  format::refuse_binary_name(target, inputs.sources());
  request.hints.is_overwritten = io::is_a_source(target, inputs.sources());
  auto output = open_output(target, inputs.sources(), tune(request.budget).codec_threads, &monitor);
  const bool is_streamed = options.presorted || !load_for_sort(request, inputs);
  if (is_streamed) inputs.open_streams();

  const io::Input& first = inputs.first_with_rows();
  output = io::encode_output(std::move(output), first.encoding());
  // With no rows, there is at most a byte order mark to keep.
  if (!table::has_rows(first)) format::copy_bytes({&first, 0, first.size()}, *output);
  Report report = options.presorted
                      ? table::merge_presorted(request, inputs.all(), monitor, *output)
                      : sort_table({request, inputs.all(), monitor}, inputs, is_streamed, *output);

  if (auto warning = format::text_name_warning(target, inputs.sources(), report)) {
    report.warnings.push_back(std::move(*warning));
    enforce_strict(request, report);  // a file is all or nothing
  }
  monitor.poll();
  output->commit();
  return report;
}

Report run_check(std::span<const Source> sources, const Options& options,
                 pipeline::Request request) {
  return read_only(sources, options, request, table::check);
}

Report run_explain(std::span<const Source> sources, const Options& options,
                   pipeline::Request request) {
  return read_only(sources, options, request, table::explain);
}

Report sort(const std::vector<Source>& sources, const Target& target, const Options& options,
            const AdjustTuning& adjust) {
  return with_one_error_type([&] {
    return run_sort(sources, target, options, make_request(options, adjust), io::open_output);
  });
}

Report check(const std::vector<Source>& sources, const Options& options,
             const AdjustTuning& adjust) {
  refuse_results(options, "--check");
  return with_one_error_type(
      [&] { return run_check(sources, options, make_request(options, adjust)); });
}

Report explain(const std::vector<Source>& sources, const Options& options,
               const AdjustTuning& adjust) {
  return with_one_error_type(
      [&] { return run_explain(sources, options, make_request(options, adjust)); });
}

std::vector<std::string> column_names(const Source& source, const Options& options) {
  Options dialect = options;
  dialect.keys.clear();
  dialect.key_list.clear();
  dialect.tree.clear();
  const pipeline::Request request = make_request(dialect);
  const auto input = io::open_start(source, io::stated_encoding(options), 256 * kKiB);
  if (!table::has_rows(*input)) return {};
  return table::Layout::detect(*input, table::hints_for(request)).format->head().names;
}

}  // namespace api

Report sort(const std::vector<Source>& sources, const Target& target, const Options& options) {
  return api::sort(sources, target, options, nullptr);
}

Report check(const std::vector<Source>& sources, const Options& options) {
  return api::check(sources, options, nullptr);
}

Report explain(const std::vector<Source>& sources, const Options& options) {
  return api::explain(sources, options, nullptr);
}

std::string_view version() { return ROWSORT_VERSION; }

}  // namespace rowsort

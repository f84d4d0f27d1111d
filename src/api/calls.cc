#include "api/calls.h"

#include <optional>
#include <utility>

#include "api/inputs.h"
#include "api/outputs.h"
#include "api/request.h"
#include "io/checks.h"
#include "io/output/output.h"
#include "table/planner.h"
#include "table/presorted.h"
#include "table/table.h"
#include "table/window_sort.h"

namespace rowsort {
namespace api {
namespace {

// Returns false, having loaded nothing, if archives are better streamed: few of their rows may be
// in the window, and all of them would take a temporary file.
bool load_for_sort(const pipeline::Request& request, Inputs& inputs) {
  if (request.selection.has_window && inputs.can_be_read_again())
    return inputs.load_within_memory();
  inputs.load(true);
  return true;
}

Report sort_table(const table::Table& table, Inputs& inputs, bool is_streamed,
                  table::TableTarget& target) {
  if (is_streamed) {
    if (std::optional<Report> report = table::sort_window(table, target)) return std::move(*report);
    inputs.load(true);
  }
  return table::sort(table, inputs.pipe(), target);
}

Report sort_parquet(ParquetCall call, const RunParquet& parquet, SortOutput& output) {
  output.expect_parquet();
  bool is_written = false;
  call.open_file = [&]() -> io::Output& {
    is_written = true;
    return output.open_parquet();
  };
  Report report = parquet(call);
  call.monitor.poll();
  if (is_written) output.commit(report);
  return report;
}

}  // namespace

Report run_sort(std::span<const Source> sources, const Target& target, const Options& options,
                pipeline::Request request, const OpenOutput& open_output,
                const RunParquet& parquet) {
  Monitor monitor(options);
  const bool is_split = request.selection.is_split();  // a new folder is none of the sources
  Inputs inputs(sources, is_split ? nullptr : &target, options, request, monitor,
                parquet != nullptr);
  const auto output =
      is_split ? open_folder_output(target, request, monitor)
               : open_file_output(target, inputs.sources(), request, open_output, monitor);
  request.hints.is_overwritten = io::is_a_source(target, inputs.sources());
  const bool is_streamed = options.presorted || !load_for_sort(request, inputs);
  if (is_streamed) {
    inputs.open_streams();
  } else if (are_parquet(inputs.sources(), inputs.all(), options)) {
    return sort_parquet(
        {Mode::kSort, options, request, sources, inputs.sources(), inputs.all(), monitor}, parquet,
        *output);
  }

  const std::size_t first = inputs.first_with_rows();
  output->take_after(*inputs.all()[first], inputs.sources()[first]);
  Report report = options.presorted
                      ? table::merge_presorted(request, inputs.all(), monitor, *output)
                      : sort_table({request, inputs.all(), monitor}, inputs, is_streamed, *output);
  monitor.poll();
  output->commit(report);
  return report;
}

Report run_reading(Mode mode, std::span<const Source> sources, const Options& options,
                   pipeline::Request request, const RunParquet& parquet) {
  Monitor monitor(options);
  Inputs inputs(sources, nullptr, options, request, monitor, parquet != nullptr);
  inputs.load(false);
  if (are_parquet(inputs.sources(), inputs.all(), options)) {
    return parquet({mode, options, request, sources, inputs.sources(), inputs.all(), monitor});
  }
  const table::Table table{request, inputs.all(), monitor};
  return mode == Mode::kCheck ? table::check(table) : table::explain(table);
}

Report sort(const std::vector<Source>& sources, const Target& target, const Options& options,
            const AdjustTuning& adjust, const RunParquet& parquet) {
  return with_one_error_type([&] {
    return run_sort(sources, target, options, make_request(options, adjust), io::open_output,
                    parquet);
  });
}

Report check(const std::vector<Source>& sources, const Options& options, const AdjustTuning& adjust,
             const RunParquet& parquet) {
  refuse_results(options, "--check");
  return with_one_error_type([&] {
    return run_reading(Mode::kCheck, sources, options, make_request(options, adjust), parquet);
  });
}

Report explain(const std::vector<Source>& sources, const Options& options,
               const AdjustTuning& adjust, const RunParquet& parquet) {
  return with_one_error_type([&] {
    return run_reading(Mode::kExplain, sources, options, make_request(options, adjust), parquet);
  });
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

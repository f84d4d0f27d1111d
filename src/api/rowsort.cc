#include "rowsort/rowsort.h"

#include "api/opened_table.h"
#include "base/fail.h"
#include "engine/pipeline.h"

namespace rowsort {
namespace {

template <class Work>
Report with_one_error_type(Work work) {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    fail(kLimit, "out of memory. Give a smaller --memory.");
  }
}

}  // namespace

Report sort(const std::vector<Source>& sources, const Target& target, const Options& options) {
  return with_one_error_type([&] {
    api::OpenedTable table(sources, &target, options);
    auto output = io::open_output(target, sources, table.request.budget.threads, &table.monitor);
    table.open();
    output = io::encode_output(std::move(output), table.encoding());
    Report report = engine::sort(table.request, table.inputs(), *output, table.monitor);
    table.monitor.poll();
    output->commit();
    return report;
  });
}

Report check(const std::vector<Source>& sources, const Options& options) {
  if (options.limit) fail(kUsage, "--limit does not combine with --check");
  return with_one_error_type([&] {
    api::OpenedTable table(sources, nullptr, options);
    table.open();
    return engine::check(table.request, table.inputs(), table.monitor);
  });
}

Report explain(const std::vector<Source>& sources, const Options& options) {
  return with_one_error_type([&] {
    api::OpenedTable table(sources, nullptr, options);
    table.open();
    return engine::explain(table.request, table.inputs(), table.monitor);
  });
}

std::string_view version() { return ROWSORT_VERSION; }

}  // namespace rowsort

#include "api/request.h"

#include <algorithm>
#include <array>
#include <climits>

#include "api/selection.h"
#include "base/fail.h"
#include "base/text.h"
#include "io/os/machine.h"
#include "io/os/thread_limits.h"
#include "jobs/jobs.h"

namespace rowsort::api {
namespace {

void check_job(const Options& options) {
  if (!jobs::is_job_name(options.job)) refuse_value("job", "table, comments or cars", options.job);
  const auto others = std::to_array<std::pair<std::string_view, bool>>({
      {"key", !options.keys.empty() || !options.key_list.empty()},
      {"let", !options.let.empty()},
      {"ignore-case", options.ignore_case},
      {"missing", !options.missing.empty()},
      {"decimal", !options.decimal.empty()},
      {"delimiter", !options.delimiter.empty()},
      {"quote", !options.quote.empty()},
      {"escape", !options.escape.empty()},
      {"format", !options.format.empty()},
      {options.header_rows == 0 ? "no-header" : "header-rows", options.header_rows.has_value()},
      {"footer-rows", options.footer_rows.has_value()},
      {"pattern", !options.pattern.empty()},
      {"tree", !options.tree.empty()},
      {"zero-terminated", options.zero_terminated},
      {"rank", !options.rank.empty()},
      {"count", !options.count.empty()},
      {"shuffle", options.shuffle},
      {"presorted", options.presorted},
  });
  for (const auto& [name, is_given] : others) {
    if (is_given) {
      fail(kUsage, "--{} does not combine with --job: a job has its own layout and keys", name);
    }
  }
}

void check_combinations(const Options& options) {
  if (!options.job.empty()) check_job(options);
  if (!options.tree.empty() && options.tree != "indent" &&
      options.tree.find(',') == std::string::npos) {
    refuse_value("tree", "indent, or two columns as in id,parent", options.tree);
  }
}

Budget budget_of(const Options& options) {
  if (options.memory != 0 && options.memory < kMinBudget) {
    fail(kUsage, "--memory must be at least 32M, not {}", byte_size(options.memory));
  }
  // More threads than cores would only wait for each other, and divide the memory.
  const unsigned threads =
      std::min(options.threads != 0 ? options.threads : UINT_MAX, io::usable_cores());
  return {
      .memory =
          options.memory != 0 ? options.memory : std::max(io::usable_memory() / 2, kMinBudget),
      .threads = 1 + io::affordable_threads(threads - 1),
      .temp_dir = options.temp_dir.empty() ? io::default_temp_dir() : options.temp_dir,
  };
}

}  // namespace

plan::Request make_request(const Options& options, const AdjustTuning& adjust) {
  check_combinations(options);
  plan::Request request;
  request.selection = selection_of(options);
  request.budget = budget_of(options);
  request.budget.adjust = adjust;
  if (request.selection.compares_rows) {
    request.selection.repeats_budget =
        request.budget.lend(std::min(request.budget.memory / 6, 1024 * kMiB));
  }
  request.keys = keys::KeyRequest(options.keys, options.key_list, tune(request.budget).held_limit);
  request.budget.held = request.keys.list_bytes();
  request.let = keys::parse_definitions(options.let);
  request.rules.missing = options.missing;
  request.rules.ignore_case = options.ignore_case;
  if (!options.decimal.empty()) {
    if (options.decimal != "point" && options.decimal != "comma") {
      refuse_value("decimal", "point or comma", options.decimal);
    }
    request.rules.decimal = options.decimal == "point" ? '.' : ',';
  }
  request.hints = format::read_hints(options);
  if (!request.hints.indented) request.tree_columns = options.tree;
  request.reverse = options.reverse;
  request.strict = options.strict;
  return request;
}

}  // namespace rowsort::api

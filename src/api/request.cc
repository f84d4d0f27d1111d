#include "api/request.h"

#include <algorithm>
#include <array>
#include <climits>
#include <map>

#include "api/selection.h"
#include "base/fail.h"
#include "base/regex.h"
#include "base/text.h"
#include "io/os/machine.h"
#include "jobs/jobs.h"
#include "keys/syntax/key_syntax.h"

namespace rowsort::api {
namespace {

// The first that is given of the options that no job takes, or nothing.
std::string_view option_against_job(const Options& options) {
  const auto others = std::to_array<std::pair<std::string_view, bool>>({
      {"key", !options.keys.empty() || !options.key_list.empty() || !options.key_type.empty()},
      {"let", !options.let.empty()},
      {"ignore-case", options.ignore_case},
      {"collate", !options.collate.empty()},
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
  const auto* const given = std::ranges::find_if(others, [](auto other) { return other.second; });
  return given == others.end() ? "" : given->first;
}

void check_job(const Options& options) {
  if (!jobs::is_job_name(options.job)) refuse_value("job", "table, comments or cars", options.job);
  if (const std::string_view name = option_against_job(options); !name.empty()) {
    fail(kUsage, "--{} does not combine with --job: a job has its own layout and keys", name);
  }
}

void check_combinations(const Options& options) {
  if (!options.job.empty()) check_job(options);
  if (!options.tree.empty() && options.tree != "indent" &&
      options.tree.find(',') == std::string::npos) {
    refuse_value("tree", "indent, or two columns as in id,parent", options.tree);
  }
}

keys::TypeSpec collation_of(const std::string& text) {
  constexpr auto kTypes =
      std::to_array<std::string_view>({"alpha", "text", "nocase", "natural", "locale"});
  keys::Parse parse;
  if (keys::parse_type(text, parse) && parse.type_error) throw Error(*parse.type_error);
  if (std::ranges::count(kTypes, parse.type.name) == 0) {
    refuse_value("collate", "alpha, text, nocase, natural, locale or locale(TAG)", text);
  }
  return std::move(parse.type);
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

// Each thread has its own copies of the regular expressions, so large ones leave room for fewer.
void fit_patterns(const Options& options, plan::Request& request) {
  // A merge also profiles its rows, and --pattern both finds and cuts them.
  const std::uint64_t copies = (options.presorted ? 2 : 1) + (options.pattern.empty() ? 0 : 1);
  constexpr std::uint64_t kLeast = 8 * kKiB;
  std::map<std::string_view, std::vector<std::uint64_t*>> uses;
  for (keys::Term& term : request.let.terms) {
    if (term.op == keys::Term::Op::kMatch) uses[term.text].push_back(&term.memory);
  }
  format::Hints& hints = request.hints;
  if (!hints.pattern.empty()) uses[hints.pattern].push_back(&hints.pattern_memory);
  if (uses.empty()) return;

  Budget& budget = request.budget;
  const std::uint64_t usual =
      std::clamp(budget.memory / 64 / uses.size(), kLeast, Regex::kMaxMemory);
  std::uint64_t per_thread = 0;
  for (const auto& [pattern, memories] : uses) {
    const std::uint64_t memory = std::max(usual, Regex(pattern, "", kLeast).memory());
    for (std::uint64_t* const each : memories) *each = memory;
    per_thread += copies * memory;
  }
  const std::uint64_t room = left_after(tune(budget).held_limit, budget.held);
  if (per_thread > room) {
    fail(kLimit, "the regular expressions need --memory {}M or more. Give that, or simplify them.",
         4 * (per_thread + budget.held) / kMiB + 1);
  }
  budget.threads =
      static_cast<unsigned>(std::clamp<std::uint64_t>(room / 2 / per_thread, 1, budget.threads));
  budget.held += budget.threads * per_thread;
}

}  // namespace

bool may_find_job(const Options& options) {
  return options.job.empty() && options.encoding.empty() && option_against_job(options).empty();
}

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
  request.budget.held = request.keys.list_bytes() * (options.ignore_case ? 2 : 1);  // and folded
  request.let = keys::parse_definitions(options.let);
  request.rules.missing = options.missing;
  request.rules.ignore_case = options.ignore_case;
  if (!options.collate.empty()) request.rules.collate = collation_of(options.collate);
  if (!options.decimal.empty()) {
    if (options.decimal != "point" && options.decimal != "comma") {
      refuse_value("decimal", "point or comma", options.decimal);
    }
    request.rules.decimal = options.decimal == "point" ? '.' : ',';
  }
  if (!options.key_type.empty()) request.key_type = keys::lenient_type(options.key_type);
  request.hints = format::read_hints(options);
  if (!request.hints.indented) request.tree_columns = options.tree;
  fit_patterns(options, request);
  request.reverse = options.reverse;
  request.strict = options.strict;
  return request;
}

}  // namespace rowsort::api

#include "api/request.h"

#include <algorithm>
#include <array>
#include <climits>
#include <initializer_list>
#include <map>
#include <random>
#include <utility>

#include "base/fail.h"
#include "base/regex.h"
#include "base/text.h"
#include "format/formats.h"
#include "io/os/machine.h"
#include "jobs/jobs.h"
#include "keys/syntax/key_syntax.h"

namespace rowsort::api {
namespace {

// The name of the first of these options that is given, or empty.
std::string_view first_given(std::initializer_list<std::pair<std::string_view, bool>> options) {
  for (const auto& [name, is_given] : options) {
    if (is_given) return name;
  }
  return "";
}

// The first that is given of the options that no job takes, or nothing.
std::string_view option_against_job(const Options& options) {
  return first_given({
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
      {"zone", !options.zone.empty()},
      {"since", !options.since.empty()},
      {"until", !options.until.empty()},
      {"with-filename", options.with_filename},
      {"at", !options.at.empty()},
      {"dense-rank", !options.dense_rank.empty()},
      {"split-by", !options.split_by.empty()},
      {"split-rows", options.split_rows > 0},
  });
}

void check_job(const Options& options) {
  if (!jobs::is_job_name(options.job)) refuse_value("job", "table, comments or cars", options.job);
  if (const std::string_view name = option_against_job(options); !name.empty()) {
    fail(kUsage, "--{} does not combine with --job: a job has its own layout and keys", name);
  }
}

void check_combinations(const Options& options) {
  if (!options.job.empty()) check_job(options);
  if (!options.split_by.empty() && options.split_rows > 0) {
    fail(kUsage, "--split-by and --split-rows cannot be combined; give one.");
  }
  if (!options.tree.empty() && options.tree != "indent" &&
      options.tree.find(',') == std::string::npos) {
    refuse_value("tree", "indent, or two columns as in id,parent", options.tree);
  }
}

bool has_keys(const Options& options) {
  return !trim(options.keys).empty() || !options.key_list.empty();
}

bool has_groups(const Options& options) { return options.per > 0 || !options.per_key.empty(); }

const std::string& rank_name(const Options& options) {
  return options.rank.empty() ? options.dense_rank : options.rank;
}

// The first that is given of the options that go by ties, or nothing.
std::string_view option_of_ties(const Options& options) {
  return first_given({{"unique", options.unique},
                      {"count", !options.count.empty()},
                      {"rank", !options.rank.empty()},
                      {"dense-rank", !options.dense_rank.empty()},
                      {"with-ties", options.with_ties}});
}

void check_groups(const Options& options) {
  if (options.per > 0 && !options.per_key.empty()) {
    fail(kUsage, "per and per_key both say what makes a group; give one");
  }
  if (has_groups(options) && !options.limit && rank_name(options).empty()) {
    fail(kUsage, "--per needs --limit, which says how many rows of each group to keep, or --rank");
  }
  if (!options.ties_on.empty() && option_of_ties(options).empty()) {
    fail(kUsage, "--ties-on needs an option that goes by ties: --rank, --with-ties, -u or --count");
  }
  const bool names_per = !options.per_key.empty();
  if ((names_per || !options.ties_on.empty()) && !has_keys(options) && options.job.empty()) {
    fail(kUsage, "--{} names one of the keys, but there is none. Start with -k {}.",
         names_per ? "per" : "ties-on", shell_word(names_per ? options.per_key : options.ties_on));
  }
}

void check_selection(const Options& options) {
  check_groups(options);
  if (options.with_ties && !options.limit) {
    fail(kUsage, "--with-ties needs --limit, which says how many rows to keep");
  }
  if (options.shuffle && options.presorted)
    fail(kUsage, "--shuffle does not combine with --presorted");
  if (options.seed && !options.shuffle) fail(kUsage, "a seed needs --shuffle");
  if (!options.rank.empty() && !options.dense_rank.empty()) {
    fail(kUsage, "--rank and --dense-rank cannot be combined. To have both, sort twice.");
  }
  if (!options.count.empty() && rank_name(options) == options.count) {
    fail(kUsage, "--rank and --count cannot both name their column {}", in_quotes(options.count));
  }
  const std::string_view of_ties = option_of_ties(options);
  const std::string_view flat = first_given({{of_ties, !of_ties.empty()},
                                             {"per", has_groups(options)},
                                             {"shuffle", options.shuffle},
                                             {"since", !options.since.empty()},
                                             {"until", !options.until.empty()},
                                             {"split-by", !options.split_by.empty()},
                                             {"split-rows", options.split_rows > 0},
                                             {"presorted", options.presorted}});
  if (!options.tree.empty() && !flat.empty()) {
    fail(kUsage, "--{} does not combine with --tree", flat);
  }
  if (options.shuffle && !of_ties.empty() && !has_keys(options)) {
    fail(kUsage,
         "--{0} with --shuffle needs --key, to say which rows tie. To shuffle a whole result, "
         "pipe rowsort --{0} into rowsort --shuffle.",
         of_ties);
  }
}

std::uint64_t fresh_seed() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

// It draws a seed for a shuffle that has none.
ops::Selection selection_of(const Options& options) {
  check_selection(options);
  ops::Selection selection{.unique = options.unique || !options.count.empty(),
                           .limit = options.limit,
                           .has_groups = has_groups(options),
                           .with_ties = options.with_ties,
                           .count = options.count,
                           .rank = rank_name(options),
                           .is_rank_dense = !options.dense_rank.empty()};
  selection.orders_ties = selection.heeds_ties() && (options.shuffle || !options.ties_on.empty());
  selection.has_window = !options.since.empty() || !options.until.empty();
  selection.with_filename = options.with_filename;
  selection.split_rows = options.split_rows;
  selection.split_by = options.split_by;
  selection.sorts_by_file =
      !options.split_by.empty() && !selection.heeds_ties() && !options.limit && !options.presorted;
  selection.compares_rows = selection.unique && !has_keys(options) && options.job.empty();
  if (options.shuffle) selection.shuffle_seed = options.seed ? *options.seed : fresh_seed();
  return selection;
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
void fit_patterns(const Options& options, pipeline::Request& request) {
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

void refuse_results(const Options& options, std::string_view mode) {
  const std::string_view name = first_given({{"limit", options.limit.has_value()},
                                             {"rank", !options.rank.empty()},
                                             {"dense-rank", !options.dense_rank.empty()},
                                             {"count", !options.count.empty()},
                                             {"shuffle", options.shuffle},
                                             {"with-filename", options.with_filename},
                                             {"split-by", !options.split_by.empty()},
                                             {"split-rows", options.split_rows > 0},
                                             {"presorted", options.presorted}});
  if (!name.empty()) fail(kUsage, "--{} does not combine with {}", name, mode);
}

std::string_view option_for_text(const Options& options) {
  return first_given({
      {"delimiter", !options.delimiter.empty()},
      {"quote", !options.quote.empty()},
      {"escape", !options.escape.empty()},
      {"encoding", !options.encoding.empty()},
      {"format", !options.format.empty()},
      {options.header_rows == 0 ? "no-header" : "header-rows", options.header_rows.has_value()},
      {"footer-rows", options.footer_rows.has_value()},
      {"pattern", !options.pattern.empty()},
      {"zero-terminated", options.zero_terminated},
      {"at", !options.at.empty()},
      {"job", !options.job.empty()},
      {"tree", !options.tree.empty()},
      {"zone", !options.zone.empty()},
      {"since", !options.since.empty()},
      {"until", !options.until.empty()},
      {"with-filename", options.with_filename},
      {"split-by", !options.split_by.empty()},
  });
}

io::Decoding decoding_for(const Options& options, const Budget& budget) {
  const Tuning tuning = tune(budget);
  io::LineLimit limit{tuning.row_limit, format::row_limit_advice(tuning.row_limit)};
  limit.leeway = format::line_leeway;
  if (options.zero_terminated) limit.ends.assign(1, '\0');
  return {io::stated_encoding(options), tuning.codec_threads, std::move(limit),
          options.job.empty() ? io::Escapes::kKeep : io::Escapes::kResolve, tuning.decoder_bytes};
}

bool may_find_job(const Options& options) {
  return options.job.empty() && options.encoding.empty() && option_against_job(options).empty();
}

pipeline::Request make_request(const Options& options, const AdjustTuning& adjust) {
  check_combinations(options);
  pipeline::Request request;
  request.selection = selection_of(options);
  request.budget = budget_of(options);
  request.budget.adjust = adjust;
  if (request.selection.compares_rows) {
    request.selection.repeats_budget =
        request.budget.lend(std::min(request.budget.memory / 6, 1024 * kMiB));
  }
  if (!options.split_by.empty() && !request.selection.sorts_by_file) {
    request.selection.split_budget = request.budget.lend(request.budget.memory / 4);
    request.selection.split_budget.threads = request.budget.threads;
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
  request.per = options.per;
  request.per_key = options.per_key;
  request.ties_on = options.ties_on;
  request.reverse = options.reverse;
  request.strict = options.strict;
  return request;
}

}  // namespace rowsort::api

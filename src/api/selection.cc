#include "api/selection.h"

#include <initializer_list>
#include <random>
#include <utility>

#include "base/fail.h"
#include "base/text.h"

namespace rowsort::api {
namespace {

// The name of the first of these options that is given, or empty.
std::string_view first_given(std::initializer_list<std::pair<std::string_view, bool>> options) {
  for (const auto& [name, is_given] : options) {
    if (is_given) return name;
  }
  return "";
}

bool has_keys(const Options& options) {
  return !trim(options.keys).empty() || !options.key_list.empty();
}

void check_selection(const Options& options) {
  const bool ranks = !options.rank.empty();
  const bool counts = !options.count.empty();
  if (options.per > 0 && !options.limit && !ranks) {
    fail(kUsage, "--per needs --limit, which says how many rows of each group to keep, or --rank");
  }
  if (options.with_ties && !options.limit) {
    fail(kUsage, "--with-ties needs --limit, which says how many rows to keep");
  }
  if (options.shuffle && options.presorted)
    fail(kUsage, "--shuffle does not combine with --presorted");
  if (options.seed && !options.shuffle) fail(kUsage, "a seed needs --shuffle");
  if (ranks && options.rank == options.count) {
    fail(kUsage, "--rank and --count cannot both name their column {}", in_quotes(options.rank));
  }
  const std::string_view of_ties = first_given({{"unique", options.unique},
                                                {"count", counts},
                                                {"rank", ranks},
                                                {"with-ties", options.with_ties}});
  const std::string_view flat = first_given({{of_ties, !of_ties.empty()},
                                             {"per", options.per > 0},
                                             {"shuffle", options.shuffle},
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

}  // namespace

plan::Selection selection_of(const Options& options) {
  check_selection(options);
  plan::Selection selection{.unique = options.unique || !options.count.empty(),
                            .limit = options.limit,
                            .per = options.per,
                            .with_ties = options.with_ties,
                            .count = options.count,
                            .rank = options.rank};
  selection.compares_rows = selection.unique && !has_keys(options) && options.job.empty();
  if (options.shuffle) selection.shuffle_seed = options.seed ? *options.seed : fresh_seed();
  return selection;
}

void refuse_results(const Options& options, std::string_view mode) {
  const std::string_view name = first_given({{"limit", options.limit.has_value()},
                                             {"rank", !options.rank.empty()},
                                             {"count", !options.count.empty()},
                                             {"shuffle", options.shuffle},
                                             {"presorted", options.presorted}});
  if (!name.empty()) fail(kUsage, "--{} does not combine with {}", name, mode);
}

}  // namespace rowsort::api

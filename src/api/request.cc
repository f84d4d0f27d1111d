#include "api/request.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "io/machine.h"
#include "jobs/jobs.h"
#include "table/dialect.h"

namespace rowsort::api {
namespace {

[[noreturn]] void refuse(std::string_view option, std::string_view takes, std::string_view given) {
  fail(kUsage, "--{} takes {}, not {}", option, takes, in_quotes(given));
}

char character(std::string_view option, std::string_view takes, std::string_view given) {
  const bool is_usable = given.size() == 1 && static_cast<unsigned char>(given[0]) < 0x80 &&
                         given[0] != '\0' && !is_line_end(given[0]);
  if (!is_usable) refuse(option, takes, given);
  return given[0];
}

char delimiter_of(std::string_view given) {
  if (given == "tab" || given == "\\t") return '\t';
  if (given == "space") return table::Dialect::kBlanks;
  if (given == "none") return table::Dialect::kOneColumn;
  return character("delimiter", "one ASCII character, tab, space or none", given);
}

// Whether `given` is the first of two choices.
bool is_first(std::string_view option, std::string_view first, std::string_view second,
              std::string_view given) {
  if (given != first && given != second)
    refuse(option, fmt::format("{} or {}", first, second), given);
  return given == first;
}

void read_dialect(const Options& options, table::Hints& hints) {
  if (!options.delimiter.empty()) hints.delimiter = delimiter_of(options.delimiter);
  if (!options.quote.empty()) {
    hints.quote = options.quote == "none"
                      ? '\0'
                      : character("quote", "one ASCII character or none", options.quote);
  }
  if (!options.escape.empty()) {
    hints.escape = character("escape", "one ASCII character", options.escape);
  }
  // Doubling is always understood.
  if (hints.escape == hints.quote.value_or('"')) hints.escape = 0;
  if (hints.delimiter == '"' && !hints.quote) hints.quote = '\0';
  for (const char special : {hints.quote.value_or('\0'), hints.escape}) {
    if (special == hints.delimiter || is_blank(special)) {
      fail(kUsage, "--quote and --escape must not be blanks, or the same as --delimiter");
    }
  }
  if (!options.format.empty()) {
    hints.json_lines = !is_first("format", "table", "jsonl", options.format);
  }
  if (hints.json_lines.value_or(false) && (hints.delimiter || hints.quote || hints.escape != 0)) {
    fail(kUsage, "--delimiter, --quote and --escape do not apply to --format jsonl");
  }
}

void check_job(const Options& options) {
  if (!jobs::is_job_name(options.job)) refuse("job", "table, comments or cars", options.job);
  const std::array<std::pair<std::string_view, bool>, 11> others = {{
      {"key", !options.keys.empty() || !options.key_list.empty()},
      {"ignore-case", options.ignore_case},
      {"missing", !options.missing.empty()},
      {"decimal", !options.decimal.empty()},
      {"delimiter", !options.delimiter.empty()},
      {"quote", !options.quote.empty()},
      {"escape", !options.escape.empty()},
      {"format", !options.format.empty()},
      {options.header_rows == 0 ? "no-header" : "header-rows", options.header_rows.has_value()},
      {"footer-rows", options.footer_rows.has_value()},
      {"tree", !options.tree.empty()},
  }};
  for (const auto& [name, is_given] : others) {
    if (is_given) {
      fail(kUsage, "--{} does not combine with --job: a job has its own layout and keys", name);
    }
  }
}

void check_combinations(const Options& options) {
  if (!options.job.empty()) check_job(options);
  if (options.per > 0 && !options.limit) {
    fail(kUsage, "--per needs --limit, which says how many rows of each group to keep");
  }
  if (!options.tree.empty() && (options.unique || options.per > 0)) {
    fail(kUsage, "--{} does not combine with --tree", options.unique ? "unique" : "per");
  }
  if (!options.tree.empty() && options.tree != "indent" &&
      options.tree.find(',') == std::string::npos) {
    refuse("tree", "indent, or two columns as in id,parent", options.tree);
  }
}

engine::Budget budget_of(const Options& options) {
  if (options.memory != 0 && options.memory < engine::kLeastBudget) {
    fail(kUsage, "--memory must be at least 32M, not {}", byte_size(options.memory));
  }
  return {
      .memory = options.memory != 0 ? options.memory
                                    : std::max(io::usable_memory() / 2, engine::kLeastBudget),
      .threads = options.threads != 0 ? options.threads : io::usable_cores(),
      .temp_dir = options.temp_dir.empty() ? io::default_temp_dir() : options.temp_dir,
  };
}

}  // namespace

engine::Request make_request(const Options& options) {
  check_combinations(options);
  engine::Request request;
  request.keys = keys::KeyRequest(options.keys, options.key_list);
  request.rules.missing = options.missing;
  request.rules.ignore_case = options.ignore_case;
  if (!options.decimal.empty()) {
    request.rules.decimal = is_first("decimal", "point", "comma", options.decimal) ? '.' : ',';
  }
  read_dialect(options, request.hints);
  request.hints.header_rows = options.header_rows;
  request.hints.footer_rows = options.footer_rows;
  request.hints.indented = options.tree == "indent";
  if (!request.hints.indented) request.tree_columns = options.tree;
  request.reverse = options.reverse;
  request.selection = {options.unique, options.limit, options.per > 0};
  request.per = options.per;
  request.strict = options.strict;
  request.budget = budget_of(options);
  return request;
}

}  // namespace rowsort::api

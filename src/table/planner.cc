#include "table/planner.h"

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/fail.h"
#include "detect/detect.h"
#include "keys/let/binder.h"
#include "keys/syntax/key_syntax.h"
#include "keys/unicode.h"
#include "table/diagnostics.h"
#include "table/text_writer.h"

namespace rowsort::table {
namespace {

std::vector<keys::ColumnKey> resolve_columns(const keys::KeyRequest& request, const Layout& layout,
                                             std::span<const std::string> computed) {
  const format::Head& head = layout.format->head();
  const std::string& file = layout.first_name;
  if (head.columns > 0 && request.empty() && !head.default_keys.empty()) {
    std::vector<Key> defaults;
    defaults.reserve(head.default_keys.size());
    for (const std::string& name : head.default_keys) defaults.push_back({.column = name});
    return keys::KeyRequest("", defaults).resolve(head.names, head.widest, file);
  }
  if (head.columns > 0) {
    return request.resolve(head.names, request.empty() ? head.columns : head.widest, file,
                           computed);
  }
  if (request.empty() && head.default_keys.empty()) {
    fail(kUsage, "{}: the first rows have no field to sort by. Name one with --key.", file);
  }
  return request.resolve_paths(request.empty() ? head.default_keys : head.names, file, computed);
}

std::vector<keys::ColumnKey> find_columns(const keys::KeyRequest& request, const Layout& layout,
                                          std::span<const std::string> computed = {}) {
  try {
    return resolve_columns(request, layout, computed);
  } catch (const Error& error) {
    const auto& header = layout.format->head().header;
    if (!header || header->is_complete || layout.encoding != io::Encoding() ||
        is_utf8(header->text))
      throw;
    fail(error.kind(), "{} The header is not UTF-8: name its encoding, as in --encoding Shift_JIS.",
         error.what());
  }
}

// The format's type also lends its argument to a key that names that type and gives none.
void apply_type(const format::Head& head, keys::ColumnKey& key) {
  const auto known = key.term ? head.types.end() : head.types.find(key.name);
  keys::Parse parse;
  if (known == head.types.end() || !keys::parse_type(known->second, parse)) return;
  if (key.type.name.empty() || (key.type.name == parse.type.name && key.type.argument.empty())) {
    key.type = std::move(parse.type);
    key.has_format_type = true;
  }
}

bool is_plain(const keys::ColumnKey& key) {
  return key.type.name.empty() && !key.descending && !key.nulls_first;
}

void add_tree_columns(const std::string& text, const Layout& layout, keys::KeyPlan& plan) {
  auto columns = find_columns(keys::KeyRequest(text), layout);
  if (columns.size() != 2 || !std::ranges::all_of(columns, is_plain) || columns[0] == columns[1]) {
    fail(kUsage, "--tree takes indent, or two columns as in id,parent; not {}", in_quotes(text));
  }
  for (keys::ColumnKey& column : columns) {
    column.type.name = "text";
    column.is_identity = true;
    plan.noted_keys.push_back(plan.keys.size());
    plan.keys.push_back(std::move(column));
  }
}

void add_file_column(const pipeline::Request& request, const Layout& layout, keys::KeyPlan& plan) {
  const std::string& text = request.selection.split_by;
  auto columns = find_columns(keys::KeyRequest(text), layout, request.let.names);
  if (columns.size() != 1 || !is_plain(columns[0])) {
    fail(kUsage, "--split-by takes one column, with no type or direction; not {}", in_quotes(text));
  }
  columns[0].use = keys::ColumnKey::Use::kFile;
  columns[0].is_identity = true;
  plan.keys.push_back(std::move(columns[0]));
  ++plan.operands;
  plan.file_leads = request.selection.sorts_by_file;
  if (plan.file_leads) plan.noted_keys.push_back(0);
}

// Once it is bound, since even a computed number names its file as text.
void settle_file_column(keys::ColumnKey& key, const keys::KeyPlan& plan) {
  key.type = {.name = "text"};
  if (key.term && plan.numbers_rows()) {
    fail(kUsage, "a computed --split-by does not combine with row(). Use --split-rows.");
  }
}

void add_computed_columns(const keys::Definitions& let, const Layout& layout, keys::KeyPlan& plan) {
  const format::Head& head = layout.format->head();
  pipeline::refuse_redefinitions(let, layout.first_name, head.names);
  const auto find = [&](const keys::Term& term) {
    const std::array key = {keys::key_for(term)};
    keys::ColumnKey column = find_columns(keys::KeyRequest("", key), layout).front();
    apply_type(head, column);
    return column;
  };
  keys::bind_definitions(let, find, plan);
}

// A log has its time, whatever it is sorted by.
void add_window_key(const Layout& layout, keys::KeyPlan& plan) {
  const format::Head& head = layout.format->head();
  const auto is_date = [](const keys::ColumnKey& key) { return key.type.name == "date"; };
  if (head.default_keys.empty() ||
      std::ranges::any_of(std::span(plan.keys).first(plan.sort_keys), is_date)) {
    return;
  }
  keys::ColumnKey key{.name = head.default_keys[0], .use = keys::ColumnKey::Use::kWindow};
  apply_type(head, key);
  if (!is_date(key)) return;
  plan.keys.push_back(std::move(key));
  ++plan.operands;
}

// That of --zone, or else the one that it gives to each input; or null.
std::shared_ptr<const values::LocalZone> zone_of_bounds(const format::Hints& hints,
                                                        const Layout& layout) {
  if (auto zone = hints.zones.for_all()) return zone;
  const auto& first = layout.sources.front().zone;
  const auto is_alike = [&](const TextSource& each) { return each.zone && *each.zone == *first; };
  return first && std::ranges::all_of(layout.sources, is_alike) ? first : nullptr;
}

// Where a time comes twice, the window is the wider one.
int offset_of_bound(const format::TimeBound& bound, const values::LocalZone& zone) {
  if (zone.name.empty()) return zone.offset;
  const auto offsets = values::offsets_in(zone.name, bound.stamp.local_seconds(true)).value();
  return bound.option == "since" ? offsets.earlier : offsets.later;
}

// Those of a tree or of a split, which do not combine.
keys::KeyRequest other_columns(const pipeline::Request& request) {
  return keys::KeyRequest(request.tree_columns + request.selection.split_by);
}

keys::KeyRequest operand_columns(const pipeline::Request& request) {
  std::vector<Key> operands;
  for (const keys::Term& term : request.let.terms) {
    if (term.op == keys::Term::Op::kColumn) operands.push_back(keys::key_for(term));
  }
  return keys::KeyRequest("", operands);
}

// The columns of the keys, of a tree or a split, and of what is computed.
std::vector<std::string> used_paths(const pipeline::Request& request,
                                    std::span<const std::string> names, std::string_view file) {
  std::vector<std::string> paths;
  for (const keys::KeyRequest& some :
       {request.keys, operand_columns(request), other_columns(request)}) {
    if (some.empty()) continue;
    for (keys::ColumnKey& key : some.resolve_paths(names, file, request.let.names)) {
      if (!key.term && std::ranges::count(paths, key.name) == 0)
        paths.push_back(std::move(key.name));
    }
  }
  return paths;
}

// The header holds the columns that expressions use, and not those that they define.
void hint_at_operands(const pipeline::Request& request, format::Hints& hints) {
  const keys::KeyRequest used = operand_columns(request);
  const std::vector<std::string>& defined = request.let.names;
  const std::size_t computed =
      request.keys.found_in(defined) + other_columns(request).found_in(defined);
  hints.names = hints.names + used.named() - computed;
  hints.last_position = std::max(hints.last_position, used.last_position());
  hints.count_names = [&defined, used, computed,
                       count_keys = hints.count_names](std::span<const std::string> names) {
    std::vector<std::string> all(names.begin(), names.end());
    all.insert(all.end(), defined.begin(), defined.end());
    return count_keys(all) - computed + used.found_in(names);
  };
}

}  // namespace

format::Hints hints_for(const pipeline::Request& request) {
  format::Hints hints = request.hints;
  const keys::KeyRequest others = other_columns(request);
  hints.names = request.keys.named() + others.named();
  hints.count_names = [&request, others](std::span<const std::string> names) {
    return request.keys.found_in(names) + others.found_in(names);
  };
  hints.spell_keys = std::bind_front(used_paths, std::cref(request));
  hints.advise_on_field = [&request](std::string_view path, std::span<const std::string> paths) {
    return request.keys.advice_on(path, paths, request.let.names);
  };
  hints.last_position = std::max(request.keys.last_position(), others.last_position());
  if (!request.let.names.empty()) hint_at_operands(request, hints);
  hints.needs_columns = hints.last_position > 1 || request.keys.has_range();
  if (!hints.has_keys()) hints.first_type = request.key_type.name;
  hints.fit = detection::fit_cell;
  const Tuning tuning = tune(request.budget);
  hints.row_limit = tuning.row_limit;
  hints.threads = tuning.codec_threads;
  return hints;
}

bool has_default_order(const format::Head& head, const keys::KeyPlan& plan) {
  const auto is_default = [](const std::string& name, const keys::ColumnKey& key) {
    return key.name == name && key.has_format_type && !key.descending && !key.nulls_first;
  };
  const std::vector<std::string>& names = head.default_keys;
  return names.size() <= plan.sort_keys && plan.rules.missing.empty() &&
         !plan.has_parent_column() &&
         std::equal(names.begin(), names.end(), plan.keys.begin(), is_default);
}

keys::KeyPlan resolve_keys(const pipeline::Request& request, const Layout& layout) {
  const bool has_no_key = request.selection.shuffle_seed && request.keys.empty();
  std::vector<keys::ColumnKey> columns;
  if (!has_no_key) columns = find_columns(request.keys, layout, request.let.names);
  // A format's type for its default keys, such as a log's time, outranks that of a flag such as -n.
  if (request.keys.empty()) {
    for (keys::ColumnKey& key : columns) apply_type(layout.format->head(), key);
  }
  keys::KeyPlan plan = pipeline::plan_keys(request, std::move(columns));
  plan.shuffle_seed = request.selection.shuffle_seed;
  make_appender(request.selection, layout);  // refuses a name before any row is read
  plan.rules.encoding = layout.encoding;
  if (plan.rules.collate.name.empty()) plan.rules.collate.name = layout.format->head().text_type;
  plan.rules.semicolon_separated = layout.format->head().dialect.delimiter == ';';
  plan.has_own_numbers = layout.format->head().has_own_numbers;
  if (!layout.format->head().has_missing_cells && plan.rules.missing.empty())
    plan.rules.nothing_is_missing = true;
  for (keys::ColumnKey& key : plan.keys) apply_type(layout.format->head(), key);
  if (!request.tree_columns.empty()) add_tree_columns(request.tree_columns, layout, plan);
  if (!request.selection.split_by.empty()) add_file_column(request, layout, plan);
  add_computed_columns(request.let, layout, plan);
  if (const auto file = plan.file_key()) settle_file_column(plan.keys[*file], plan);
  if (request.selection.has_window) add_window_key(layout, plan);
  require_keys(request, layout, plan);
  plan.types.resize(plan.keys.size());
  return plan;
}

void plan_window(const format::Hints& hints, const Layout& layout, keys::KeyPlan& plan) {
  if (hints.window.empty()) return;
  keys::TimeWindow& window = plan.window.emplace();
  const auto zone = zone_of_bounds(hints, layout);
  for (format::TimeBound bound : hints.window) {
    values::Stamp& stamp = bound.stamp;
    const bool takes_zone = zone && bound.has_day && !stamp.zone.is_explicit;
    layout.format->complete(bound);
    if (!bound.has_day || !stamp.is_valid(/*day_first=*/true)) {
      fail(kUsage, "--{} {}: give the day too, as in '2024-03-05 08:30'.", bound.option,
           in_quotes(bound.text));
    }
    if (takes_zone) stamp.zone = {offset_of_bound(bound, *zone), /*is_explicit=*/true};
    window.assumes_utc |= !stamp.zone.is_explicit;
    window.has_years &= stamp.has_year;
    Bytes key;
    stamp.append_to(key, /*day_first=*/true);
    (bound.option == "since" ? window.since : window.until) = key.view();
  }
  if (!window.until.empty() && window.since >= window.until) {
    fail(kUsage,
         "--since {} is not before --until {}, so no row could be kept. For a whole day, give "
         "--until the next one.",
         in_quotes(hints.window.front().text), in_quotes(hints.window.back().text));
  }
}

Tuning tuning_for(Budget budget, const format::Head& head, const keys::KeyPlan& plan,
                  std::uint64_t bytes, std::size_t inputs) {
  // The head has each name twice, and a header may have a great many.
  budget.spooled += 2 * sizeof(std::string) * head.names.size();
  return tune(budget, {bytes, head.mean_row_bytes, plan.keys.size() + plan.terms.size(), inputs});
}

pipeline::RowSet plan_rows(const pipeline::Request& request, const Layout& layout, Budget budget,
                           std::uint64_t bytes) {
  pipeline::RowSet rows{{}, resolve_keys(request, layout), {}};
  plan_window(request.hints, layout, rows.key);
  budget.held += layout.own_format_bytes();
  rows.tuning = tuning_for(budget, layout.format->head(), rows.key, bytes, layout.sources.size());
  rows.sources.reserve(layout.sources.size());
  for (const TextSource& source : layout.sources) rows.sources.push_back(&source);
  return rows;
}

ops::Selection selection_for(const pipeline::Request& request, const Layout& layout) {
  const auto has_banner = [&](const TextSource& source) {
    return layout.format->head().has_banners && source.begin > source.top_begin;
  };
  ops::Selection selection = request.selection;
  // The cell that names a row's file is cut again as the row is written.
  const auto needs_own_cutter = [&](const TextSource& source) {
    return !selection.split_by.empty() && payload_format(source, layout) != layout.format;
  };
  selection.marks_sources =
      layout.sources.size() > 1 &&
      (selection.with_filename || std::ranges::any_of(layout.sources, has_banner) ||
       std::ranges::any_of(layout.sources, needs_own_cutter));
  return selection;
}

format::RowContent content_to_compare(const pipeline::Request& request, const Layout& layout) {
  if (!request.selection.compares_rows) return nullptr;
  if (!request.rules.ignore_case) return layout.format->content();
  return [content = layout.format->content(), decoder = io::CellDecoder(layout.encoding),
          folded = std::string()](std::string_view row) mutable -> std::string_view {
    keys::fold_case(decoder.decode(content(row)), folded);
    return folded;
  };
}

}  // namespace rowsort::table

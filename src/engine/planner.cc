#include "engine/planner.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "table/indent.h"
#include "table/json_lines.h"
#include "table/lines.h"
#include "table/row_cursor.h"

namespace rowsort::engine {
namespace {

bool needs_columns(const keys::KeyRequest& keys) {
  if (keys.empty() || keys.named() > 0) return false;
  try {
    return keys.resolve({}, 1, "").empty();
  } catch (const Error&) {
    return true;
  }
}

class Resolver {
 public:
  Resolver(const Layout& layout, std::uint64_t row_limit)
      : head_(layout.head), first_(layout.stretches.front().data) {
    if (head_.dialect.json_lines) paths_ = list_json_paths(head_.dialect, first_, row_limit);
  }

  [[nodiscard]] const std::vector<std::string>& json_paths() const { return paths_.all; }

  [[nodiscard]] std::vector<keys::ColumnKey> resolve(const keys::KeyRequest& request) const {
    const std::string& file = first_.input->name();
    if (!head_.dialect.json_lines) {
      return request.resolve(head_.names, request.empty() ? head_.columns : head_.widest, file);
    }
    if (!request.empty()) return request.resolve_paths(paths_.all, file);
    if (paths_.first_row.empty()) {
      fail(kUsage, "{}: the first rows have no field to sort by. Name one with --key.", file);
    }
    return request.resolve(paths_.first_row, paths_.first_row.size(), file);
  }

 private:
  const table::Head& head_;
  table::Extent first_;
  table::JsonPaths paths_;
};

void add_tree_columns(const std::string& text, const Resolver& resolver, Plan& plan) {
  auto columns = resolver.resolve(keys::KeyRequest(text));
  const auto is_plain = [](const keys::ColumnKey& key) {
    return key.type.name.empty() && !key.descending && !key.nulls_first;
  };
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

void note_name_spans(const table::Extent& from_header, std::uint64_t row_limit, Plan& plan) {
  table::RowCursor header(plan.dialect, from_header, row_limit);
  if (!header.next()) return;
  // R's short header has no name for the first column.
  plan.name_spans.resize(plan.width - std::min(plan.width, header.width()));
  for (std::size_t column = 0; column < header.width(); ++column) {
    const std::string_view name = trim(header.raw_cell(column));
    const auto begin = static_cast<std::uint32_t>(name.data() - header.text().data());
    plan.name_spans.emplace_back(begin, begin + name.size());
  }
}

}  // namespace

table::Hints hints_for(const Request& request) {
  table::Hints hints = request.hints;
  const keys::KeyRequest tree(request.tree_columns);
  hints.names = request.keys.named() + tree.named();
  hints.count_names = [&request, tree](std::span<const std::string> names) {
    return request.keys.found_in(names) + tree.found_in(names);
  };
  hints.needs_columns = needs_columns(request.keys) || needs_columns(tree);
  hints.row_limit = request.budget.row_limit();
  return hints;
}

Plan make_plan(const Request& request, const Layout& layout) {
  const table::Head& head = layout.head;
  const table::Extent& first = layout.stretches.front().data;
  const std::uint64_t row_limit = request.budget.row_limit();
  Plan plan;
  plan.dialect = head.dialect;
  plan.line_end = head.line_end;
  plan.width = head.width;
  plan.mean_row_bytes = head.mean_row_bytes;
  plan.root_indent = table::indent_of(table::read_some(*first.input, first.begin, kKiB));
  plan.rules = request.rules;
  plan.rules.encoding = first.input->encoding();
  plan.rules.semicolon_separated = head.dialect.delimiter == ';';
  plan.selection = request.selection;
  if (head.header && !request.hints.header_rows) plan.header_text = head.header->text;
  if (head.header && head.dialect.delimiter == table::Dialect::kBlanks) {
    note_name_spans({first.input, head.header->begin, first.input->size()}, row_limit, plan);
  }

  const Resolver resolver(layout, row_limit);
  plan.json_paths = resolver.json_paths();
  plan.keys = resolver.resolve(request.keys);
  plan.sort_keys = plan.keys.size();
  for (keys::ColumnKey& key : plan.keys) key.descending = key.descending != request.reverse;
  if (request.per > plan.sort_keys) {
    fail(kUsage, "--per {} groups rows by their first {}, but there {} only {}", request.per,
         counted(request.per, "key"), plan.sort_keys == 1 ? "is" : "are", plan.sort_keys);
  }
  if (request.per > 0) plan.noted_keys.push_back(request.per);
  if (!request.tree_columns.empty()) add_tree_columns(request.tree_columns, resolver, plan);
  plan.readings.resize(plan.keys.size());
  return plan;
}

}  // namespace rowsort::engine

#include "api/column_names.h"

#include "api/request.h"
#include "engine/layout.h"
#include "table/head.h"
#include "table/json_lines.h"

namespace rowsort::api {

std::vector<std::string> column_names(const Source& source, const Options& options) {
  Options dialect = options;
  dialect.keys.clear();
  dialect.key_list.clear();
  dialect.tree.clear();
  const engine::Request request = make_request(dialect);
  table::Hints hints = request.hints;
  hints.row_limit = request.budget.row_limit();

  const auto input = io::open_start(source, options.encoding, 256 * kKiB);
  if (!engine::has_rows(*input)) return {};
  const table::Head head = table::find_head(*input, hints);
  if (!head.dialect.json_lines) return head.names;
  return table::list_json_paths(head.dialect, {input.get(), head.data_begin, input->size()},
                                hints.row_limit)
      .all;
}

}  // namespace rowsort::api

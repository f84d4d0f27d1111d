#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "engine/selection.h"
#include "keys/key.h"
#include "keys/reading.h"
#include "table/dialect.h"

namespace rowsort::engine {

// All that it takes to turn a table's rows into keyed rows. It is a plain value, which a cluster
// can ship.
struct Plan {
  table::Dialect dialect;
  std::string line_end;
  std::size_t width = 0;
  std::uint64_t mean_row_bytes = 1;
  std::uint32_t root_indent = 0;  // the first row's
  // Empty unless a row that repeats it is worth a warning.
  std::string header_text;
  // With blanks as the delimiter: where each column's name lies in the header's line.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> name_spans;

  std::vector<std::string> json_paths;  // of the first rows, for suggestions

  // The keys that sort. Under a tree by parent, its id and parent columns follow them.
  std::vector<keys::ColumnKey> keys;
  std::size_t sort_keys = 0;
  std::vector<keys::Reading> readings;
  keys::CellRules rules;
  // For each of these counts, the size of that many leading keys is appended to a row's key.
  std::vector<std::size_t> noted_keys;
  Selection selection;

  [[nodiscard]] bool has_parent_column() const { return keys.size() > sort_keys; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(dialect, line_end, width, mean_row_bytes, root_indent, header_text, name_spans,
            json_paths, keys, sort_keys, readings, rules, noted_keys, selection);
  }
};

}  // namespace rowsort::engine

#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/buffer.h"
#include "table/hints.h"
#include "table/window.h"

namespace rowsort::table {

// Decides by the hints, or else by the first row. Throws if the input is one JSON document.
bool is_json_lines(const Extent& extent, const Hints& hints);

struct JsonPaths {
  std::vector<std::string> first_row;  // its fields, in order
  std::vector<std::string> all;        // the dotted paths of the first rows
};

JsonPaths list_json_paths(const Dialect& dialect, const Extent& extent, std::uint64_t row_limit);

// Picks the values at some paths out of rows. Each thread needs its own.
class JsonFields {
 public:
  // A path is a field's name, or names joined by dots. A whole name comes before a nested one.
  explicit JsonFields(std::span<const std::string> paths);
  JsonFields(const JsonFields&) = delete;
  JsonFields& operator=(const JsonFields&) = delete;
  ~JsonFields();

  // Sets one cell for each path: a string's content, nothing for null, and any other value as it is
  // written. An absent field has a null data(). Cells lie in `row` or, if they had escapes, at
  // `scratch`, which needs room for the row. `row` lies in `window`.
  // Throws BadRow.
  void pick(std::string_view row, std::span<std::string_view> cells, char*& scratch,
            const Window& window);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rowsort::table

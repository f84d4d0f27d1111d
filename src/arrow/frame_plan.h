// A request's keys, bound to the columns of a table in memory.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "arrow/column.h"
#include "keys/encode/row_encoder.h"
#include "pipeline/request.h"

namespace rowsort::arrow {

struct Frame {
  std::string name;                  // for messages
  std::vector<std::string> columns;  // the names, any of which may be empty
  std::uint64_t rows = 0;
  // Called only for the columns that are keys, once each.
  std::function<Column(std::size_t position)> column;
};

struct FramePlan {
  // Throws if a key has no column, or one that cannot be ordered.
  FramePlan(const pipeline::Request& request, const Frame& frame);

  struct KeyColumn {
    Column column;
    bool is_typed = false;      // or else it gives cells of text
    std::vector<Slot> ranks{};  // for each place in an ordered dictionary; kNullSlot if missing
  };

  // "DataFrame, row 3".
  [[nodiscard]] std::string locate(std::uint64_t row) const;

  std::string name;
  std::uint64_t rows;
  keys::KeyPlan key;
  std::vector<KeyColumn> columns;  // for each key
};

}  // namespace rowsort::arrow

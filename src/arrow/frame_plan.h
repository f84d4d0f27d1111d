// A request's keys, bound to Arrow columns.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "arrow/column.h"
#include "keys/encode/row_encoder.h"
#include "pipeline/request.h"

namespace rowsort::arrow {

// How a key with no type is ordered.
enum class Order : std::uint8_t {
  kInferred,  // strings as a file's cells are, categories by their places, and NaN as a null
  kStored,    // as in Parquet's statistics: strings by their bytes, and NaN beside the nulls
};

struct Frame {
  std::string name;                // for messages
  std::vector<std::string> names;  // of the columns, and then of nested fields. Any may be empty
  std::size_t width = 0;           // without those fields
  std::uint64_t rows = 0;
  // Takes an index into `names`. Called only for the columns that keys need, once each.
  std::function<Column(std::size_t position)> column{};
  Order order = Order::kInferred;
  std::optional<std::vector<std::size_t>> default_keys{};  // if not every column
};

struct KeyColumn {
  Column column;
  bool is_computed = false;   // so it has no column
  bool is_typed = false;      // or else it gives cells of text
  std::vector<Slot> ranks{};  // for each place in an ordered dictionary; kNullSlot if missing
};

struct FramePlan {
  // Throws if a key has no column, or one that cannot be ordered.
  FramePlan(const pipeline::Request& request, const Frame& frame);

  // For a key whose column is an ordered dictionary. Throws if the chunks of that disagree.
  void rank_categories(std::size_t index, const Column& column);
  [[noreturn]] void refuse_categories(std::size_t index) const;

  std::string name;
  std::vector<std::string> names;  // of the columns
  std::uint64_t rows;
  Order order;
  keys::KeyPlan key;
  std::vector<KeyColumn> columns;  // for each key
};

}  // namespace rowsort::arrow

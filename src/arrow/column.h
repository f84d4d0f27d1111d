// One column of a table in memory: Arrow arrays, read where they lie.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "arrow/arrow_abi.h"
#include "arrow/value_type.h"
#include "base/buffer.h"
#include "base/monitor.h"

namespace rowsort::arrow {

// A value's place in the buffers of its array, with the array's offset added.
using Slot = std::int64_t;
inline constexpr Slot kNullSlot = -1;

struct ArrayChunk {
  const ArrowArray* array;
  const ArrowArray* parent;  // the record batch, whose offset and nulls apply too; or null
  std::uint64_t begin;       // the rows of the column that it holds, at least one
  std::uint64_t end;

  [[nodiscard]] const ArrowArray& values() const {
    return array->dictionary != nullptr ? *array->dictionary : *array;
  }
};

struct Column {
  std::string name;
  ValueType type;
  std::vector<ArrayChunk> chunks;
  std::shared_ptr<const void> owner;  // of all that the chunks point to

  [[nodiscard]] std::uint64_t rows() const { return chunks.empty() ? 0 : chunks.back().end; }
  [[nodiscard]] bool is_all_null() const;
  [[nodiscard]] const ArrayChunk& chunk_at(std::uint64_t row) const;
  // Where chunk.values() has the rows from `first` on, which must lie in the chunk.
  void find_slots(const ArrayChunk& chunk, std::uint64_t first, std::span<Slot> slots) const;
};

// These take what they are given. If `splits_structs`, each field of a struct is a column.
std::vector<Column> import_stream(ArrowArrayStream& stream, bool splits_structs, Monitor& monitor);
std::vector<Column> import_array(ArrowSchema& schema, ArrowArray& array, bool splits_structs);

// A column of an Arrow format with those buffers.
Column make_column(const std::string& format, std::uint64_t rows, std::vector<Bytes> buffers);
// Takes two from make_column(). Each of the indices, which are integers, is null or a value's.
Column make_dictionary(const Column& indices, const Column& values);

}  // namespace rowsort::arrow

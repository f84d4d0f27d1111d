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
  // The record batch and the structs that hold it, outermost first. Their offsets and nulls apply.
  std::vector<const ArrowArray*> parents;
  std::uint64_t begin;  // the rows of the column that it holds, at least one
  std::uint64_t end;

  [[nodiscard]] const ArrowArray& values() const {
    return array->dictionary != nullptr ? *array->dictionary : *array;
  }
};

struct Column {
  std::string name;  // of a field in a struct, its path: "address.city"
  ValueType type;
  std::vector<ArrayChunk> chunks;
  std::shared_ptr<const void> owner;  // of all that the chunks point to
  std::vector<std::size_t> path{};    // to it from a batch, as indexes of children

  [[nodiscard]] bool is_nested() const { return path.size() > 1; }
  // Its part of that batch, which must have rows and outlive the chunk.
  void add_chunk(const ArrowArray& batch);
  [[nodiscard]] std::uint64_t rows() const { return chunks.empty() ? 0 : chunks.back().end; }
  [[nodiscard]] bool is_all_null() const;
  [[nodiscard]] const ArrayChunk& chunk_at(std::uint64_t row) const;
  // Where chunk.values() has the rows from `first` on, which must lie in the chunk.
  void find_slots(const ArrayChunk& chunk, std::uint64_t first, std::span<Slot> slots) const;
};

// With no rows yet. If `splits_structs`, each field of a struct is a column, and the fields that
// are nested in those follow them all.
std::vector<Column> columns_of(const ArrowSchema& schema, bool splits_structs);

// The same with their rows. These take what they are given.
std::vector<Column> import_stream(ArrowArrayStream& stream, bool splits_structs, Monitor& monitor);
std::vector<Column> import_array(ArrowSchema& schema, ArrowArray& array, bool splits_structs);

// A column of an Arrow format with those buffers.
Column make_column(const std::string& format, std::uint64_t rows, std::vector<Bytes> buffers);
// Takes two from make_column(). Each of the indices, which are integers, is null or a value's.
Column make_dictionary(const Column& indices, const Column& values);

}  // namespace rowsort::arrow

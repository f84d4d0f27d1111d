#include "arrow/column.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <functional>
#include <numeric>
#include <string_view>
#include <utility>

#include "arrow/values.h"
#include "base/fail.h"

namespace rowsort::arrow {
namespace {

void mark_nulls(const ArrowArray& array, Slot first, std::span<Slot> slots) {
  if (!may_have_nulls(array)) return;
  for (Slot& slot : slots) slot = bit_at(array.buffers[0], first++) ? slot : kNullSlot;
}

template <class Index>
void look_up(const ArrowArray& indices, std::span<Slot> slots) {
  const ArrowArray& values = *indices.dictionary;
  for (Slot& slot : slots) {
    if (slot == kNullSlot) continue;
    const std::uint64_t index = value_at<Index>(indices, slot);
    if (index >= static_cast<std::uint64_t>(values.length)) refuse_index(index, values);
    slot = values.offset + static_cast<Slot>(index);
    if (is_null(values, slot)) slot = kNullSlot;
  }
}

// A deque, since the chunks point into it.
using Batches = std::deque<Owned<ArrowArray>>;

bool is_struct(const ArrowSchema& schema) { return std::string_view(schema.format) == "+s"; }

Column column_of(const ArrowSchema& schema) {
  return {schema.name == nullptr ? "" : schema.name, value_type(schema), {}, nullptr};
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema
void add_fields(const ArrowSchema& schema, const Column& outer, std::vector<Column>& columns) {
  for (std::int64_t field = 0; is_struct(schema) && field < schema.n_children; ++field) {
    Column column = column_of(*schema.children[field]);
    if (!outer.path.empty()) column.name = outer.name + '.' + column.name;
    column.path = outer.path;
    column.path.push_back(field);
    columns.push_back(column);
    add_fields(*schema.children[field], column, columns);
  }
}

std::vector<Column> with_rows(std::vector<Column> columns,
                              const std::shared_ptr<Batches>& batches) {
  for (Column& column : columns) {
    column.owner = batches;
    for (Owned<ArrowArray>& batch : *batches) {
      if (batch->length > 0) column.add_chunk(*batch);
    }
  }
  return columns;
}

[[noreturn]] void refuse_released() { fail(kUsage, "the Arrow data has already been consumed"); }

}  // namespace

void Column::add_chunk(const ArrowArray& batch) {
  ArrayChunk chunk{&batch, {}, rows(), rows() + batch.length};
  for (const std::size_t child : path) {
    chunk.parents.push_back(std::exchange(chunk.array, chunk.array->children[child]));
  }
  chunks.push_back(std::move(chunk));
}

bool Column::is_all_null() const {
  std::vector<Slot> slots;
  return std::ranges::all_of(chunks, [&](const ArrayChunk& chunk) {
    slots.resize(chunk.end - chunk.begin);
    find_slots(chunk, chunk.begin, slots);
    return std::ranges::count(slots, kNullSlot) == std::ssize(slots);
  });
}

const ArrayChunk& Column::chunk_at(std::uint64_t row) const {
  return *std::ranges::upper_bound(chunks, row, {}, &ArrayChunk::end);
}

void Column::find_slots(const ArrayChunk& chunk, std::uint64_t first, std::span<Slot> slots) const {
  if (type.kind == Kind::kNull) return std::fill(slots.begin(), slots.end(), kNullSlot);
  const ArrowArray& array = *chunk.array;
  Slot slot = static_cast<Slot>(first - chunk.begin) + array.offset;
  for (const ArrowArray* parent : chunk.parents) slot += parent->offset;
  std::iota(slots.begin(), slots.end(), slot);
  mark_nulls(array, slot, slots);
  slot = static_cast<Slot>(first - chunk.begin);
  for (const ArrowArray* parent : chunk.parents) mark_nulls(*parent, slot += parent->offset, slots);
  switch (type.index_width) {
    case 0:
      return;
    case 1:
      return look_up<std::uint8_t>(array, slots);
    case 2:
      return look_up<std::uint16_t>(array, slots);
    case 4:
      return look_up<std::uint32_t>(array, slots);
    default:
      return look_up<std::uint64_t>(array, slots);
  }
}

std::vector<Column> columns_of(const ArrowSchema& schema, bool splits_structs) {
  if (!splits_structs || !is_struct(schema)) return {column_of(schema)};
  std::vector<Column> columns;
  add_fields(schema, {}, columns);
  std::ranges::stable_partition(columns, std::not_fn(&Column::is_nested));
  return columns;
}

std::vector<Column> import_stream(ArrowArrayStream& stream, bool splits_structs, Monitor& monitor) {
  Owned<ArrowArrayStream> owned(stream);
  if (owned.is_released()) refuse_released();
  const auto check = [&](int code) {
    if (code == 0) return;
    const char* const message = owned->get_last_error(&*owned);
    fail(kInput, "cannot read the table: {}",
         printable(message == nullptr ? std::strerror(code) : message));
  };
  Owned<ArrowSchema> schema;
  check(owned->get_schema(&*owned, &*schema));
  const auto batches = std::make_shared<Batches>();
  while (true) {
    Owned<ArrowArray> batch;
    check(owned->get_next(&*owned, &*batch));
    if (batch.is_released()) return with_rows(columns_of(*schema, splits_structs), batches);
    batches->push_back(std::move(batch));
    monitor.poll();
  }
}

std::vector<Column> import_array(ArrowSchema& schema, ArrowArray& array, bool splits_structs) {
  Owned<ArrowSchema> owned(schema);
  const auto batches = std::make_shared<Batches>();
  if (batches->emplace_back(array).is_released() || owned.is_released()) refuse_released();
  return with_rows(columns_of(*owned, splits_structs), batches);
}

Column make_column(const std::string& format, std::uint64_t rows, std::vector<Bytes> buffers) {
  struct Made {
    std::vector<Bytes> buffers;
    std::vector<const void*> pointers{};
    ArrowArray array{};
  };
  const auto made = std::make_shared<Made>(Made{std::move(buffers)});
  for (const Bytes& buffer : made->buffers) made->pointers.push_back(buffer.data());
  made->array.length = static_cast<std::int64_t>(rows);
  made->array.null_count = -1;
  made->array.n_buffers = std::ssize(made->pointers);
  made->array.buffers = made->pointers.data();
  ArrowSchema schema{};
  schema.format = format.c_str();
  Column column{"", value_type(schema), {}, made};
  if (rows > 0) column.chunks.push_back({&made->array, {}, 0, rows});
  return column;
}

Column make_dictionary(const Column& indices, const Column& values) {
  if (indices.chunks.empty() || values.chunks.empty()) return indices;
  struct Made {
    Column indices;
    Column values;
    ArrowArray array = *indices.chunks.front().array;
    ArrowArray dictionary = *values.chunks.front().array;
  };
  const auto made = std::make_shared<Made>(Made{indices, values});
  made->array.dictionary = &made->dictionary;
  Column column{"", values.type, {{&made->array, {}, 0, indices.rows()}}, made};
  column.type.index_width = indices.type.width;
  return column;
}

}  // namespace rowsort::arrow

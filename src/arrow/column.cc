#include "arrow/column.h"

#include <algorithm>
#include <cstring>
#include <deque>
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
    if (index >= static_cast<std::uint64_t>(values.length)) {
      fail(kInput, "a column has the index {} into a dictionary of {}", index,
           counted(values.length, "value"));
    }
    slot = values.offset + static_cast<Slot>(index);
    if (is_null(values, slot)) slot = kNullSlot;
  }
}

// A deque, since the chunks point into it.
using Batches = std::deque<Owned<ArrowArray>>;

Column column_of(const ArrowSchema& schema, const std::shared_ptr<Batches>& batches,
                 std::int64_t field) {
  Column column{schema.name == nullptr ? "" : schema.name, value_type(schema), {}, batches};
  for (Owned<ArrowArray>& batch : *batches) {
    if (batch->length == 0) continue;
    const std::uint64_t begin = column.rows();
    const std::uint64_t end = begin + batch->length;
    column.chunks.push_back(field < 0 ? ArrayChunk{&*batch, nullptr, begin, end}
                                      : ArrayChunk{batch->children[field], &*batch, begin, end});
  }
  return column;
}

std::vector<Column> columns_of(const ArrowSchema& schema, const std::shared_ptr<Batches>& batches,
                               bool splits_structs) {
  if (!splits_structs || std::string_view(schema.format) != "+s") {
    return {column_of(schema, batches, -1)};
  }
  std::vector<Column> columns;
  columns.reserve(schema.n_children);
  for (std::int64_t field = 0; field < schema.n_children; ++field) {
    columns.push_back(column_of(*schema.children[field], batches, field));
  }
  return columns;
}

[[noreturn]] void refuse_released() { fail(kUsage, "the Arrow data has already been consumed"); }

}  // namespace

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
  const Slot in_parent =
      static_cast<Slot>(first - chunk.begin) + (chunk.parent == nullptr ? 0 : chunk.parent->offset);
  const ArrowArray& array = *chunk.array;
  std::iota(slots.begin(), slots.end(), array.offset + in_parent);
  if (chunk.parent != nullptr) mark_nulls(*chunk.parent, in_parent, slots);
  mark_nulls(array, array.offset + in_parent, slots);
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
    if (batch.is_released()) return columns_of(*schema, batches, splits_structs);
    batches->push_back(std::move(batch));
    monitor.poll();
  }
}

std::vector<Column> import_array(ArrowSchema& schema, ArrowArray& array, bool splits_structs) {
  Owned<ArrowSchema> owned(schema);
  const auto batches = std::make_shared<Batches>();
  if (batches->emplace_back(array).is_released() || owned.is_released()) refuse_released();
  return columns_of(*owned, batches, splits_structs);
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
  if (rows > 0) column.chunks.push_back({&made->array, nullptr, 0, rows});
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
  Column column{"", values.type, {{&made->array, nullptr, 0, indices.rows()}}, made};
  column.type.index_width = indices.type.width;
  return column;
}

}  // namespace rowsort::arrow

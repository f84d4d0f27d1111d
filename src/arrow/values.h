// Reading one value of an Arrow array. Only is_null() takes a slot that may be null.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "arrow/column.h"
#include "base/buffer.h"

namespace rowsort::arrow {

inline bool bit_at(const void* bits, Slot slot) {
  return ((static_cast<const std::uint8_t*>(bits)[slot / 8] >> (slot % 8)) & 1) != 0;
}

inline bool may_have_nulls(const ArrowArray& array) {
  return array.null_count != 0 && array.n_buffers > 0 && array.buffers[0] != nullptr;
}

inline bool is_null(const ArrowArray& array, Slot slot) {
  return may_have_nulls(array) && !bit_at(array.buffers[0], slot);
}

inline const char* buffer_of(const ArrowArray& array, std::int64_t index) {
  return static_cast<const char*>(array.buffers[index]);
}

// Buffers need not be aligned.
template <class T>
T value_at(const ArrowArray& array, Slot slot) {
  return load<T>(buffer_of(array, 1) + slot * sizeof(T));
}

// An integer of any width, in two's complement with the lowest word first.
using WideInteger = std::array<std::uint64_t, 4>;

inline bool is_negative(const WideInteger& value) { return value.back() >> 63 != 0; }

// For any storage but floats and strings.
WideInteger integer_at(const ValueType& type, const ArrowArray& array, Slot slot);

double float_at(const ValueType& type, const ArrowArray& array, Slot slot);

struct StoredString {
  std::string_view bytes;
  const char* buffer_end;  // as far as is known
};

template <class Offset>
StoredString string_by_offsets(const ArrowArray& array, Slot slot) {
  const char* const data = buffer_of(array, 2);
  return {{data + value_at<Offset>(array, slot), data + value_at<Offset>(array, slot + 1)},
          data + value_at<Offset>(array, array.offset + array.length)};
}

// A view is a size, and then either the bytes or a prefix, a buffer and an offset. The last buffer
// has the sizes of those that views refer to.
inline StoredString string_by_view(const ArrowArray& array, Slot slot) {
  constexpr std::int64_t kViewBytes = 16;
  constexpr std::uint32_t kMaxInline = 12;
  const char* const views = buffer_of(array, 1);
  const char* const view = views + slot * kViewBytes;
  const auto size = load<std::uint32_t>(view);
  if (size <= kMaxInline) {
    return {{view + 4, size}, views + (array.offset + array.length) * kViewBytes};
  }
  const std::int64_t index = load<std::int32_t>(view + 8);
  const char* const data = buffer_of(array, 2 + index);
  return {{data + load<std::int32_t>(view + 12), size},
          data + load<std::int64_t>(buffer_of(array, array.n_buffers - 1) + 8 * index)};
}

inline StoredString string_at(const ValueType& type, const ArrowArray& array, Slot slot) {
  if (type.storage == Storage::kViews) return string_by_view(array, slot);
  if (type.storage == Storage::kFixedBytes) {
    const char* const data = buffer_of(array, 1);
    return {{data + slot * type.width, type.width},
            data + (array.offset + array.length) * type.width};
  }
  return type.width == 4 ? string_by_offsets<std::int32_t>(array, slot)
                         : string_by_offsets<std::int64_t>(array, slot);
}

inline bool has_strings(const ValueType& type) {
  return type.kind == Kind::kText || type.kind == Kind::kBinary;
}

// Whether both are the very same values, in the same memory.
bool is_same_array(const ArrowArray& a, const ArrowArray& b);

[[noreturn]] void refuse_index(std::uint64_t index, const ArrowArray& dictionary);

// Appends the value as a file would have it. NaN is nothing.
void spell_value(const ValueType& type, const ArrowArray& array, Slot slot, Bytes& out);

}  // namespace rowsort::arrow

// The structs of the Arrow C data and stream interfaces, whose layout the specification fixes:
// https://arrow.apache.org/docs/format/CDataInterface.html
#pragma once

#include <cstdint>
#include <utility>

namespace rowsort::arrow {

// Bits of ArrowSchema::flags.
inline constexpr std::int64_t kDictionaryIsOrdered = 1;
inline constexpr std::int64_t kIsNullable = 2;

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;  // -1 if unknown
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema* out);
  int (*get_next)(ArrowArrayStream*, ArrowArray* out);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

// One of those, which it releases.
template <class Struct>
class Owned {
 public:
  Owned() = default;
  explicit Owned(Struct& taken) : held_(std::exchange(taken, {})) {}
  Owned(Owned&& other) noexcept : Owned(other.held_) {}
  Owned& operator=(Owned&&) = delete;
  ~Owned() {
    if (!is_released()) held_.release(&held_);
  }

  [[nodiscard]] bool is_released() const { return held_.release == nullptr; }
  Struct& operator*() { return held_; }
  Struct* operator->() { return &held_; }
  const Struct& operator*() const { return held_; }

 private:
  Struct held_{};
};

}  // namespace rowsort::arrow

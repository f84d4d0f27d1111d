// What an Arrow type means to a sort.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "arrow/arrow_abi.h"

namespace rowsort::arrow {

enum class Kind : std::uint8_t {
  kUnsupported,
  kNull,
  kBoolean,
  kNumber,
  kDate,
  kTimestamp,
  kTime,
  kDuration,
  kText,
  kBinary,
};

enum class Storage : std::uint8_t {
  kBits,
  kSigned,
  kUnsigned,
  kFloat,
  kMonthsDaysNanos,
  kOffsets,
  kViews,
  kFixedBytes,
};

// Of a dictionary, it is that of the values.
struct ValueType {
  Kind kind = Kind::kUnsupported;
  Storage storage = Storage::kBits;
  std::size_t width = 0;  // the bytes of a value, or of an offset
  // An integer counts units of 10^-scale: of seconds, unless it is a number or counts days.
  int scale = 0;
  bool counts_days = false;
  bool is_utc = false;
  std::size_t index_width = 0;  // 0 unless it is a dictionary
  bool is_ordered = false;      // the dictionary's order is that of its values
  std::string ordered_as{};     // the key type that has that order too, if there is one
  bool counts_periods = false;  // whose length is not known, so they have only an order
  std::string description{};    // of an unsupported type, such as "lists"

  // The key type that orders such values as they order themselves, if there is one.
  [[nodiscard]] std::string_view key_type() const;
};

ValueType value_type(const ArrowSchema& schema);
// That of the format alone, whatever an extension makes of it. Of a dictionary, the indexes'.
ValueType stored_type(std::string_view format);

}  // namespace rowsort::arrow

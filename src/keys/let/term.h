// Expressions as a list of terms, each of which follows those that it is made of.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/fields.h"

namespace rowsort::keys {

// Its value in a row is either text or an amount, and either may be missing.
struct Term {
  enum class Op : std::uint8_t {
    kColumn,
    kString,
    kNumber,
    kRow,
    kAdd,
    kSubtract,
    kMultiply,
    kDivide,
    kNegate,
    kAbs,
    kLength,
    kMatch,
    kCoalesce,
    // Binding adds these, each with a key whose type is inferred.
    kRead,     // the amount that the key's cell stands for
    kPresent,  // its argument, unless the key takes that for missing, as numbers take "N/A"
  };

  Op op = Op::kColumn;
  bool is_text = false;
  std::vector<std::uint32_t> arguments{};
  std::string text{};        // a column's name, a constant or a pattern
  std::size_t position = 0;  // of a column that is written $3
  std::size_t key = 0;       // once bound, the key that has its cells
  std::uint64_t memory = 0;  // for a pattern
  // For messages: what to call its value, and where it was written.
  std::string name{};
  std::string place{};

  ROWSORT_FIELDS(op, is_text, arguments, text, position, key, memory, name, place)
};

}  // namespace rowsort::keys

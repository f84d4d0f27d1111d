// The text of --let NAME=EXPR, apart from any header. It becomes a list of terms, each of which
// follows those that it is made of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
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

using Op = Term::Op;

inline constexpr std::size_t kMaxDefinitionBytes = 10'000;
inline constexpr std::size_t kMaxNesting = 50;
inline constexpr std::size_t kMaxTerms = 1'000;  // in all the definitions

struct Definitions {
  std::vector<std::string> names;
  std::vector<std::uint32_t> roots;  // for each name, its term
  std::vector<Term> terms;
};

// Throws an Error that points at the first fault. An expression may use the names before its own.
Definitions parse_definitions(std::span<const std::string> texts);

// For messages: "abs, length, ... and row".
std::string function_names();

// The NAME alone, or empty if there is none.
std::string defined_name(std::string_view text);

}  // namespace rowsort::keys

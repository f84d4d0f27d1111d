// A key once its column is known, the rules for reading its cells, and what inference makes of
// them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "io/encoding.h"
#include "keys/types/value_list.h"

namespace rowsort::keys {

// A key's type as the user wrote it. The name is one in the table of types, or empty to infer it.
struct TypeSpec {
  std::string name{};
  std::string argument{};  // what stood in the brackets
  ValueList listed{};      // the values of order(...), read from its file if it has one
  // One of sort's flags gave it, and people use those on words too.
  bool is_lenient = false;

  bool operator==(const TypeSpec&) const = default;
  ROWSORT_FIELDS(name, argument, listed, is_lenient)
};

// A key that has been resolved against the header.
struct ColumnKey {
  // Besides those that order rows, an expression has a key for each of its operands, a time
  // window may have one of its own, and a split has one for the cell that names a row's file.
  enum class Use : std::uint8_t { kOrder, kAmount, kPresence, kText, kWindow, kFile };

  std::size_t column = 0;  // from 0; unused in JSON Lines
  std::string name{};      // in UTF-8; empty if the column has none. In JSON Lines, the path
  TypeSpec type{};
  bool descending = false;
  bool nulls_first = false;
  bool is_identity = false;  // a tree's id or parent, or a file's name, whose case always counts
  bool has_format_type = false;  // the one that the format gives its column
  Use use = Use::kOrder;
  std::optional<std::uint32_t> term{};  // that computes its cells, if it is no column
  // If its values are not text, and its source encodes them: the type to show. It has nothing to
  // infer.
  std::string own_type{};

  bool operator==(const ColumnKey&) const = default;
  ROWSORT_FIELDS(column, name, type, descending, nulls_first, is_identity, has_format_type, use,
                 term, own_type)
};

// For messages: the name in quotes, or "column 3".
std::string label(const ColumnKey& key);

// For advice in messages: a key on that column, with any `type`, as one word of a command.
std::string spelling(const ColumnKey& key, std::string_view type = "");

// The advice to use the type `other` for some reason, or else to confirm the `present` one.
std::string use_or_confirm(const ColumnKey& key, std::string_view other, std::string_view reason,
                           std::string_view present);

// Whether the key reads its cells with their blanks, as `bytes` does.
bool reads_untrimmed(const ColumnKey& key);

// What holds for the cells of every key.
struct CellRules {
  std::vector<std::string> missing{};  // more spellings of a missing cell
  bool nothing_is_missing = false;     // for jobs: even an empty cell is a value or a misfit
  bool ignore_case = false;
  char decimal = 0;                  // '.' or ',', or 0 to let each column decide
  bool semicolon_separated = false;  // makes a tie between the decimal marks doubtful
  io::Encoding encoding{};
  TypeSpec collate{};  // of all inferred text, or empty to go by its shape

  ROWSORT_FIELDS(missing, nothing_is_missing, ignore_case, decimal, semicolon_separated, encoding,
                 collate)
};

// How a key's cells are read: its type, and what the column as a whole decided. Fields that do not
// apply to the type keep their defaults, so that equal readings compare equal.
struct ResolvedType {
  std::string type = "text";
  char decimal = '.';            // of a number, a size or a duration
  std::string unit{};            // the kind that every number has, such as "g" or "EUR"
  bool day_first = true;         // of a date such as 5/3/2024
  bool dotted_day_first = true;  // of 5.3.2024
  unsigned variant = 0;          // any other choice, numbered by the type
  bool ignores_case = false;

  bool operator==(const ResolvedType&) const = default;
  ROWSORT_FIELDS(type, decimal, unit, day_first, dotted_day_first, variant, ignores_case)
};

// The type that was asked for: the key's own, or that of --collate where it applies.
const TypeSpec& spec_of(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved);

// A type as it is written in a key, with any argument.
std::string type_spelling(std::string_view name, std::string_view argument);

}  // namespace rowsort::keys

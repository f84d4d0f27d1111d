// What a key type provides, and the table of types.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "keys/infer/column_stats.h"
#include "keys/infer/inference.h"
#include "keys/key.h"
#include "values/zones.h"

namespace rowsort::keys {

class Batch;

// One way for a cell to begin: for each of its first bytes, those that may stand there. An empty
// set allows anything, even the end of the cell, and a small letter allows its capital too.
using PrefixPattern = std::array<std::string_view, 4>;

// A cell that is not missing, and where to record what it shows.
struct Cell {
  // Padded, and decoded unless the type is raw. For a type that can be inferred, it has been
  // through CellReader::plain_value().
  std::string_view text;
  std::string_view written;  // before that
  std::uint64_t offset;
  ColumnStats& stats;
  // A type clears this for a value that is no evidence for it, as 1.9 is none for `version`.
  bool is_evidence = true;
  bool in_profile = false;
  const values::LocalZone* zone = nullptr;  // as in Cells

  void note(Stat stat, std::string_view label = {}) { stats.note(stat, offset, written, label); }
  void sample(Stat stat, std::uint64_t rank) { stats.sample(stat, rank, offset, written); }
};

// Turns one key's cells into ascending bytes, on one thread.
class Parser {
 public:
  virtual ~Parser() = default;

  // Appends a value's bytes. For a misfit it returns false, and what it appended is dropped.
  virtual bool write(Cell& cell, Bytes& out) = 0;

  // By default, write() for each cell. A type with a fast path overrides this, and must give the
  // same bytes and the same stats.
  virtual void encode(Batch& batch);
};

// Type::parser for a class, whose constructor takes both arguments or neither.
template <class ItsParser>
std::unique_ptr<Parser> new_parser(const TypeSpec& spec, const ResolvedType& resolved) {
  if constexpr (std::is_default_constructible_v<ItsParser>) {
    return std::make_unique<ItsParser>();
  } else {
    return std::make_unique<ItsParser>(spec, resolved);
  }
}

// A parser with no fast path, from a function that does what Parser::write() does.
template <class Write>
std::unique_ptr<Parser> make_parser(Write function) {
  class PlainParser : public Parser {
   public:
    explicit PlainParser(Write&& given) : write_(std::move(given)) {}
    bool write(Cell& cell, Bytes& out) override { return write_(cell, out); }

   private:
    Write write_;
  };
  return std::make_unique<PlainParser>(std::move(function));
}

// A whole column, read and counted.
struct TypedColumn {
  const ColumnKey& key;
  const CellRules& rules;
  const ResolvedType& resolved;
  const ColumnStats& encoded;
  const ColumnStats* profiled = nullptr;
  Locate locate{};  // only for warnings

  // "file:line: " and the key's label, with which most warnings start.
  [[nodiscard]] std::string subject(std::uint64_t offset) const {
    return locate(offset) + ": " + label(key);
  }
};

// An entry in the table of types. Of its functions, all but `parser` may be null.
struct Type {
  std::string_view name{};
  // For the warning about misfits: "a number", "numbers".
  std::string_view a_value{};
  std::string_view values{};
  std::span<const PrefixPattern> prefixes{};  // every way in which an inferred value can begin
  bool starts_with_name = false;              // or with that of a month or a weekday
  bool starts_with_qualifier = false;         // or with "<", "about" and the like
  bool fits_bare_numbers = false;             // a cell such as 12 or 1.5 may be evidence for it
  bool raw = false;                           // it reads cells untrimmed and undecoded
  bool may_ignore_case = false;               // it heeds ResolvedType::ignores_case
  bool weighs_in_order = false;  // keys start as cells do, and an ASCII letter takes a byte or more
  std::optional<Stat> marks{};   // its kMarkStats, if its values have a decimal mark

  // For a type that takes something in brackets: checks that, and fills in what follows from it.
  // Throws Error.
  void (*prepare)(TypeSpec& spec) = nullptr;
  // The arguments must outlive the parser.
  std::unique_ptr<Parser> (*parser)(const TypeSpec& spec, const ResolvedType& resolved) = nullptr;
  // For a type that can be inferred: whether the cell is evidence for it. May add to the stats.
  bool (*examine)(Cell& cell, Bytes& scratch) = nullptr;

  // The rest is for types whose reading depends on the whole column.

  // How many cells fit, if not those that examine() said so of.
  std::uint64_t (*fitting)(const CellRules& rules, const ColumnStats& stats) = nullptr;
  // The same if only some cells were examined: no others can make more of those fit.
  std::uint64_t (*most_fitting)(const CellRules& rules, const ColumnStats& stats) = nullptr;
  void (*resolve)(const TypeSpec& spec, const CellRules& rules, const ColumnStats& stats,
                  ResolvedType& resolved) = nullptr;
  // Whether diagnose() needs more than the parser counted.
  bool (*needs_profile)(const TypedColumn& column) = nullptr;
  // Returns warnings, of which any may be empty, or throws if the column is undecidable.
  std::vector<std::string> (*diagnose)(const TypedColumn& column) = nullptr;
  // A sentence with an option under which the misfits, of which these are some, would be values
  // too. Empty if the type knows of none.
  std::string (*cure)(const TypedColumn& column, std::span<const std::string> misfits) = nullptr;
  // What was resolved, for display.
  std::string (*detail)(const TypedColumn& column) = nullptr;

  [[nodiscard]] bool inferable() const { return examine != nullptr; }
};

// Each is defined in types/.
extern const Type kNumberType, kDateType, kTimeType, kDurationType, kSizeType, kIpType,
    kVersionType, kMonthType, kWeekdayType, kTextType, kAlphaType, kBytesType, kNocaseType,
    kNaturalType, kLocaleType, kOrderType, kChromType;

std::span<const Type* const> all_types();

// Those that can be inferred, in the order that breaks a tie between them.
inline std::span<const Type* const> inferable_types() { return all_types().first(kInferableTypes); }

// Null if there is none. Case is ignored.
const Type* find_type(std::string_view name);

// Throws if there is none.
const Type& type_named(std::string_view name);

// Whether the argument is one of the choices, in any case. It becomes that choice.
bool choose_argument(TypeSpec& spec, std::initializer_list<std::string_view> choices);

}  // namespace rowsort::keys

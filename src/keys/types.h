// What a key type provides, and the table of types.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "keys/infer/column_stats.h"
#include "keys/infer/inference.h"
#include "keys/key.h"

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
  const CellRules& rules;
  ColumnStats& stats;
  // A type clears this for a value that is no evidence for it, as 1.9 is none for `version`.
  bool is_evidence = true;
  bool in_profile = false;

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

// A whole column, read and counted.
struct TypedColumn {
  const ColumnKey& key;
  const CellRules& rules;
  const ResolvedType& resolved;
  const ColumnStats& encoded;
  const ColumnStats* profiled = nullptr;
};

class Type {
 public:
  struct Facts {
    std::string_view name;
    // For the warning about misfits: "a number", "numbers".
    std::string_view a_value{};
    std::string_view values{};
    // Every way in which a value can begin. A type that lists some can be inferred.
    std::span<const PrefixPattern> prefixes{};
    bool starts_with_name = false;       // or with that of a month or a weekday
    bool starts_with_qualifier = false;  // or with "<", "about" and the like
    bool fits_bare_numbers = false;      // a cell such as 12 or 1.5 may be evidence for it
    bool raw = false;                    // it reads cells untrimmed and undecoded
    bool may_ignore_case = false;        // it heeds ResolvedType::ignores_case
    std::optional<Stat> marks{};         // its kMarkStats, if its values have a decimal mark
  };

  explicit Type(const Facts& facts) : facts_(facts) {}
  virtual ~Type() = default;

  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] bool inferable() const {
    return !facts_.prefixes.empty() || facts_.starts_with_name;
  }

  // Checks what the user wrote in brackets, and fills in what follows from it. Throws Error.
  virtual void prepare(TypeSpec& spec) const;

  // The arguments must outlive the parser.
  [[nodiscard]] virtual std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                                       const ResolvedType& resolved) const = 0;

  // For inference: whether the cell is evidence for this type. May add to the cell's stats.
  virtual bool examine(Cell& /*cell*/, Bytes& /*scratch*/) const { return false; }

  // The rest is for types whose reading depends on the whole column.

  // How many cells fit, given that examine() said so of `counted`.
  [[nodiscard]] virtual std::uint64_t fitting(std::uint64_t counted, const CellRules& /*rules*/,
                                              const ColumnStats& /*stats*/) const {
    return counted;
  }
  // The same if only some cells were examined: no others can make more of those fit. By default,
  // `counted`.
  [[nodiscard]] virtual std::uint64_t most_fitting(std::uint64_t counted,
                                                   const CellRules& /*rules*/,
                                                   const ColumnStats& /*stats*/) const {
    return counted;
  }
  virtual void resolve(const TypeSpec& /*spec*/, const CellRules& /*rules*/,
                       const ColumnStats& /*stats*/, ResolvedType& /*resolved*/) const {}
  // Whether diagnose() needs more than the parser counted.
  [[nodiscard]] virtual bool needs_profile(const TypedColumn& /*column*/) const { return false; }
  // Returns warnings, of which any may be empty, or throws if the column is undecidable.
  [[nodiscard]] virtual std::vector<std::string> diagnose(const TypedColumn& /*column*/,
                                                          const Locate& /*locate*/) const {
    return {};
  }
  // A sentence with an option under which the misfits, of which these are some, would be values
  // too. Empty if the type knows of none.
  [[nodiscard]] virtual std::string cure(const TypedColumn& /*column*/,
                                         std::span<const std::string> /*misfits*/) const {
    return {};
  }
  // What was resolved, for display.
  [[nodiscard]] virtual std::string detail(const TypedColumn& /*column*/) const { return {}; }

 protected:
  // Whether the argument is one of the choices, in any case. It becomes that choice.
  static bool choose_argument(TypeSpec& spec, std::initializer_list<std::string_view> choices);

 private:
  Facts facts_;
};

// A type with no argument and one reading, whose parser has state or a fast path.
template <class ItsParser>
class ParsedType : public Type {
 public:
  using Type::Type;

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& /*spec*/,
                                               const ResolvedType& /*resolved*/) const override {
    return std::make_unique<ItsParser>();
  }
  bool examine(Cell& cell, Bytes& scratch) const override {
    return ItsParser().write(cell, scratch);
  }
};

// A type of text with no argument, whose parser is told whether to ignore case.
template <class ItsParser>
class FoldingType : public Type {
 public:
  explicit FoldingType(std::string_view name) : Type({.name = name, .may_ignore_case = true}) {}

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& /*spec*/,
                                               const ResolvedType& resolved) const override {
    return std::make_unique<ItsParser>(resolved.ignores_case);
  }
};

std::span<const Type* const> all_types();

// Those that can be inferred, in the order that breaks a tie between them.
std::span<const Type* const> inferable_types();

// Null if there is none. Case is ignored.
const Type* find_type(std::string_view name);

// Throws if there is none.
const Type& type_named(std::string_view name);

}  // namespace rowsort::keys

// What a key type provides. Each is a file in types/ and an entry in the table in types.cc.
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
#include "keys/infer/opening.h"
#include "keys/key.h"
#include "keys/resolved_type.h"

namespace rowsort::keys {

class Batch;

// A cell that is not missing, and where to record what it shows.
struct Cell {
  // Padded, and decoded unless the type is raw. For a type that can be inferred, it has been
  // through CellReader::plain_value().
  std::string_view text;
  std::string_view written;  // before that
  std::uint64_t offset;
  const CellRules& rules;
  TypeRecorder stats;
  // A type clears this for a value that is no evidence for it, as 1.9 is none for `version`.
  bool telling = true;
  bool in_profile = false;

  void note(Clue clue, std::string_view label = {}) { stats.note(clue, offset, written, label); }
  void sample(Clue clue, std::uint64_t rank) { stats.sample(clue, rank, offset, written); }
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
struct Column {
  const ColumnKey& key;
  const CellRules& rules;
  const ResolvedType& resolved;
  TypeStats encoded;
  std::optional<TypeStats> profiled;
};

class Type {
 public:
  struct Facts {
    std::string_view name;
    // For the warning about misfits: "a number", "numbers".
    std::string_view a_value{};
    std::string_view values{};
    // Every way in which a value can begin. A type that lists some can be inferred.
    std::span<const Opening> openings{};
    bool opens_with_name = false;       // or with that of a month or a weekday
    bool opens_with_qualifier = false;  // or with "<", "about" and the like
    bool fits_bare_numbers = false;     // a cell such as 12 or 1.5 may be evidence for it
    bool raw = false;                   // it reads cells untrimmed and undecoded
    bool may_ignore_case = false;       // it heeds ResolvedType::ignores_case
    Clue clues = 0;                     // how many it keeps in a column's stats
  };

  explicit Type(const Facts& facts) : facts_(facts) {}
  virtual ~Type() = default;

  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] bool inferable() const {
    return !facts_.openings.empty() || facts_.opens_with_name;
  }

  // Checks what the user wrote in brackets, and fills in what follows from it. Throws Error.
  virtual void prepare(TypeSpec& spec) const;

  // The arguments must outlive the parser.
  [[nodiscard]] virtual std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                                       const ResolvedType& resolved) const = 0;

  // For inference: whether the cell is evidence for this type. May add to the cell's stats.
  virtual bool examine(Cell& cell, Bytes& scratch) const;

  // The rest is for types whose reading depends on the whole column.

  // How many cells fit, given that examine() said so of `counted`.
  [[nodiscard]] virtual std::uint64_t fitting(std::uint64_t counted, const CellRules& rules,
                                              const TypeStats& stats) const;
  // The same if only some cells were examined: no others can make more of those fit. By default,
  // `counted`.
  [[nodiscard]] virtual std::uint64_t most_fitting(std::uint64_t counted, const CellRules& rules,
                                                   const TypeStats& stats) const;
  virtual void resolve(const TypeSpec& spec, const CellRules& rules, const TypeStats& stats,
                       ResolvedType& resolved) const;
  // Whether diagnose() needs more than the parser counted.
  [[nodiscard]] virtual bool needs_profile(const ColumnKey& key, const CellRules& rules,
                                           const ResolvedType& resolved,
                                           const TypeStats& encoded) const;
  // Returns warnings, or throws if the column is undecidable.
  [[nodiscard]] virtual std::vector<std::string> diagnose(const Column& column,
                                                          const Locate& locate) const;
  // A sentence with an option under which the misfits, of which these are some, would be values
  // too. Empty if the type knows of none.
  [[nodiscard]] virtual std::string cure(const Column& column,
                                         std::span<const std::string> misfits) const;
  // What was resolved, for display.
  [[nodiscard]] virtual std::string detail(const Column& column) const;

 protected:
  // Whether the argument is one of the choices, in any case. It becomes that choice.
  static bool choose_argument(TypeSpec& spec, std::initializer_list<std::string_view> choices);

 private:
  Facts facts_;
};

// A type that is just one function, with the contract of Parser::write().
class PlainType : public Type {
 public:
  using Write = bool (*)(Cell& cell, Bytes& out);

  PlainType(const Facts& facts, Write write) : Type(facts), write_(write) {}

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                               const ResolvedType& resolved) const override;
  bool examine(Cell& cell, Bytes& scratch) const override;

 private:
  Write write_;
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

}  // namespace rowsort::keys

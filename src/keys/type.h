// What a key type provides. Each is a file in types/ and an entry in the table in types.cc.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/buffer.h"
#include "keys/inference.h"
#include "keys/key.h"
#include "keys/opening.h"
#include "keys/reading.h"
#include "keys/tally.h"

namespace rowsort::keys {

class Batch;

// A cell that is not missing, and where to record what it shows.
struct Cell {
  std::string_view text;  // padded; decoded unless the type is raw
  std::uint64_t place;
  const CellRules& rules;
  Tally& tally;
  // A type clears this for a value that is no evidence for it, as 1.9 is none for `version`.
  bool telling = true;

  void note(Clue clue, std::string_view label = {}) { tally.note(clue, place, text, label); }
};

// Turns one key's cells into ascending bytes, on one thread.
class Parser {
 public:
  virtual ~Parser() = default;

  // Appends a value's bytes. For a misfit it returns false, and what it appended is dropped.
  virtual bool write(Cell& cell, io::Bytes& out) = 0;

  // By default, write() for each cell. A type with a fast path overrides this, and must give the
  // same bytes and the same tally.
  virtual void encode(Batch& batch);
};

// A whole column, read and tallied.
struct Column {
  const ColumnKey& key;
  const CellRules& rules;
  const Reading& reading;
  const Tally& encoded;
  const Tally* surveyed;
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
    bool fits_bare_numbers = false;  // a cell such as 12 or 1.5 may be evidence for it
    bool raw = false;                // it reads cells untrimmed and undecoded
  };

  explicit Type(const Facts& facts) : facts_(facts) {}
  virtual ~Type() = default;

  [[nodiscard]] const Facts& facts() const { return facts_; }
  [[nodiscard]] bool inferable() const { return !facts_.openings.empty(); }

  // Checks what the user wrote in brackets, and fills in what follows from it. Throws Error.
  virtual void prepare(TypeSpec& spec) const;

  // The arguments must outlive the parser.
  [[nodiscard]] virtual std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                                       const Reading& reading) const = 0;

  // For inference: whether the cell is evidence for this type. May add to the cell's tally.
  virtual bool examine(Cell& cell, io::Bytes& scratch) const;

  // The rest is for types in which the column settles something.

  // How many cells fit, given that examine() said so of `counted`.
  [[nodiscard]] virtual std::uint64_t fitting(std::uint64_t counted, const CellRules& rules,
                                              const Tally& tally) const;
  virtual void settle(const TypeSpec& spec, const CellRules& rules, const Tally& tally,
                      Reading& reading) const;
  // Whether judge() needs more than the parser tallied.
  [[nodiscard]] virtual bool needs_survey(const TypeSpec& spec, const Tally& encoded) const;
  // Returns warnings, or throws if the column is undecidable.
  [[nodiscard]] virtual std::vector<std::string> judge(const Column& column,
                                                       const Locate& locate) const;
  // What was settled, for display.
  [[nodiscard]] virtual std::string detail(const Column& column) const;

 private:
  Facts facts_;
};

// A type that is just one function, with the contract of Parser::write().
class PlainType : public Type {
 public:
  using Write = bool (*)(Cell& cell, io::Bytes& out);

  PlainType(const Facts& facts, Write write) : Type(facts), write_(write) {}

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                               const Reading& reading) const override;
  bool examine(Cell& cell, io::Bytes& scratch) const override;

 private:
  Write write_;
};

// A type with no argument and nothing to settle, whose parser has state or a fast path.
template <class ItsParser>
class ParsedType : public Type {
 public:
  using Type::Type;

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& /*spec*/,
                                               const Reading& /*reading*/) const override {
    return std::make_unique<ItsParser>();
  }
  bool examine(Cell& cell, io::Bytes& scratch) const override {
    return ItsParser().write(cell, scratch);
  }
};

}  // namespace rowsort::keys

// What some rows showed about one key. Stats add up, so the rows may be cut anywhere.
// To serialize them, include cereal's array, string and vector support.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "keys/infer/text_shape.h"

namespace rowsort::keys {

// A kind of cell that decides how a column is read, or that a message may quote. Each type numbers
// its own clues from zero, and reaches them through TypeStats.
using Clue = unsigned;

// The clues that belong to no type. The types' follow, in the order of their table.
struct CommonClue {
  enum : Clue {
    kMisfit,
    kAnyCell,        // a sample, in a profile
    kSuspect,        // what the net catches
    kSuspectWidths,  // a second sample of those, with one of each size of number
    kLabelled,       // the suspects such as N1,200, beside which N950 is an amount too
    kCount
  };
};

inline constexpr std::size_t kMaxClues = 80;
inline constexpr std::size_t kMaxInferredTypes = 10;

struct Example {
  Clue clue = 0;
  std::uint64_t offset = 0;
  std::string cell{};  // decoded, and cut if it is long
  std::string label{};

  ROWSORT_FIELDS(clue, offset, cell, label)
};

// The first cell of some rank, and how many have that rank.
struct Sampled {
  Clue clue = 0;
  std::uint64_t rank = 0;
  std::uint64_t cells = 0;
  std::uint64_t offset = 0;
  std::string cell{};  // as in an Example

  ROWSORT_FIELDS(clue, rank, cells, offset, cell)
};

inline constexpr std::size_t kMaxSampled = 32;

// A rank that makes a sample a fair one of the distinct cells, and the same on any machine.
std::uint64_t random_rank(std::string_view cell);

// A clean column's stats allocate next to nothing.
struct ColumnStats {
  // Under the encoder's type. A profile leaves these alone.
  std::uint64_t values = 0;
  std::uint64_t misfits = 0;
  std::uint64_t missing = 0;

  // For inference. The encoder's own type is counted on every cell, and the others on the examined
  // cells alone. Each unexamined cell might fit any of them.
  std::uint64_t examined = 0;  // none of them missing
  std::uint64_t unexamined = 0;
  std::array<std::uint64_t, kMaxInferredTypes> fits{};  // in the order of the table of types
  // Of every cell, unless they were encoded as a type that can be inferred.
  TextShape shape{};

  // Each clue may have a count, examples, a sample and a set of integers.
  struct Block {
    std::uint64_t id = 0;  // the clue, and the bits that its members share
    std::array<std::uint64_t, 16> words{};

    template <class Archive>
    void serialize(Archive& archive) {
      archive(id, words);
    }
  };
  std::array<std::uint64_t, kMaxClues> counts{};
  std::vector<Example> examples{};
  std::vector<Sampled> samples{};  // by clue, and then by rank
  std::vector<Block> blocks{};     // ascending

  void add(const ColumnStats& later);

  // Of each clue, keeps the example with the lowest offset, and the lowest with another label.
  void note(Clue clue, std::uint64_t offset, std::string_view cell, std::string_view label = {});
  // Those two, or null.
  [[nodiscard]] const Example* first(Clue clue) const;
  [[nodiscard]] const Example* first_unlike(Clue clue) const;

  // Of each clue, keeps the kMaxSampled lowest ranks, which no cut of the rows can change.
  void sample(Clue clue, std::uint64_t rank, std::uint64_t offset, std::string_view cell,
              std::uint64_t cells = 1);
  [[nodiscard]] std::span<const Sampled> sampled(Clue clue) const;

  // A set takes a bit for each integer near its members. They come back ascending.
  void insert(Clue clue, std::uint32_t member);
  [[nodiscard]] std::vector<std::uint32_t> members(Clue clue) const;

  ROWSORT_FIELDS(values, misfits, missing, examined, unexamined, fits, shape, counts, examples,
                 samples, blocks)
};

// One type's part of a column's stats, which must outlive it.
class TypeStats {
 public:
  TypeStats(const ColumnStats& all, Clue base) : all_(all), base_(base) {}

  [[nodiscard]] const ColumnStats& all() const { return all_; }
  [[nodiscard]] Clue base() const { return base_; }
  [[nodiscard]] std::uint64_t count(Clue clue) const { return all_.counts[base_ + clue]; }
  [[nodiscard]] const Example* first(Clue clue) const { return all_.first(base_ + clue); }
  [[nodiscard]] const Example* first_unlike(Clue clue) const {
    return all_.first_unlike(base_ + clue);
  }
  [[nodiscard]] std::span<const Sampled> sampled(Clue clue) const {
    return all_.sampled(base_ + clue);
  }
  [[nodiscard]] std::vector<std::uint32_t> members(Clue clue) const {
    return all_.members(base_ + clue);
  }

 private:
  const ColumnStats& all_;
  Clue base_;
};

// The same, to add to.
class TypeRecorder : public TypeStats {
 public:
  TypeRecorder(ColumnStats& all, Clue base) : TypeStats(all, base), target_(all) {}

  void add(Clue clue, std::uint64_t cells = 1) { target_.counts[base() + clue] += cells; }
  void insert(Clue clue, std::uint32_t member) { target_.insert(base() + clue, member); }
  void note(Clue clue, std::uint64_t offset, std::string_view cell, std::string_view label) {
    target_.note(base() + clue, offset, cell, label);
  }
  void sample(Clue clue, std::uint64_t rank, std::uint64_t offset, std::string_view cell) {
    target_.sample(base() + clue, rank, offset, cell);
  }

 private:
  ColumnStats& target_;
};

}  // namespace rowsort::keys

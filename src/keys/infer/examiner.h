// Tries the types that can be inferred on a key's cells, and counts which fit.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "keys/encode/cell_reader.h"
#include "keys/encode/encoder.h"
#include "keys/infer/column_stats.h"
#include "values/calendar_names.h"

namespace rowsort::keys {

// The cheap test that spares most text cells the parsers.
// Rules out types from a cell's first four bytes, with a table look-up for each. Every pattern of
// every type has one bit. It may pass a cell that fits nothing, but never stops one that fits.
class PrefixFilter {
 public:
  using Bits = std::uint64_t;

  // The filter for undecoded cells of UTF-8, or of a single-byte encoding.
  static const PrefixFilter& shared(bool utf8);

  // The prefixes that a padded cell may have. With none, it fits no type that can be inferred, and
  // is not one of the words for a missing value.
  [[nodiscard]] Bits prefixes_of(std::string_view cell) const {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(cell.data());
    return (allowed_[0][bytes[0]] & allowed_[1][bytes[1]] & allowed_[2][bytes[2]] &
            allowed_[3][bytes[3]]) |
           (names_.passes(cell, utf8_) ? kName : 0);
  }

  // `type` is an index into inferable_types().
  [[nodiscard]] Bits prefixes_of_type(std::size_t type) const { return of_type_[type]; }
  // Those of the types that a cell such as 12 or 1.5 may be evidence for.
  [[nodiscard]] Bits prefixes_of_bare_numbers() const { return of_bare_numbers_; }
  [[nodiscard]] const values::NameFilter& names() const { return names_; }

 private:
  static constexpr Bits kName = 1;
  using ByteTable = std::array<Bits, 256>;

  explicit PrefixFilter(bool utf8);
  Bits add(std::span<const PrefixPattern> prefixes);

  std::array<ByteTable, std::tuple_size_v<PrefixPattern>> allowed_{};
  std::array<Bits, kInferableTypes> of_type_{};
  Bits of_bare_numbers_ = 0;
  Bits next_bit_ = kName << 1;
  values::NameFilter names_;
  bool utf8_;
};

// A profile tries every cell. While encoding, it is enough to try so many that no other type could
// win even if it fitted all the rest, and on a clean column that is very few.
class Examiner {
 public:
  // `reader` must outlive it.
  explicit Examiner(CellReader& reader)
      : reader_(reader), filter_(PrefixFilter::shared(reader.keeps_utf8())) {}

  void profile(const Cells& batch, ColumnStats& stats);
  // Like a profile, but it keeps nothing for messages, and parses no batch that is plainly text.
  void skim(const Cells& batch, ColumnStats& stats);

  // Adds every cell to the shape, unless that decides nothing.
  void take_shape(const Cells& batch, ColumnStats& stats);

  // After a batch was encoded as text, with `values` cells that are not missing.
  void verify_text(const Cells& batch, std::uint64_t values, ColumnStats& stats);

  // After a batch was encoded as `type`, with a count of the values that are `evidence` for it.
  void verify_type(const Type& type, const Cells& batch, const KeyBytes& keys,
                   std::span<const std::uint32_t> non_evidence, std::uint64_t evidence,
                   ColumnStats& stats);

 private:
  bool is_missing_text(std::string_view cell);  // undecoded

  enum class Finding { kMissing, kFitsNone, kFitsSome };

  // Tries every type but `except` on one cell, and counts it if it is value-like and there is no
  // exception.
  Finding examine(const Cells& batch, std::size_t index, const Type* except, ColumnStats& stats,
                  bool in_profile = false);
  // The same, but it remembers the words that fit nothing, as a column of categories repeats them.
  Finding examine_text(const Cells& batch, std::size_t index, ColumnStats& stats);
  bool plainly_fits_none(std::string_view cell);
  // Counts the numbered names among `doubtful_`, and takes them out. Once there are `goal` of them,
  // it passes over the others that start with a digit too.
  void count_numbered_names(const Cells& batch, std::uint64_t goal, ColumnStats& stats);

  CellReader& reader_;
  const PrefixFilter& filter_;
  Bytes scratch_;
  Buffer<std::uint32_t> doubtful_;        // the cells of a batch of text that are yet to be judged
  Buffer<std::uint64_t> ranks_;           // of its undecoded cells; empty until one is needed
  std::vector<std::string> plain_words_;  // by hash; empty until it is needed
};

}  // namespace rowsort::keys

// Tries the types that can be inferred on a key's cells, and counts which fit.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "keys/encode/cell_reader.h"
#include "keys/encode/encoder.h"
#include "keys/infer/opening_filter.h"
#include "keys/type.h"

namespace rowsort::keys {

// A profile tries every cell. While encoding, it is enough to try so many that no other type could
// win even if it fitted all the rest, and on a clean column that is very few.
class Examiner {
 public:
  // `reader` must outlive it.
  explicit Examiner(CellReader& reader)
      : reader_(reader), filter_(OpeningFilter::shared(reader.keeps_utf8())) {}

  void profile(const Cells& batch, ColumnStats& stats);
  // Like a profile, but it keeps nothing for messages, and parses no batch that is plainly text.
  void skim(const Cells& batch, ColumnStats& stats);

  // Adds every cell to the shape, unless that decides nothing.
  void take_shape(const Cells& batch, ColumnStats& stats);

  // After a batch was encoded as text, with `values` cells that are not missing.
  void defend_text(const Cells& batch, std::uint64_t values, ColumnStats& stats);

  // After a batch was encoded as `type`, with `telling` values that are evidence for it.
  void defend_type(const Type& type, const Cells& batch, const KeyBytes& keys,
                   std::span<const std::uint32_t> odd_cells, std::uint64_t telling,
                   ColumnStats& stats);

 private:
  bool is_missing_text(std::string_view cell);  // undecoded

  enum class Finding { kMissing, kFitsNone, kFitsSome };

  // Tries every type but `except` on one cell, and the net if there is no exception.
  Finding examine(const Cells& batch, std::size_t index, const Type* except, ColumnStats& stats,
                  bool in_profile = false);
  // The same, but it remembers the words that fit nothing, as a column of categories repeats them.
  Finding examine_text(const Cells& batch, std::size_t index, ColumnStats& stats);
  bool plainly_fits_none(std::string_view cell);

  CellReader& reader_;
  const OpeningFilter& filter_;
  Bytes scratch_;
  std::vector<std::string> plain_words_;  // by hash; empty until it is needed
};

}  // namespace rowsort::keys

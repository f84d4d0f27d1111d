#pragma once

#include <cstdint>
#include <span>

#include "keys/cell_reader.h"
#include "keys/encoder.h"
#include "keys/opening_filter.h"
#include "keys/type.h"

namespace rowsort::keys {

// Tries the types that can be inferred on a key's cells, and tallies which fit.
//
// A survey tries every cell. While encoding, it is enough to try so many that no other type could
// win even if it fitted all the rest, and on a clean column that is very few.
class Examiner {
 public:
  // `reader` must outlive it.
  explicit Examiner(CellReader& reader)
      : reader_(reader), filter_(OpeningFilter::shared(reader.keeps_utf8())) {}

  void survey(const Cells& batch, Tally& tally);

  // After a batch was encoded as text, with `values` cells that are not missing.
  void defend_text(const Cells& batch, std::uint64_t values, Tally& tally);

  // After a batch was encoded as `type`, with `telling` values that are evidence for it.
  void defend_type(const Type& type, const Cells& batch, const KeyBytes& keys,
                   std::span<const std::uint32_t> odd_cells, std::uint64_t telling, Tally& tally);

 private:
  enum class Finding { kMissing, kFitsNone, kFitsSome };

  // Tries every type but `except` on one cell.
  Finding examine(const Cells& batch, std::size_t index, const Type* except, Tally& tally);
  bool plainly_fits_none(std::string_view cell);

  CellReader& reader_;
  const OpeningFilter& filter_;
  io::Bytes scratch_;
};

}  // namespace rowsort::keys

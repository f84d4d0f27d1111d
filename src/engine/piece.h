// Sorted rows on their way out, and the selection among them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "engine/key_sorter.h"
#include "engine/records.h"
#include "engine/selection.h"
#include "io/buffer.h"
#include "io/output.h"

namespace rowsort::engine {

// Consecutive rows of the output. Pieces are made in parallel, so under a limit a piece's first
// group may turn out to continue the last group of the piece before.
struct Piece {
  io::Bytes bytes;
  std::uint64_t rows = 0;
  std::size_t bucket = 0;
  std::uint64_t stored_bytes = 0;  // of the records that it was made from

  // Only under a limit.
  io::Buffer<std::uint32_t> first_group_ends;  // of each row
  std::string first_group;
  std::string last_group;
  std::uint64_t last_group_rows = 0;
};

// Fills `piece` with the selected rows of `records`, whose stored size is piece.stored_bytes.
void fill_piece(std::span<const Record> records, const KeySorter& order, const Selection& selection,
                Piece& piece);

// Writes pieces, in order, and completes their selection.
class PieceWriter {
 public:
  PieceWriter(const Selection& selection, io::Output& output)
      : selection_(selection), output_(output) {}

  void write(const Piece& piece);

  [[nodiscard]] std::uint64_t rows() const { return rows_; }
  // No later row would be written.
  [[nodiscard]] bool is_full() const {
    return !selection_.per_group && rows_ >= selection_.limit.value_or(UINT64_MAX);
  }

 private:
  Selection selection_;
  io::Output& output_;
  std::uint64_t rows_ = 0;
  std::string group_;
  std::uint64_t group_rows_ = 0;
};

}  // namespace rowsort::engine

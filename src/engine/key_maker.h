#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/findings.h"
#include "engine/plan.h"
#include "keys/encoder.h"
#include "table/cells.h"

namespace rowsort::engine {

// A batch of rows, and where it lies.
struct PlacedBatch {
  const table::Window& window;
  const table::RowBatch& rows;
  const std::uint32_t* row_begins;
  std::uint64_t text_place;
};

// Turns batches of rows into keys, a column at a time. Each thread needs its own.
class KeyMaker {
 public:
  explicit KeyMaker(const Plan& plan);

  // Appends each row's key to `keys`, and its end to `key_ends`.
  void make(const PlacedBatch& batch, Findings& findings, io::Bytes& keys,
            io::Buffer<std::uint32_t>& key_ends);

  // Adds to the tallies of those keys all that any reading of them needs.
  void survey(const PlacedBatch& batch, std::span<const std::size_t> which, Findings& findings);

  // One key of one row, for messages.
  struct Part {
    std::size_t key;
    std::string cell;  // decoded
    std::string bytes;
  };
  // The parts of the first row's key, in the order that they are compared.
  std::vector<Part> explain(const PlacedBatch& batch);

  // Frees what long rows made it allocate.
  void shrink();

 private:
  void encode(const PlacedBatch& batch, Findings& findings);
  void join(std::size_t rows, io::Bytes& keys, io::Buffer<std::uint32_t>& key_ends);

  const Plan& plan_;
  table::CellCutter cutter_;
  std::vector<keys::Encoder> encoders_;
  // Under --unique, keys whose spellings count have a second part, after all the first ones.
  std::vector<std::size_t> spelled_;
  std::vector<keys::KeyBytes> parts_;
};

}  // namespace rowsort::engine

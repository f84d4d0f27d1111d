// Rows that are read again to be written must be those that were sorted. A file may grow meanwhile,
// and its time then no longer shows whether its old bytes have changed too.
#pragma once

#include <cstdint>

#include "base/buffer.h"
#include "base/monitor.h"
#include "pipeline/source.h"

namespace rowsort::pipeline {

class RowChecksums {
 public:
  // Consumers that note a checksum of each batch, whose payloads are its rows as they stand in
  // their source, and pass it on to `next`.
  [[nodiscard]] sorting::Consumers noting(const sorting::Consumers& next);
  // Reads once more the noted rows of any source that has grown. Throws if they differ.
  void verify(const RowSet& rows, Monitor& monitor) const;

 private:
  class Noter;
  struct Note {
    std::uint64_t offset;
    std::uint32_t size;
    std::uint32_t checksum;
  };

  Buffer<Note> notes_;
};

}  // namespace rowsort::pipeline

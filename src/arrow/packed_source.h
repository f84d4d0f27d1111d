// Packed rows as a source. Their payloads are themselves, and their keys come of their first cells.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "arrow/frame_plan.h"
#include "arrow/packed_rows.h"
#include "arrow/packing/rows.h"
#include "pipeline/source.h"

namespace rowsort::arrow {

// What the sources of one stream share.
struct PackedTable {
  const FramePlan& plan;
  PackedRows& rows;
  Dictionaries& dictionaries;
  std::span<const PackedColumn> key_cells;  // those that hold a key, which lead each row
  bool is_scanned_once = false;  // so the sorter can have the memory or the disk that rows leave
};

// The keys' columns, for a few packed rows at a time.
class UnpackedKeys {
 public:
  explicit UnpackedKeys(const PackedTable& table);

  // Takes the first of the padded rows that start at those places, at least one. Returns how many.
  std::size_t unpack(const char* rows, std::span<const std::uint32_t> begins);
  [[nodiscard]] std::span<const KeyColumn> columns() const { return columns_; }

 private:
  BatchBuilder builder_;
  std::vector<KeyColumn> columns_;
  Buffer<const char*> cursors_;
};

// The rows of one input, or a sample of them.
class PackedSource final : public pipeline::RowSource {
 public:
  // `table` must outlive it.
  PackedSource(const PackedTable& table, std::string name, PackedRows::Place first,
               std::uint64_t end_offset);

  [[nodiscard]] pipeline::RowTraits traits() const override;
  pipeline::RowReader& reader(pipeline::ReaderCache& cache) const override;
  [[nodiscard]] std::unique_ptr<RowSource> sample(std::span<const std::uint64_t> starts,
                                                  std::uint64_t length) const override;
  void scanned_to(std::uint64_t position) const override;
  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::uint64_t line_at(std::uint64_t position) const override;

 private:
  class Reader;

  // As many as there are of `size` bytes from `position`, in place of what `into` holds.
  void read_at(std::uint64_t position, std::uint64_t size, Bytes& into) const;
  [[nodiscard]] std::uint64_t next_row_start(std::uint64_t position) const;

  const PackedTable& table_;
  std::string name_;
  std::uint64_t first_row_;
  std::shared_ptr<const Bytes> sampled_;  // a sample's rows
};

}  // namespace rowsort::arrow

// Encodes keys from Arrow columns. What a row's payload is, is left to each kind of source.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arrow/frame_plan.h"
#include "keys/let/evaluator.h"
#include "pipeline/source.h"

namespace rowsort::arrow {

class ColumnReader : public pipeline::RowReader, keys::Extractor {
 public:
  std::vector<keys::RowEncoder::Part> explain_first_row() override;

 protected:
  // Consecutive rows of the keys' columns, and where they lie in their source, as in keys::Cells.
  struct Run {
    std::span<const KeyColumn> columns;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    const pipeline::RowSource* source = nullptr;
    std::uint64_t base = 0;
    const std::uint32_t* row_begins = nullptr;
  };

  ColumnReader(const pipeline::ReadPlan& plan, Order order);

  // Drops the keys and the stats.
  void clear();
  // Whether the keys, and this much more for each row, fill their memory.
  [[nodiscard]] bool is_full(std::size_t bytes_per_row) const;
  // Adds the keys of the run's first rows, at least one. Returns how many.
  std::size_t read_keys(const Run& run);
  // The rows since clear(), with those payloads.
  void give_rows(const char* payloads, const std::uint32_t* bounds, std::uint64_t first_offset);

 private:
  // One key's part of the batch.
  struct Part {
    const ArrowArray* values = nullptr;
    Buffer<Slot> slots;
    Buffer<std::string_view> cells;
    Bytes copies;  // of the cells that lie nowhere else with their padding
  };

  std::size_t open_batch();
  std::uint64_t open_part(std::size_t key, std::size_t count);
  keys::Extractor& start_batch(std::span<keys::ColumnStats> stats);
  std::uint64_t find_strings(std::size_t key);
  void copy_cells(std::size_t key);
  void drop_named_missing(std::size_t key);
  keys::Cells extract(std::size_t key) override;
  bool encode_typed(std::size_t key, keys::KeyBytes& out) override;

  Order order_;
  std::unique_ptr<keys::Evaluator> evaluator_;  // if any key is computed
  keys::RowEncoder encoder_;
  std::vector<std::string> named_missing_;
  Run run_;
  std::vector<Part> parts_;
  Buffer<std::uint32_t> copied_;

  Bytes keys_;
  Buffer<std::uint32_t> key_bounds_;
};

// What tells apart rows that are their keys and no more: appends that of one row of `columns`.
void spell_row(std::span<const KeyColumn> columns, std::uint64_t row, bool ignores_case,
               std::string& content);

}  // namespace rowsort::arrow

// Reads text as keyed rows: the format splits it and cuts out the cells, which the keys encode.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "keys/let/evaluator.h"
#include "table/subtree_sorter.h"
#include "table/text_source.h"

namespace rowsort::table {

// If rows nest, it gives each subtree as one row. It gives the rows of an unlike input rewritten.
class TextReader final : public pipeline::RowReader, keys::Extractor {
 public:
  explicit TextReader(const pipeline::ReadPlan& plan);

  // Before open(). The source's input and format must last while it is read.
  void turn_to(const TextSource& source);

  void open(std::uint64_t begin, std::uint64_t stop) override;
  void open_guessing(std::uint64_t begin, std::uint64_t stop) override;
  void read(const MakeRoom& make_room) override;
  void shrink() override;
  std::vector<keys::RowEncoder::Part> explain_first_row() override;

 private:
  keys::Cells extract(std::size_t key) override;

  [[nodiscard]] std::uint64_t usual_window() const;
  [[nodiscard]] std::uint64_t window_offset() const { return first_offset_ + window_.offset(0); }
  void load(std::uint64_t size);
  bool read_window();
  void take_batch();
  void take_bounds();
  void encode_keys(keys::Extractor& cells);
  void rewrite_batch();
  void give_rewritten();
  void drop_rows_outside_window();
  keys::Extractor& start_batch(std::span<keys::ColumnStats> stats);

  // Of the source.
  const io::Input* input_ = nullptr;
  const format::Format* format_ = nullptr;
  const values::LocalZone* zone_ = nullptr;
  std::uint64_t end_ = 0;
  std::uint64_t first_offset_ = 0;
  std::unique_ptr<format::CellCutter> cutter_;
  std::unique_ptr<format::RowRewriter> rewriter_;

  format::Window window_;
  std::uint32_t index_ = 0;  // of the next row in the window
  bool is_loaded_ = false;

  format::RowBatch batch_;
  const std::uint32_t* batch_begins_ = nullptr;  // of its rows that are no remarks
  std::size_t batch_rows_ = 0;
  Buffer<std::uint32_t> batch_remarks_;
  Buffer<std::string_view> cells_;   // of a batch with remarks
  std::vector<std::size_t> wanted_;  // for each key that is a column, its index in the cutter
  std::unique_ptr<keys::Evaluator> evaluator_;  // if any key is computed
  keys::RowEncoder encoder_;
  std::size_t prefix_bytes_ = 0;  // while that may leave out the rest of long cells
  bool has_long_cells_ = false;
  SubtreeSorter subtree_sorter_;

  Buffer<std::uint32_t> row_bounds_;
  Buffer<std::uint32_t> row_begins_;  // once remarks lie between the rows
  Buffer<std::uint32_t> depths_;
  Bytes keys_;
  Buffer<std::uint32_t> key_bounds_;
  Bytes rewritten_;
  Buffer<std::uint32_t> rewritten_bounds_;

  Buffer<std::uint8_t> is_in_window_;  // for each row
  Buffer<std::uint32_t> kept_begins_;
  Buffer<std::uint32_t> kept_ends_;
};

}  // namespace rowsort::table

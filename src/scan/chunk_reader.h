// Reads a range as keyed rows, as many at a time as its memory holds.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "keys/let/evaluator.h"
#include "scan/plan.h"
#include "scan/scan_stats.h"
#include "scan/subtree_sorter.h"

namespace rowsort::scan {

// Each thread needs its own. If rows nest, it gives each subtree as one row.
class ChunkReader : keys::Extractor {
 public:
  using MakeRoom = std::function<void(std::uint64_t bytes)>;

  // The arguments must outlive it.
  ChunkReader(const Plan& plan, const Tuning& tuning, const ScanMode& mode);

  // The range starts with a row.
  void open(const InputRange& range);
  // The range starts anywhere after its input's first row. Its first row is a guess.
  void open_guessing(const InputRange& range);

  // For row(): so many rows come before the next, and each row that is read stands for `step`.
  void number_rows(std::uint64_t before, std::uint64_t step = 1) {
    places_.rows_before = before;
    places_.row_step = step;
  }
  [[nodiscard]] std::uint64_t rows_before() const { return places_.rows_before; }

  // Where the next row starts in its input.
  [[nodiscard]] std::uint64_t position() const { return rest_.data.begin; }
  [[nodiscard]] bool done() const { return position() >= rest_.stop; }

  // Replaces rows() and stats() with the next rows. With no `make_room`, it reads none if the
  // first is too long for the usual buffers; with one, it calls it before they grow.
  void read(const MakeRoom& make_room);
  [[nodiscard]] const sorting::KeyedBatch& rows() const { return rows_; }
  [[nodiscard]] const ScanStats& stats() const { return stats_; }
  // The lines among those rows that are none. There may be no rows, and yet some of these.
  [[nodiscard]] std::string_view remarks() const { return remarks_.view(); }
  // After read(): the parts of the first row's key.
  std::vector<keys::RowEncoder::Part> explain_first_row();

  // Whether the last rows made the buffers grow. shrink() then frees them, and those rows.
  [[nodiscard]] bool has_grown() const { return has_grown_; }
  void shrink();

 private:
  keys::Cells extract(std::size_t key) override;

  [[nodiscard]] std::uint64_t usual_window() const;
  [[nodiscard]] std::uint64_t window_offset() const {
    return rest_.first_offset + window_.offset(0);
  }
  void load(std::uint64_t size);
  bool read_window();
  void take_batch();
  void take_bounds();
  keys::Extractor& start_batch(std::span<keys::ColumnStats> stats);

  const Plan& plan_;
  const format::Format* format_;  // of the input that is open
  const Tuning& tuning_;
  const ScanMode& mode_;
  InputRange rest_;
  format::Window window_;
  std::uint32_t index_ = 0;  // of the next row in the window
  bool is_loaded_ = false;
  bool has_grown_ = false;

  format::RowBatch batch_;
  const std::uint32_t* batch_begins_ = nullptr;  // of its rows that are no remarks
  std::size_t batch_rows_ = 0;
  Buffer<std::uint32_t> batch_remarks_;
  Buffer<std::string_view> cells_;  // of a batch with remarks
  keys::RowPlaces places_;
  std::vector<std::size_t> wanted_;  // for each key that is a column, its index in the cutter
  std::unique_ptr<format::CellCutter> cutter_;
  std::unique_ptr<keys::Evaluator> evaluator_;  // if any key is computed
  keys::RowEncoder encoder_;
  SubtreeSorter subtree_sorter_;
  Buffer<std::uint32_t> row_bounds_;
  Buffer<std::uint32_t> row_begins_;  // once remarks lie between the rows
  Bytes remarks_;
  Buffer<std::uint32_t> depths_;
  Bytes keys_;
  Buffer<std::uint32_t> key_bounds_;
  sorting::KeyedBatch rows_;
  ScanStats stats_;
};

// The parts of the key of the first of `rows`.
std::vector<keys::RowEncoder::Part> explain_row(const Plan& plan, const format::Extent& rows,
                                                const Tuning& tuning,
                                                std::uint64_t rows_before = 0);

}  // namespace rowsort::scan

#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "engine/findings.h"
#include "engine/indent_tree.h"
#include "engine/key_maker.h"
#include "engine/layout.h"
#include "engine/plan.h"
#include "engine/records.h"
#include "engine/tuning.h"

namespace rowsort::engine {

// What is wanted from the rows besides their bounds.
struct Errand {
  bool keys = false;
  std::vector<std::size_t> surveyed{};  // instead, the keys to survey
};

// Reads a stretch as keyed rows, as many at a time as its memory holds. Each thread needs its own.
class ChunkReader {
 public:
  using MakeRoom = std::function<void(std::uint64_t bytes)>;

  ChunkReader(const Plan& plan, const Tuning& tuning, const Errand& errand);

  // The stretch starts with a row, and under an indented tree with a root.
  void open(const Stretch& stretch);
  // The stretch starts anywhere after its input's first row. Its first row is a guess.
  void open_guessing(const Stretch& stretch);

  // The offset of the next row.
  [[nodiscard]] std::uint64_t position() const { return rest_.data.begin; }
  [[nodiscard]] bool done() const { return position() >= rest_.stop; }

  // Replaces rows() and findings() with the next rows. With no `make_room`, it reads none if the
  // first is too long for the usual buffers; with one, it calls it before they grow.
  void read(const MakeRoom& make_room);

  [[nodiscard]] const KeyedRows& rows() const { return rows_; }
  [[nodiscard]] const Findings& findings() const { return findings_; }

  // Whether the last rows made the buffers grow. shrink() then frees them, and those rows.
  [[nodiscard]] bool has_grown() const { return has_grown_; }
  void shrink();

 private:
  [[nodiscard]] std::uint64_t usual_window() const;
  void load(std::uint64_t size);
  bool read_window();
  void take(const table::RowBatch& batch);
  [[noreturn]] void refuse();

  const Plan& plan_;
  const Tuning& tuning_;
  const Errand& errand_;
  Stretch rest_;
  table::Window window_;
  std::uint32_t index_ = 0;  // of the next row in the window
  bool is_loaded_ = false;
  bool has_grown_ = false;
  table::RowBatch batch_;
  KeyMaker key_maker_;
  ThreadSorter thread_sorter_;
  io::Buffer<std::uint32_t> row_bounds_;
  io::Bytes keys_;
  io::Buffer<std::uint32_t> key_bounds_;
  KeyedRows rows_;
  Findings findings_;
};

// The parts of the key of the row at `place`.
std::vector<KeyMaker::Part> explain_row(const Plan& plan, const Layout& layout, std::uint64_t place,
                                        std::uint64_t row_limit);

}  // namespace rowsort::engine

#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/buffer.h"
#include "table/dialect.h"
#include "table/json_lines.h"
#include "table/scanner.h"
#include "table/window.h"

namespace rowsort::table {

// A column whose cells are wanted.
struct Wanted {
  std::size_t column = 0;
  std::string path;  // instead, in JSON Lines
  bool untrimmed = false;
  // With blanks as the delimiter, extra words belong to the last column.
  bool takes_rest = false;
};

// Cuts the wanted cells out of batches of rows. Each thread needs its own.
class CellCutter {
 public:
  CellCutter(const Dialect& dialect, std::vector<Wanted> wanted);

  // `batch` lies in `window`, and both must last while its cells are used. Throws BadRow.
  void start(const Window& window, const RowBatch& batch);

  // The cells of wanted[index], one for each row: unquoted and padded, and empty if absent. They
  // last until the next call.
  std::span<const std::string_view> cut(std::size_t index);

  // Whether the batch has a row with that field. Always true outside JSON Lines.
  [[nodiscard]] bool has_field(std::size_t index) const;

  // Frees what long rows made it allocate.
  void shrink();

 private:
  // Empty, but padded as every cell is.
  [[nodiscard]] std::string_view absent() const { return {batch_->text, batch_->text}; }
  void cut_plain(const Wanted& wanted);
  void cut_general(const Wanted& wanted);
  std::string_view clean(std::string_view cell, const Wanted& wanted);

  Dialect dialect_;
  std::vector<Wanted> wanted_;
  const RowBatch* batch_ = nullptr;
  io::Buffer<std::string_view> cells_;
  io::Bytes scratch_;
  char* next_scratch_ = nullptr;
  std::unique_ptr<JsonFields> json_;
  io::Buffer<std::string_view> json_cells_;  // row by row
};

}  // namespace rowsort::table

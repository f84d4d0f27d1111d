// The rows that stay in place around the sorted ones.
#pragma once

#include <cstdint>
#include <string_view>

#include "engine/layout.h"
#include "io/output.h"
#include "table/window.h"

namespace rowsort::engine {

// Copies whole rows. A last row with no line end gains one.
void copy_rows(const table::Extent& rows, std::string_view line_end, io::Output& output);

// The first input's byte order mark, and its rows above the data.
void write_top(const Layout& layout, bool hides_first_line, io::Output& output);

// Every input's footer.
void write_footers(const Layout& layout, io::Output& output);

// Counts the rows that pass through it. Each write must be whole rows, and padded.
class RowCounter : public io::Output {
 public:
  RowCounter(const table::Dialect& dialect, io::Output& next) : dialect_(dialect), next_(next) {}

  void write(std::string_view bytes) override;
  void commit() override {}
  [[nodiscard]] std::uint64_t rows() const { return rows_; }

 private:
  table::Dialect dialect_;
  io::Output& next_;
  table::RowBatch batch_;
  std::uint64_t rows_ = 0;
};

}  // namespace rowsort::engine

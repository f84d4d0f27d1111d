// Rewrites the rows of an input in the columns, the dialect and the encoding of its table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/format.h"
#include "io/recoder.h"

namespace rowsort::format {

// The input's columns, as the table has them.
std::vector<std::uint32_t> in_table_order(const Rewriting& plan);

class TableRewriter final : public RowRewriter {
 public:
  // `head` has a Rewriting, and must outlive it.
  explicit TableRewriter(const Head& head);

  [[nodiscard]] std::size_t added_bytes() const override { return plan_.columns; }
  void rewrite(const Window& window, const RowBatch& batch, const std::uint8_t* is_wanted,
               Bytes& out, Buffer<std::uint32_t>& ends) override;

  // The plain twin of that, for one row of padded cells, as they stand in the text.
  [[nodiscard]] bool append_row(std::span<const std::string_view> cells, Bytes& out);
  // A cell keeps its bytes if they mean the same in the table.
  [[nodiscard]] bool append_cell(std::string_view cell, Bytes& out);
  // After either has returned false. `place` is "file:line".
  [[noreturn]] void refuse(const std::string& place) const;

 private:
  // Columns that are neighbours both here and in the table, after `lead` delimiters.
  struct Run {
    std::uint32_t first = 0;
    std::uint32_t last = 0;  // past it
    std::uint32_t lead = 0;
  };

  void plan_runs();
  void flag_bytes(const RowBatch& batch);
  [[nodiscard]] bool is_flagged(std::uint32_t begin, std::uint32_t end) const;
  [[nodiscard]] bool is_regular(const RowBatch& batch, std::size_t row) const;
  void copy_runs(const RowBatch& batch, std::size_t row, Bytes& out) const;
  [[nodiscard]] bool copy_cells(const RowBatch& batch, std::size_t row, Bytes& out);
  [[nodiscard]] bool append_ragged(const RowBatch& batch, std::size_t row, Bytes& out);
  [[nodiscard]] bool append_own(std::size_t column, std::string_view cell, Bytes& out);
  [[nodiscard]] bool keeps_quoted(std::string_view cell) const;
  [[nodiscard]] bool requote(std::string_view cell, Bytes& out);

  const Head& head_;
  const TableFacts& facts_;
  const Rewriting& plan_;
  const Dialect& from_;
  const Dialect& to_;
  std::optional<io::CellRecoder> recoder_;
  std::string specials_;  // a cell with none of these is written alike in both dialects

  std::vector<std::uint32_t> order_;
  // For a row of the usual width.
  std::vector<Run> runs_;
  std::vector<Run> single_runs_;
  std::uint32_t trail_ = 0;  // the delimiters after the last
  Bytes delimiters_;
  Bytes line_end_;

  // For each byte of the batch, whether its cell may have to change. Empty if none is.
  Buffer<std::uint8_t> flags_;
  std::uint32_t flags_begin_ = 0;
  Buffer<std::string_view> cells_;
  Bytes content_;
  std::string fault_;
};

}  // namespace rowsort::format

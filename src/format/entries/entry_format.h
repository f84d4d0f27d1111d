// What the formats share whose row is an entry: a line of a certain kind, with the other lines
// below it. In a batch, an entry's first cell is its first line.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "format/appender.h"
#include "format/format.h"

namespace rowsort::format {

// Tells the lines that start entries, for one thread. `line` is padded, and its line end follows
// it.
using EntryTest = std::function<bool(std::string_view line)>;

class EntryFormat : public Format {
 public:
  using Format::Format;

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override;
  std::uint32_t guess_row_start(std::string_view text, RowBatch& scratch) const override;
  [[nodiscard]] std::vector<std::uint64_t> possible_row_starts(
      const Extent& rows, std::uint64_t row_limit) const override;
  void split(const Window& window, const ScanRange& range, RowBatch& batch) const override;
  void refuse_row(const Window& window, std::uint32_t index,
                  std::uint64_t row_limit) const override;
  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override;

  // What is above an input's first entry repeats nothing, and describes nothing.
  [[nodiscard]] std::unique_ptr<TableOutput> open_output(const Anomalies& /*found*/,
                                                         io::Output& output) const override {
    return std::make_unique<TableOutput>(head(), output, /*keeps_later_tops=*/true);
  }
  [[nodiscard]] Extent header_in(const Extent& top) const override {
    return {top.input, top.begin, top.begin};
  }

  // Its head, with the top and the size of entries that `input` shows.
  [[nodiscard]] Head measured(const Extent& input, const Hints& hints) const;

 protected:
  [[nodiscard]] virtual EntryTest test() const = 0;
  // The end of the message about an input that has text, but no entry.
  [[nodiscard]] virtual std::string lack_of_entries() const = 0;
  // Of an entry.
  [[nodiscard]] LineAppender::EndOfLine end_of_first_line() const;

 private:
  // Its head, with the lines before the first entry of `input` on top.
  [[nodiscard]] Head with_top(const Extent& input, const Hints& hints) const;
};

// A head for entries in `input`, to be filled in. Throws for --tree indent.
Head start_entry_head(const Extent& input, const Hints& hints);

// A line of padded text, by its indexes.
struct LineSpan {
  std::uint32_t end = 0;   // of its text
  std::uint32_t next = 0;  // after its line end; 0 if the text ends first
};
LineSpan find_line(std::string_view text, std::uint32_t begin, RowEnds ends);

// Cuts cells out of entries, one entry at a time.
class EntryCutter : public CellCutter {
 public:
  using CellCutter::CellCutter;

  void shrink() override { scratch_.release(); }

 protected:
  // The most that a cell may take in scratch beyond the size of its entry.
  static constexpr std::size_t kMaxAddedBytes = 48;

  [[nodiscard]] std::string_view first_line(std::size_t row) const { return batch_->cell(row, 0); }

  // `cut_one(row, to)` returns a cell, which is padded unless it is empty. It may write the cell at
  // `to`, and then moves that on. An entry that lacks the column gives null data.
  template <class CutOne>
  std::span<const std::string_view> cut_each(std::size_t index, CutOne cut_one) {
    cells_.resize(batch_->size());
    char* to = scratch_.room(batch_->end() - batch_->begin(0) + kMaxAddedBytes * cells_.size());
    const bool untrimmed = wanted_[index].untrimmed;
    bool has_any = false;
    for (std::size_t row = 0; row < cells_.size(); ++row) {
      std::string_view cell = cut_one(row, to);
      has_any |= cell.data() != nullptr;
      if (cell.empty()) cell = {batch_->text, batch_->text};
      cells_[row] = untrimmed ? cell : trim(cell);
    }
    has_cut_any_ = has_any;
    return cells_;
  }
  // Whether an entry had the column that was cut last.
  [[nodiscard]] bool has_cut_any() const { return has_cut_any_; }

 private:
  bool has_cut_any_ = false;
  Buffer<std::string_view> cells_;
  Bytes scratch_;
};

}  // namespace rowsort::format

// Trees by indentation, over any format of lines: a row's depth is its count of leading blanks.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "format/format.h"

namespace rowsort::format {

template <class Flat>
class Indented : public Flat {
 public:
  using Flat::Flat;

  [[nodiscard]] bool nests() const override { return true; }

  void append_depths(const RowBatch& batch, Buffer<std::uint32_t>& depths) const override {
    for (std::size_t i = 0; i < batch.size(); ++i) depths.push_back(indent_of(batch.row(i)));
  }

  std::uint32_t end_of_subtrees(const Window& window, ScanRange range,
                                RowBatch& scratch) const override {
    const std::uint32_t stop = std::exchange(range.stop, UINT32_MAX);
    std::uint32_t last_root = range.begin;
    std::uint32_t root_indent = UINT32_MAX;
    for (; range.begin < range.text.size(); range.begin = scratch.end()) {
      Flat::split(window, range, scratch);
      if (scratch.size() == 0) return last_root;
      for (std::size_t row = 0; row < scratch.size(); ++row) {
        const std::uint32_t indent = indent_of(scratch.row(row));
        if (indent > root_indent) continue;
        root_indent = indent;
        last_root = scratch.begin(row);
        if (last_root >= stop) return last_root;
      }
    }
    return window.reaches_end() ? range.begin : last_root;
  }

  std::uint32_t guess_row_start(std::string_view text, RowBatch& scratch) const override {
    constexpr std::uint32_t kBatchRows = 32;
    for (auto at = Flat::guess_row_start(text, scratch); at < text.size(); at = scratch.end()) {
      scan(Flat::head().dialect, {text, at, UINT32_MAX, kBatchRows}, scratch);
      if (scratch.size() == 0) break;
      for (std::size_t row = 0; row < scratch.size(); ++row) {
        if (indent_of(scratch.row(row)) <= Flat::head().root_indent) return scratch.begin(row);
      }
    }
    return static_cast<std::uint32_t>(text.size());
  }

  void refuse_row(const Window& window, std::uint32_t index, std::uint64_t limit) const override {
    // The fault may be a later row's.
    ScanRange range{window.text(), index, UINT32_MAX, UINT32_MAX};
    RowBatch batch;
    for (Flat::split(window, range, batch); batch.size() > 0; Flat::split(window, range, batch)) {
      range.begin = batch.end();
    }
    if (range.begin == index || window.reaches_end()) Flat::refuse_row(window, range.begin, limit);
    throw BadRow(kLimit, fmt::format("{}: this row and those indented below it take more than {}",
                                     window.locate(index), row_limit_advice(limit)));
  }
};

// As the head says.
template <class Flat>
std::unique_ptr<const Format> open_flat_or_tree(Head head) {
  if (head.root_indent) return std::make_unique<Indented<Flat>>(std::move(head));
  return std::make_unique<Flat>(std::move(head));
}

}  // namespace rowsort::format

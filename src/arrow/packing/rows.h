// The rows of record batches as payloads, and back.
//
// A packed row is its size, and then a cell for each of its columns. The size counts itself, and
// takes one byte, or else kLongRow and four more.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "arrow/packing/codec.h"

namespace rowsort::arrow {

inline constexpr std::uint8_t kLongRow = 0xFF;
inline constexpr std::size_t kLongRowHeader = 5;

inline std::uint32_t packed_size(const char* row) {
  const auto size = static_cast<std::uint8_t>(*row);
  return size != kLongRow ? size : load<std::uint32_t>(row + 1);
}

inline const char* first_cell(const char* row) {
  return row + (static_cast<std::uint8_t>(*row) != kLongRow ? 1 : kLongRowHeader);
}

// That of the first row of these padded bytes, or 0 if they end inside it.
inline std::uint32_t whole_row_size(std::string_view bytes) {
  if (bytes.empty() || first_cell(bytes.data()) > bytes.end()) return 0;
  const std::uint32_t size = packed_size(bytes.data());
  return size <= bytes.size() ? size : 0;
}

// One of a row's cells.
struct PackedColumn {
  const ArrowSchema* schema;
  std::size_t place;          // in a batch
  bool drops_unused = false;  // as in CodecContext
};

class RowPacker {
 public:
  RowPacker(std::span<const PackedColumn> columns, Dictionaries& dictionaries);

  // It takes the batch.
  void open(ArrowArray& batch);
  // The next few of its rows, end to end, until the next call. Empty if none is left, or if the
  // next takes more than `row_limit`.
  std::string_view pack_more(std::uint64_t row_limit);
  [[nodiscard]] bool is_done() const { return next_row_ == (**batch_).length; }

 private:
  std::size_t measure(std::uint64_t row_limit);

  std::vector<std::size_t> places_;
  std::vector<std::unique_ptr<Codec>> codecs_;
  std::unique_ptr<Owned<ArrowArray>> batch_;
  std::int64_t next_row_ = 0;
  std::int64_t step_ = 1;
  Buffer<std::uint64_t> sizes_;
  Buffer<char*> cursors_;
  Bytes spaced_;
  Bytes packed_;
};

// Builds a record batch from the leading cells of packed rows.
class BatchBuilder {
 public:
  // The dictionaries must be sealed. The batch has `width` columns, and those that are not among
  // `columns` are null pointers.
  BatchBuilder(std::span<const PackedColumn> columns, std::size_t width,
               Dictionaries& dictionaries);

  // Each cursor is at the first cell of a padded row, and is left anywhere.
  void add(std::span<const char*> cursors);
  // What has been built, until the next change. It has no release().
  ArrowArray& finish();
  void clear();

  [[nodiscard]] std::int64_t rows() const { return batch_.length; }
  [[nodiscard]] std::uint64_t bytes() const;
  // How many more add() may be given; at least one while it is empty.
  [[nodiscard]] std::int64_t rows_left() const;

 private:
  std::vector<std::size_t> places_;
  std::vector<std::unique_ptr<Codec>> codecs_;
  std::vector<ArrowArray*> children_;
  const void* no_validity_ = nullptr;
  ArrowArray batch_{};
};

}  // namespace rowsort::arrow

// All that it takes to turn a table's bytes into keyed rows.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "base/tuning.h"
#include "format/format.h"
#include "keys/encode/row_encoder.h"

namespace rowsort::scan {

// Of the later inputs that are not read as the first is.
using OwnFormats = std::map<const io::Input*, std::shared_ptr<const format::Format>>;

inline const format::Format& format_of(const io::Input& input, const OwnFormats& own,
                                       const format::Format& first) {
  const auto found = own.find(&input);
  return found == own.end() ? first : *found->second;
}

struct Plan {
  std::shared_ptr<const format::Format> format;
  keys::KeyPlan key;
  double keyed_bytes_per_byte = 0;  // what a reader holds besides the text, as a sample showed
  OwnFormats own_formats{};

  // For work on this many bytes of rows.
  [[nodiscard]] Tuning tune(Budget budget, std::uint64_t bytes) const {
    // The head has each name twice, and a header may have a great many.
    budget.spooled += 2 * sizeof(std::string) * format->head().names.size();
    return rowsort::tune(
        budget, {bytes, format->head().mean_row_bytes, key.keys.size() + key.terms.size()});
  }
};

// Rows to read: those of `data` that start before `stop`.
//
// A table's offsets run on from input to input, so they order all its rows.
struct InputRange {
  format::Extent data;
  std::uint64_t stop = 0;
  std::uint64_t first_offset = 0;  // of the input's first byte
  std::uint64_t top_begin = 0;     // after any byte order mark, which a stream may have dropped

  [[nodiscard]] std::uint64_t size() const { return left_after(stop, data.begin); }
};

// What is wanted from the rows besides their bounds.
struct ScanMode {
  bool keys = false;
  std::vector<std::size_t> profiled{};  // instead, the keys to profile
  // If rows nest, each subtree's payload ends with its count of rows, in 32 bits.
  bool counts_subtrees = false;
  std::uint64_t rows_before = 0;  // in the whole table; only a shuffle and row() need it
  bool skims = false;             // instead of either, enough of each key to guess its type
  // Gets the remarks among the rows, in order.
  std::function<void(const io::Input& input, std::string_view text)> take_remarks{};

  [[nodiscard]] bool needs_cells() const { return keys || skims || !profiled.empty(); }
};

}  // namespace rowsort::scan

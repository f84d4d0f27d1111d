// For rows that are nearly in order: finds the few that are not, so that the rest need not be held.
//
// Those that stay are the backbone, which ascends. The others are strays, and are copied. The
// caller then reads its rows again, leaves the strays out, and puts each in where it belongs.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/tuning.h"
#include "sort/batch.h"
#include "sort/key_sample.h"
#include "sort/landmarks.h"

namespace rowsort::sorting {

// Whether the sample, whose keys are in input order, has few enough strays.
bool seems_nearly_sorted(const KeySample& sample, const Tuning& tuning);

// A row with its place in the input. The key is padded.
struct PlacedRow {
  std::string_view key;
  std::string_view payload;
  std::uint64_t offset = 0;
  // Of a stray: the offset of the backbone's row that it goes above, or 0 if that is not known.
  std::uint64_t anchor = 0;

  [[nodiscard]] bool comes_before(std::string_view other_key, std::uint64_t other_offset) const {
    const int order = compare_keys(key, other_key);
    return order < 0 || (order == 0 && offset < other_offset);
  }
};

// Consecutive rows of the input, and how they differ from their part of the result.
struct Patch {
  std::uint64_t begin = 0;  // offsets
  std::uint64_t end = 0;
  std::uint64_t rows = 0;                 // of the result
  std::span<const PlacedRow> removed{};   // in input order
  std::span<const PlacedRow> inserted{};  // in sorted order
};

// Copies of rows.
class RowCopies {
 public:
  void add(const PlacedRow& row);
  void clear();
  // For so many times the rows that it has.
  void reserve_times(std::uint64_t factor);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_.size(); }
  // It lasts until the next add().
  [[nodiscard]] PlacedRow operator[](std::size_t i) const;

 private:
  struct Entry {
    std::uint64_t at;
    std::uint64_t offset;
    std::uint64_t anchor;
    std::uint32_t key_size;
    std::uint32_t payload_size;
  };

  Bytes bytes_;
  Buffer<Entry> entries_;
};

// Add batches whose payloads lie end to end, and then call finish().
class StrayFinder {
 public:
  explicit StrayFinder(const Tuning& tuning) : tuning_(tuning) {}

  // Its consumers give up if the rows are better given to a Sorter.
  [[nodiscard]] Consumers add();
  // One patch for each batch. They last as long as the finder.
  std::vector<Patch> finish();

 private:
  class Consumer;
  // A row that is out of order in its own batch, and how many of the ascending rows it follows.
  struct Outlier {
    std::uint32_t row;
    std::uint32_t place;
  };

  // `ascending` lists the rows that could stay if there were no others. Returns those that are sure
  // to stay.
  std::span<const std::uint32_t> accept(const KeyedBatch& rows,
                                        std::span<const std::uint32_t> ascending,
                                        std::span<const Outlier> outliers);
  // After that: where to put the landmarks of so many, or null.
  Landmarks* next_landmarks(std::size_t rows);
  void anchor_by_landmarks();
  std::size_t join(const KeyedBatch& rows, std::span<const std::uint32_t> ascending);
  void check_allowance(std::uint64_t more);

  const Tuning& tuning_;
  std::uint64_t seen_bytes_ = 0;
  bool has_given_up_ = false;
  std::vector<Patch> patches_;
  RowCopies floors_;  // for each patch, the backbone's last row above it, if any
  RowCopies tail_;    // the last batch's last rows of the backbone, which may yet prove strays
  RowCopies floor_;   // the row before those, if there is one
  RowCopies strays_;
  std::size_t near_strays_ = 0;      // that belong in their own batch
  std::deque<Landmarks> landmarks_;  // for each patch
  std::uint64_t landmark_bytes_ = 0;
  Buffer<PlacedRow> by_offset_;
  Buffer<PlacedRow> by_key_;
};

}  // namespace rowsort::sorting

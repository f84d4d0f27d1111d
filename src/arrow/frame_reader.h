// A table in memory as a source of rows, whose payloads are their numbers.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "arrow/frame_plan.h"
#include "base/tuning.h"
#include "pipeline/scan_stats.h"
#include "pipeline/source.h"
#include "sort/sorter.h"

namespace rowsort::arrow {

using RowNumber = std::int64_t;

// The rows of a frame, or runs of them. Each takes `stride` positions.
class FrameSource final : public pipeline::RowSource {
 public:
  // Of all the rows. `frame` must outlive it.
  explicit FrameSource(const FramePlan& frame);

  [[nodiscard]] pipeline::RowTraits traits() const override { return {.mean_bytes = stride_}; }
  pipeline::RowReader& reader(pipeline::ReaderCache& cache) const override;
  [[nodiscard]] std::unique_ptr<RowSource> sample(std::span<const std::uint64_t> starts,
                                                  std::uint64_t length) const override;

 private:
  friend class FrameReader;

  const FramePlan& frame_;
  std::uint64_t stride_;
  std::vector<std::uint64_t> run_begins_{0};
  std::uint64_t run_rows_;
};

class FrameReader final : public pipeline::RowReader, keys::Extractor {
 public:
  FrameReader(const pipeline::ReadPlan& plan, const FramePlan& frame);

  void turn_to(const FrameSource& source) { source_ = &source; }
  void open(std::uint64_t begin, std::uint64_t stop) override;
  void open_guessing(std::uint64_t begin, std::uint64_t stop) override { open(begin, stop); }
  void read(const MakeRoom& make_room) override;

 private:
  // One key's part of the batch.
  struct Part {
    const ArrowArray* values = nullptr;
    Buffer<Slot> slots;
    Buffer<std::string_view> cells;
    Bytes copies;  // of the cells that lie nowhere else with their padding
  };

  void clear();
  [[nodiscard]] bool is_full() const;
  std::size_t read_batch(std::uint64_t begin, std::uint64_t end);
  std::size_t open_batch(std::uint64_t begin, std::uint64_t end);
  std::uint64_t find_strings(std::size_t key);
  void copy_cells(std::size_t key);
  void drop_named_missing(std::size_t key);
  keys::Cells extract(std::size_t key) override;
  bool encode_typed(std::size_t key, keys::KeyBytes& out) override;

  const FramePlan& frame_;
  const FrameSource* source_ = nullptr;
  keys::RowEncoder encoder_;
  std::vector<std::string> named_missing_;
  std::vector<Part> parts_;
  std::uint64_t first_row_ = 0;  // of the batch
  Buffer<std::uint32_t> counting_;
  Buffer<std::uint32_t> copied_;

  Bytes keys_;
  Buffer<std::uint32_t> key_bounds_;
  Buffer<RowNumber> numbers_;
  Buffer<std::uint32_t> number_bounds_;
};

}  // namespace rowsort::arrow

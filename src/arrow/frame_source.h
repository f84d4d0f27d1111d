// A table in memory as a source of rows, whose payloads are their numbers.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "arrow/frame_plan.h"
#include "pipeline/source.h"

namespace rowsort::arrow {

using RowNumber = std::int64_t;

// The rows of a frame, or runs of them. Each takes `stride` positions.
class FrameSource final : public pipeline::RowSource {
 public:
  // Of all the rows. `frame` must outlive it.
  explicit FrameSource(const FramePlan& frame);

  [[nodiscard]] pipeline::RowTraits traits() const override {
    return {.mean_bytes = stride_, .are_lines = false};
  }
  pipeline::RowReader& reader(pipeline::ReaderCache& cache) const override;
  [[nodiscard]] std::unique_ptr<RowSource> sample(std::span<const std::uint64_t> starts,
                                                  std::uint64_t length) const override;
  [[nodiscard]] std::string name() const override { return frame_.name; }
  [[nodiscard]] std::uint64_t line_at(std::uint64_t position) const override;

 private:
  class Reader;

  const FramePlan& frame_;
  std::uint64_t stride_;
  std::vector<std::uint64_t> run_begins_{0};
  std::uint64_t run_rows_;
};

}  // namespace rowsort::arrow

// Key types that are taken from the first rows, since rows are written before the last are read.
#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "ops/row_stream.h"
#include "plan/layout.h"
#include "plan/request.h"
#include "rowsort/report.h"

namespace rowsort::ops {

scan::ScanMode profiling_every_key(const keys::KeyPlan& plan);

class EarlyTypes {
 public:
  // Sets the plan's types, and rewinds the streams. Throws if the first rows are undecidable. The
  // references must outlive it.
  EarlyTypes(const plan::Request& request, const plan::Layout& layout, scan::Plan& plan,
             const Tuning& tuning, std::span<RowStream> streams);

  // Where the first rows end in an input. No block may reach across that.
  [[nodiscard]] std::uint64_t first_rows_end(std::size_t input) const { return ends_[input]; }
  [[nodiscard]] const keys::TextShape& first_shape(std::size_t key) const {
    return first_profiled_.columns[key].shape;
  }
  // The share of its text in what a row costs a merger.
  [[nodiscard]] double text_share() const { return text_share_; }

  // Takes the block that `keyed` has just read from `stream`, and throws if a row contradicts the
  // types. Threads may call it at once.
  void take(RowStream& stream, bool is_first_rows, const BlockReader& keyed, BlockReader& profiler);

  // Of all the rows that it took.
  [[nodiscard]] Report report() const;

 private:
  [[nodiscard]] Report report_on(const scan::ScanStats& encoded) const;
  [[nodiscard]] bool needs_profile(std::size_t key, const scan::ScanStats& block) const;
  [[nodiscard]] bool is_contradicted(std::size_t key, const scan::ScanStats& profile) const;
  [[nodiscard]] std::string doubt_about_text(std::size_t key) const;
  [[noreturn]] void refuse(std::size_t key, std::uint64_t offset) const;

  const plan::Request& request_;
  const plan::Layout& layout_;
  const scan::Plan& plan_;
  const Tuning& tuning_;
  std::vector<std::uint64_t> ends_;
  double text_share_ = 1;
  scan::ScanStats first_encoded_;
  scan::ScanStats first_profiled_;
  // The plan's keys with their types named, unless the first rows have only missing cells.
  std::vector<keys::ColumnKey> pinned_;

  std::mutex mutex_;
  scan::ScanStats encoded_;
  scan::ScanStats profiled_;  // the first rows, and the later blocks that were doubtful
};

}  // namespace rowsort::ops

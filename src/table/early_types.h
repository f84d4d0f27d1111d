// Key types that are taken from the first rows, since rows are written before the last are read.
#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "pipeline/request.h"
#include "rowsort/report.h"
#include "table/layout.h"
#include "table/row_stream.h"

namespace rowsort::table {

pipeline::ScanMode profiling_every_key(const keys::KeyPlan& plan);

class EarlyTypes {
 public:
  // Sets the keys' types, and rewinds the streams. Throws if the first rows are undecidable. The
  // references must outlive it.
  EarlyTypes(const pipeline::Request& request, const Layout& layout, pipeline::RowSet& rows,
             Monitor& monitor, std::span<RowStream> streams);

  // Where the first rows end in an input. No block may reach across that.
  [[nodiscard]] std::uint64_t first_rows_end(std::size_t input) const { return ends_[input]; }
  // The share of its text in what a row costs a merger.
  [[nodiscard]] double text_share() const { return text_share_; }

  // Takes the block that `keyed` has just read from `stream`, and throws if a row contradicts the
  // types. Threads may call it at once.
  void take(RowStream& stream, bool is_first_rows, const BlockReader& keyed, BlockReader& profiler);

  // Of all the rows that it took.
  [[nodiscard]] Report report() const;
  // Whether those rows would have led to the same order, had they all been seen first.
  [[nodiscard]] bool are_final() const;

 private:
  [[nodiscard]] Report report_on(const pipeline::ScanStats& encoded) const;
  [[nodiscard]] bool needs_profile(std::size_t key, const pipeline::ScanStats& block) const;
  [[nodiscard]] bool is_contradicted(std::size_t key, const pipeline::ScanStats& profile) const;
  [[nodiscard]] std::string doubt_about_text(std::size_t key) const;
  [[noreturn]] void refuse(std::size_t key, std::uint64_t offset) const;

  const pipeline::Request& request_;
  const Layout& layout_;
  const pipeline::RowSet& rows_;
  Monitor& monitor_;
  std::vector<std::uint64_t> ends_;
  double text_share_ = 1;
  pipeline::ScanStats first_encoded_;
  pipeline::ScanStats first_profiled_;
  // The plan's keys with their types named, unless the first rows have only missing cells.
  std::vector<keys::ColumnKey> pinned_;

  std::mutex mutex_;
  pipeline::ScanStats encoded_;
  pipeline::ScanStats profiled_;  // the first rows, and the later blocks that were doubtful
};

}  // namespace rowsort::table

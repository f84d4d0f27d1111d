// The driver's part of a sort under one format: it holds the plan, a sample and the statistics.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "cluster/shipped.h"
#include "cluster/task.h"
#include "pipeline/remarks.h"
#include "pipeline/sample.h"
#include "pipeline/type_resolver.h"
#include "rowsort/report.h"
#include "table/layout.h"

namespace rowsort::cluster {

// The rows that stay on top, shared out so that each part can be read alone. Each is the start of a
// file, with the table's byte order mark, or is empty.
struct PartTops {
  std::string title;  // the rows above the header, which a reader would take for it
  std::string first;  // the header, and the rows below it, which must be read only once
  std::string later;  // the header
};

// Its methods are declared in the order that they are called.
class Coordinator {
 public:
  using LineAt = std::function<std::uint64_t(std::size_t input, std::uint64_t offset)>;

  // Makes the plan from the first rows, and so throws for keys that do not match the table.
  Coordinator(const Options& options, std::vector<SharedFile> files, bool is_retry);

  [[nodiscard]] const DistributedPlan& shipped() const { return task_.shipped; }

  // For each input, in order. Then guess_types().
  void add(const Inspection& inspection);
  void guess_types();

  // The keys to profile next; none, to partition the rows; or nothing once the types are certain.
  [[nodiscard]] std::optional<std::vector<std::size_t>> next_scan() const;
  // Before partitioning. Aims at this many partitions, and returns how many there are.
  std::size_t choose_routes(std::size_t partitions);
  // Takes what each split of that scan showed, in order.
  void take(std::span<const pipeline::ScanStats> splits);

  // Its rows_written is left to the caller. Throws as the command does before it writes.
  [[nodiscard]] Report report(const LineAt& line_at) const;
  // What comes before the rows, and what after.
  [[nodiscard]] std::pair<std::string, std::string> margins() const;
  // The first of those.
  [[nodiscard]] PartTops divide_top() const;

 private:
  void plan_from(const SharedFile& file);
  void add_outline(const Inspection& inspection);
  void unite();
  void ship_origins();
  [[nodiscard]] std::pair<std::string, std::string> margins(const pipeline::Request& request) const;
  [[nodiscard]] pipeline::RowSet sampled_rows() const;

  Task task_;
  std::vector<SharedFile> files_;
  std::unique_ptr<io::Input> start_;  // of the first input that has rows
  table::Layout layout_;              // of that start
  // Each input that has rows, without them: its top and its footer.
  std::deque<std::string> outline_texts_;
  io::Inputs outlines_;
  table::Layout around_;
  std::string mark_;  // the byte order mark of a table with no rows
  pipeline::Remarks remarks_{task_.request.budget.temp_dir, {}};
  // By the index in `around_`, until it is in the sample.
  std::vector<std::pair<std::size_t, Bytes>> sample_texts_;
  pipeline::Sample sample_;
  pipeline::TypeResolver types_;
};

}  // namespace rowsort::cluster

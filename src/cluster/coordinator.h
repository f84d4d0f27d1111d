#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cluster/shipped.h"
#include "cluster/task.h"
#include "engine/evidence.h"
#include "engine/layout.h"
#include "engine/row_sample.h"
#include "rowsort/report.h"

namespace rowsort::cluster {

// The driver's part of a sort under one dialect: it holds the plan, a sample and the evidence. Its
// methods are declared in the order that they are called.
class Coordinator {
 public:
  using LineAt = std::function<std::uint64_t(std::size_t input, std::uint64_t offset)>;

  // Makes the plan from the first rows, and so throws for keys that do not match the table.
  Coordinator(const Options& options, std::vector<SharedFile> files, bool tabs_are_unquoted);

  [[nodiscard]] const Blueprint& blueprint() const { return task_.blueprint; }

  // For each input, in order. Then guess_readings().
  void add(const Inspection& inspection);
  void guess_readings();

  // Before each pass. Aims at this many partitions, and returns how many there are.
  std::size_t choose_routes(std::size_t partitions);
  // Takes what each split of a pass showed, in order. Returns the keys that must be surveyed.
  std::vector<std::size_t> take_pass(std::span<const engine::Findings> splits);
  // Likewise for that survey. Returns whether the pass must be run again.
  bool take_survey(std::span<const engine::Findings> splits);

  // Its rows_written is left to the caller. Throws as the command does before it writes.
  [[nodiscard]] Report report(const LineAt& line_at) const;

 private:
  void plan_from(const SharedFile& file);
  void plan_from(const io::Input& input, bool is_whole);
  [[nodiscard]] engine::Tuning sample_tuning() const;
  [[nodiscard]] engine::Findings sum(std::span<const engine::Findings> splits) const;

  Task task_;
  std::vector<SharedFile> files_;
  std::unique_ptr<io::Input> start_;  // of the first input that has rows
  engine::Layout layout_;             // of that start, with no footer
  engine::RowSample sample_;
  std::uint64_t footer_rows_ = 0;
  std::optional<std::string> footer_warning_;
  std::optional<engine::Evidence> evidence_;
  std::vector<std::size_t> surveyed_;
};

}  // namespace rowsort::cluster

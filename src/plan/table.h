// One table that has rows, under one format: its plan, its scans, and the report that they give.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "plan/diagnostics.h"
#include "plan/remarks.h"
#include "plan/sample.h"
#include "scan/scan.h"

namespace rowsort::plan {

class Table {
 public:
  // Resolves the keys, and guesses their types from a small sample. The references must outlive it.
  Table(const Request& request, Layout layout, Monitor& monitor);

  [[nodiscard]] const Request& request() const { return request_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const scan::Plan& plan() const { return plan_; }
  [[nodiscard]] const keys::KeyPlan& key() const { return plan_.key; }
  [[nodiscard]] const Tuning& tuning() const { return tuning_; }
  [[nodiscard]] Monitor& monitor() const { return monitor_; }
  // Under a limit, the sinks see subtrees but must count rows.
  [[nodiscard]] bool counts_subtrees() const {
    return request_.selection.limit && layout_.format->nests();
  }

  // Enlarges the sample, until read() ends, to what choosing buckets takes.
  void sample_for_buckets();

  sorting::Estimate estimate() { return plan::estimate(sample_, tuning_, plan_); }

  // Reads the keyed rows until their types are certain, and makes the report. Before each scan that
  // encodes keys, `start` gets an estimate and returns the consumers, which may be empty.
  using Start = std::function<sorting::Consumers(sorting::Estimate)>;
  Report read(const Start& start, bool profiles_every_key = false);
  // Before read(): its first scan goes on after the rows that the consumers have had.
  struct Resumption {
    scan::ScanResult scanned;
    sorting::Consumers consumers;
    Tuning tuning;  // theirs, which the table takes on
  };
  void resume(Resumption resumption);
  // What that showed.
  [[nodiscard]] const Remarks& remarks() const { return *remarks_; }
  [[nodiscard]] const scan::ScanStats& stats() const { return types_.encoded(); }

  scan::ScanStats scan(scan::ScanMode mode, const sorting::Consumers& consumers);

  // The parts of the key of the row at `offset`.
  [[nodiscard]] std::vector<keys::RowEncoder::Part> explain_row(std::uint64_t offset) const;

 private:
  scan::ScanMode keeping_remarks(scan::ScanMode mode);
  scan::ScanStats scan_rest(Resumption done);

  const Request& request_;
  Monitor& monitor_;
  Layout layout_;
  scan::Plan plan_;
  Tuning tuning_;
  Sample sample_;
  TypeResolver types_;
  std::unique_ptr<Remarks> remarks_ = std::make_unique<Remarks>(tuning_.temp_dir);
  int scans_ = 0;
  std::optional<Resumption> resumption_;
};

}  // namespace rowsort::plan

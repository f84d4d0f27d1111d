// Works on a pipe or an archive while it is still arriving.
//
// It detects the format and samples from the first part alone, and partitions the rows so far on
// other threads. That is a guess, which is dropped unless the whole input bears it out. Where it
// does not partition, it still looks for a row that passes the limit: one may never end.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/thread_pool.h"
#include "pipeline/driver.h"
#include "pipeline/request.h"
#include "table/layout.h"

namespace rowsort::table {

class GrowingPipe {
 public:
  // The references must outlive it. Unless it `partitions`, it only looks for a long row.
  GrowingPipe(const pipeline::Request& request, Monitor& monitor, bool partitions);

  // As the input grows. Throws if a row has passed a limit.
  void take(std::unique_ptr<io::Input> so_far);
  // Once it is whole, and before the request changes.
  void end();
  // Then, once: the rows so far, if they were read as the whole input is.
  std::optional<pipeline::HeadStart> hand_over(const Layout& layout);

 private:
  void collect(bool is_arriving);
  bool scan(const io::Input& so_far);
  void plan(const io::Input& so_far);
  void start_again();
  [[nodiscard]] std::uint64_t margin() const;

  const pipeline::Request& request_;
  Monitor& monitor_;
  const Options no_callbacks_;
  const Tuning limits_;
  bool has_given_up_ = false;

  // The task's, while it runs.
  bool partitions_;
  Layout layout_;  // with no source until there is a plan
  pipeline::RowSet rows_;
  std::unique_ptr<sorting::Sorter> sorter_;
  pipeline::ScanResult scanned_;
  bool holds_ = true;  // the guess

  ThreadPool pool_;
  Task task_;  // last, so that it ends before what it uses
};

}  // namespace rowsort::table

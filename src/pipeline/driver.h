// The one driver from sources to a writer, for the command, GNU mode and DataFrames.
//
//   Driver driver(rows, selection, monitor);  // samples, and guesses the keys' types
//   if (!driver.sort()) ...                   // scans until those are proved
//   driver.write(writer);                     // drains, through the sinks
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "ops/sinks.h"
#include "pipeline/parent_tree.h"
#include "pipeline/remarks.h"
#include "pipeline/row_checksums.h"
#include "pipeline/sample.h"
#include "pipeline/scan.h"
#include "pipeline/type_resolver.h"
#include "sort/strays.h"

namespace rowsort::pipeline {

enum class Strategy : std::uint8_t {
  kBuckets,     // the Sorter holds the rows
  kReferences,  // it holds only where the rows lie: wide ones, or those of a window
  kPatches,     // the rows are nearly sorted, and only the strays are held
  kRanks,       // one scan ranks the rows of a tree by parent, and a second sorts them by rank
};

// The best for these rows, unless a sample shows a better.
Strategy strategy_for(const RowSet& rows);

// The first rows of the first source, which were partitioned under a guess while it arrived.
struct HeadStart {
  Tuning tuning;
  std::vector<keys::ResolvedType> types;
  std::unique_ptr<sorting::Sorter> sorter;
  ScanResult scanned;
};

class Driver {
 public:
  // `content` tells the rows of a tie apart, if the selection compares rows. The sources and
  // `monitor` must outlive it.
  Driver(RowSet rows, ops::Selection selection, Monitor& monitor,
         ops::RowContent content = nullptr);
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  // Call one of these, once. Each reads every row, and returns false if one contradicts the format
  // of its source. The last tries every type on each key.
  bool sort(std::optional<HeadStart> head_start = std::nullopt);
  bool check();
  bool profile();

  // Instead, for a stream that is not kept, if one scan is sure to do: no type is inferred, and
  // there is no limit. The sources are its first part, which chooses the buckets for about `bytes`
  // in all. Returns false, having read no row, if the keys drift so that later parts would not fit
  // those.
  bool start_parts(std::uint64_t bytes);
  // For each part, the first too. The sources of the last must outlive the driver.
  void add_part(std::vector<const RowSource*> sources);
  void finish_parts();

  // What that showed.
  [[nodiscard]] const RowSet& rows() const { return rows_; }
  [[nodiscard]] const TypeResolver& types() const { return types_; }
  [[nodiscard]] const Remarks& remarks() const { return remarks_; }
  [[nodiscard]] Strategy strategy() const { return strategy_; }
  [[nodiscard]] std::optional<std::string> warning() const;
  // After check().
  [[nodiscard]] std::optional<Disorder> disorder() const;

  // After sort(). Returns how many rows it wrote.
  std::uint64_t write(ops::Writer& writer);

 private:
  // Before each scan that encodes keys: drops what the last one gave, and returns the consumers.
  using Start = std::function<sorting::Consumers(sorting::Estimate)>;

  const Sample& sample(std::size_t buckets);
  sorting::Estimate estimate_for(std::size_t buckets);
  [[nodiscard]] bool counts_subtrees() const;
  ScanResult scan(Scan scan);
  void scan_again(const ScanMode& mode);
  Ending prove_types(std::size_t buckets, const Start& start);

  bool may_patch();
  void cut_long_keys();
  bool rereads_window();
  bool maps_source();
  bool link_tree();
  bool partition();
  bool partition_by_rank();
  bool takes_over(HeadStart& head_start);
  void make_sorter(Tuning tuning);
  [[nodiscard]] std::uint64_t rereading_bytes() const { return rows_.tuning.memory / 4; }
  void drain(sorting::Sink& sink);

  RowSet rows_;
  ops::Selection selection_;
  Monitor& monitor_;
  ops::RowContent content_;
  Strategy strategy_;

  Sample sample_;
  TypeResolver types_;
  Remarks remarks_;
  bool has_scanned_ = false;
  std::optional<Inversion> inversion_;

  ScanStats parts_{rows_.key.keys.size()};  // of those so far
  std::shared_ptr<const io::Mapping> mapping_;
  RowChecksums checksums_;
  std::optional<ParentTree> tree_;
  std::optional<sorting::StrayFinder> strays_;
  std::unique_ptr<sorting::Sorter> sorter_;
  sorting::Consumers add_;  // to that
};

}  // namespace rowsort::pipeline

#include "cluster/split_reader.h"

#include <algorithm>

#include "base/fail.h"
#include "cluster/routes.h"
#include "format/formats.h"
#include "ops/sinks.h"
#include "pipeline/source_marks.h"

namespace rowsort::cluster {

SplitReader::SplitReader(const Options& options, DistributedPlan plan, const SharedFile& file,
                         std::uint64_t size, std::uint64_t data_end)
    : task_(options, std::move(plan)),
      input_(file, task_),
      index_(file.index),
      data_end_(data_end) {
  if (input_->size() != size) {
    fail(Error::Kind::kSystem,
         "{}: it changed during the sort, or is not the same file on every machine. Sort it again "
         "once it is complete.",
         input_->name());
  }
  DistributedPlan& shipped = task_.shipped;
  if (const auto own = shipped.own_heads.find(file.index); own != shipped.own_heads.end()) {
    shipped.format = format::open_format(own->second);
  }
}

std::uint64_t SplitReader::guess_start(std::uint64_t offset) {
  const table::TextSource rest({&*input_, offset, data_end_}, task_.shipped.format);
  const Tuning tuning = task_.tuning(rest.size());
  const pipeline::ScanMode mode;
  pipeline::ReaderCache cache({task_.shipped.key, tuning, mode});
  pipeline::RowReader& reader = rest.reader(cache);
  reader.open_guessing(offset, data_end_);
  return reader.position();
}

std::vector<std::uint64_t> SplitReader::possible_starts(std::uint64_t offset) {
  return task_.shipped.format->possible_row_starts({&*input_, offset - 1, data_end_},
                                                   task_.tuning(0).row_limit);
}

pipeline::ScanResult SplitReader::read(const Split& split, pipeline::Scan scan) {
  const auto input = counted_from(*input_, split.is_guess ? split.begin : 0);
  table::TextSource source({input.get(), split.begin, data_end_}, task_.shipped.format,
                           index_ * kOffsetsPerInput);
  source.stop = std::max(split.stop, split.begin);
  source.index = index_;
  source.zone = task_.request.hints.zones.of(source.name());
  const pipeline::RowSet rows = task_.rows_of(source);
  if (scan.consumers && task_.shipped.marks_sources)
    scan.consumers = pipeline::marking_sources(rows, false, scan.consumers);
  return scan_rows(rows, scan, task_.monitor);
}

pipeline::ScanResult SplitReader::profile(const Split& split, std::vector<std::size_t> keys) {
  return read(split, {.mode = pipeline::ScanMode{.profiled = std::move(keys)}});
}

pipeline::ScanResult SplitReader::partition(const Split& split, double position,
                                            std::uint64_t rows_before) {
  const std::uint64_t bytes = left_after(split.stop, split.begin);
  position_ = position;
  sorter_.emplace(ops::demand_of(task_.request.selection), task_.tuning(bytes), task_.monitor);
  sorter_->start(splitters_of(task_.shipped.routes), bytes + bytes / 3);
  std::string remarks;
  const auto take_remarks = [&](const pipeline::RowSource&, std::string_view text) {
    remarks += text;
  };
  pipeline::ScanResult result = read(split, {.mode = pipeline::ScanMode{.keys = true},
                                             .consumers = sorter_->add(),
                                             .take_remarks = take_remarks,
                                             .rows_before = rows_before});
  result.stats.remark_text = std::move(remarks);
  sorter_->finish();
  result.stats.input = index_;
  const std::vector<Route>& routes = task_.shipped.routes;
  std::size_t first = 0;
  while (first < routes.size() && sorter_->bucket(first).rows == 0) ++first;
  if (first < routes.size()) result.stats.first_partition = partition_on(routes[first], position);
  return result;
}

std::optional<Blob> SplitReader::next_blob(std::uint64_t size) {
  for (const std::vector<Route>& routes = task_.shipped.routes; bucket_ < routes.size();
       ++bucket_) {
    if (!stream_) stream_.emplace(sorter_->bucket(bucket_), size);
    if (stream_->next(block_)) {
      return Blob{partition_on(routes[bucket_], position_),
                  {block_.bytes.data(), block_.records.back().end()}};
    }
    stream_.reset();
  }
  return std::nullopt;
}

}  // namespace rowsort::cluster

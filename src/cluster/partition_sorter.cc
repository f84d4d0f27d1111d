#include "cluster/partition_sorter.h"

#include <algorithm>
#include <span>
#include <utility>

#include "ops/sinks.h"
#include "table/text_writer.h"

namespace rowsort::cluster {

PartitionSorter::PartitionSorter(const Options& options, DistributedPlan plan,
                                 std::uint32_t partition)
    : task_(options, std::move(plan)),
      partition_(partition),
      spool_(std::in_place, tune(task_.request.budget).memory / 3, task_.request.budget.temp_dir) {}

void PartitionSorter::add(std::uint64_t rank, std::string_view blob) {
  for (const char* next = blob.data(); next < blob.data() + blob.size(); ++records_.rows) {
    const char* const begin = std::exchange(next, sorting::stored::read(next).end());
    records_.largest = std::max(records_.largest, static_cast<std::uint32_t>(next - begin));
  }
  blobs_.push_back({rank, records_.bytes, blob.size()});
  records_.bytes += blob.size();
  spool_->append(blob);
}

std::uint64_t PartitionSorter::sort_into(io::Output& output) {
  std::ranges::sort(blobs_, {}, &Parked::rank);
  records_.read = [this, blob = blobs_.begin(),
                   done = std::uint64_t{0}](std::span<char> into) mutable {
    while (!into.empty()) {
      const std::uint64_t size = std::min<std::uint64_t>(into.size(), blob->bytes - done);
      spool_->read_at(blob->offset + done, into.first(size));
      into = into.subspan(size);
      done = (done + size) % blob->bytes;
      if (done == 0) ++blob;
    }
  };
  const ops::Selection& selection = task_.request.selection;
  task_.request.budget.spooled = spool_->resident_bytes();
  sorting::Sorter sorter(ops::demand_of(selection), task_.tuning(records_.bytes), task_.monitor);
  sorter.take(records_);
  spool_.reset();
  const table::Layout layout = task_.layout();
  io::Inputs banners;
  std::vector<table::Origin> origins;
  for (const ShippedOrigin& shipped : task_.shipped.origins) {
    table::Origin& origin = origins.emplace_back(table::Origin{shipped.prefix, shipped.line_end});
    if (shipped.first_partition != partition_) continue;
    banners.push_back(io::viewed_input("", shipped.banner, {}));
    origin.banner = {banners.back().get(), 0, shipped.banner.size()};
  }
  table::RowWriter writer(selection, layout, std::move(origins), output);
  const ops::SinkChain sinks(selection, table::content_to_compare(task_.request, layout), false,
                             task_.monitor, writer);
  sorter.drain(sinks.first());
  sinks.first().end_ties();
  return writer.rows();
}

std::uint64_t PartitionSorter::write(const std::string& path, std::string_view top,
                                     std::string_view footer) {
  const auto output = io::encode_output(io::open_output(Target::file(path), {}, 1),
                                        task_.shipped.key.rules.encoding);
  output->write(top);
  const std::uint64_t rows = blobs_.empty() ? 0 : sort_into(*output);
  output->write(footer);
  output->commit();
  return rows;
}

}  // namespace rowsort::cluster

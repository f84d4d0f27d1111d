#include "cluster/routes.h"

#include <algorithm>
#include <vector>

namespace rowsort::cluster {
namespace {

// Walks the sample, which is in input order, and cuts a bucket of ties each time that it has filled
// a partition. So the cuts are close together where the key is common.
void cut_ties(const pipeline::Sample& sample, const sorting::Splitters& splitters,
              std::size_t partitions, const pipeline::RowSet& all, std::span<Route> routes) {
  const auto sample_bytes = static_cast<double>(sample.size());
  const std::uint64_t partition_bytes = sample.size() / partitions + 1;
  std::vector<std::uint64_t> filled(routes.size());
  read_sample(sample, all, {.keys = true}, [&](const auto& reader, std::uint64_t /*passed*/) {
    const sorting::KeyedBatch& rows = reader.rows();
    for (std::size_t i = 0; i < rows.size; ++i) {
      const sorting::BucketId bucket = splitters.bucket_of(rows.key(i));
      Route& route = routes[bucket];
      if (!route.all_equal) continue;
      if (filled[bucket] >= partition_bytes) {
        route.cuts.push_back(static_cast<double>(rows.offset(i)) / sample_bytes);
        filled[bucket] = 0;
      }
      filled[bucket] += rows.payload_size(i);
    }
    return true;
  });
}

}  // namespace

std::size_t choose_routes(const pipeline::Sample& sample, std::size_t partitions, bool spreads_ties,
                          pipeline::RowSet& rows, std::vector<Route>& routes) {
  partitions = std::clamp<std::size_t>(partitions, 1, kMaxPartitions);
  const sorting::Splitters splitters = estimate(sample, rows).keys.split(partitions);

  routes.assign(splitters.buckets(), {});
  for (std::size_t bucket = 0; bucket < routes.size(); ++bucket) {
    if (bucket > 0) routes[bucket].splitter = splitters[bucket - 1];
    routes[bucket].all_equal = splitters.bounds()[bucket].all_equal;
  }
  if (spreads_ties && std::ranges::any_of(routes, &Route::all_equal)) {
    cut_ties(sample, splitters, partitions, rows, routes);
  }

  std::size_t count = 0;
  for (Route& route : routes) {
    route.first_partition = static_cast<std::uint32_t>(count);
    count += route.cuts.size() + 1;
  }
  return count;
}

sorting::Splitters splitters_of(std::span<const Route> routes) {
  sorting::Splitters splitters;
  for (const Route& route : routes) {
    route.all_equal ? splitters.isolate(route.splitter) : splitters.add(route.splitter);
  }
  return splitters;
}

std::uint32_t partition_on(const Route& route, double position) {
  const auto reached = std::ranges::upper_bound(route.cuts, position) - route.cuts.begin();
  return route.first_partition + static_cast<std::uint32_t>(reached);
}

}  // namespace rowsort::cluster

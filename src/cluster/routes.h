// From buckets to partitions.
#pragma once

#include <cstdint>
#include <span>

#include "cluster/shipped.h"
#include "pipeline/sample.h"

namespace rowsort::cluster {

inline constexpr std::size_t kMaxPartitions = 16384;
// Splitting may give three buckets for each that is asked for.
static_assert(3 * kMaxPartitions < sorting::kNoBucket);

// Sets the routes for about `partitions` partitions of equal size. Returns their count. Rows that
// tie are spread over several only if `spreads_ties`.
std::size_t choose_routes(const pipeline::Sample& sample, std::size_t partitions, bool spreads_ties,
                          pipeline::RowSet& rows, std::vector<Route>& routes);

sorting::Splitters splitters_of(std::span<const Route> routes);

// Where a route leads from the split that starts at this fraction of the table.
std::uint32_t partition_on(const Route& route, double position);

}  // namespace rowsort::cluster

// From buckets to partitions.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "cluster/shipped.h"
#include "engine/row_sample.h"
#include "engine/splitters.h"

namespace rowsort::cluster {

// Splitting may give three buckets for each that is asked for, and a bucket's id has 16 bits.
inline constexpr std::size_t kMostPartitions = 16384;

// Sets the blueprint's routes for about `partitions` partitions of equal size. Returns their count.
std::size_t choose_routes(const engine::RowSample& sample, std::size_t partitions,
                          const engine::Tuning& tuning, Blueprint& blueprint);

engine::Splitters splitters_of(std::span<const Route> routes);

// Where a route leads from the split that starts at this fraction of the table.
std::uint32_t partition_on(const Route& route, double position);

const Route& route_to(std::span<const Route> routes, std::uint32_t partition);

}  // namespace rowsort::cluster

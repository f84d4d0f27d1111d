#include "cluster/routes.h"

#include <algorithm>

#include "engine/pass.h"

namespace rowsort::cluster {
namespace {

// Walks the sample, which is in input order, and cuts a bucket of ties each time that it has filled
// a partition. So the cuts are close together where the key is common.
class TieCutter : public engine::Stage {
 public:
  TieCutter(const engine::Splitters& splitters, std::uint64_t sample_bytes, std::size_t partitions,
            std::span<Route> routes)
      : splitters_(splitters),
        sample_bytes_(static_cast<double>(sample_bytes)),
        partition_bytes_(sample_bytes / partitions + 1),
        routes_(routes),
        filled_(routes.size()) {}

  void accept(const engine::KeyedRows& rows) override {
    for (std::size_t i = 0; i < rows.size; ++i) {
      const engine::BucketId bucket = splitters_.bucket_of(rows.key(i));
      if (!routes_[bucket].all_equal) continue;
      if (filled_[bucket] >= partition_bytes_) {
        routes_[bucket].cuts.push_back(static_cast<double>(rows.place(i)) / sample_bytes_);
        filled_[bucket] = 0;
      }
      filled_[bucket] += rows.row_size(i);
    }
  }

 private:
  const engine::Splitters& splitters_;
  double sample_bytes_;
  std::uint64_t partition_bytes_;
  std::span<Route> routes_;
  std::vector<std::uint64_t> filled_;
};

void cut_ties(std::string_view sample, const engine::Splitters& splitters, std::size_t partitions,
              engine::Tuning tuning, Blueprint& blueprint) {
  const auto input = io::make_input("sample", sample.size(), blueprint.plan.rules.encoding,
                                    [sample](std::uint64_t offset, std::span<char> into) {
                                      sample.copy(into.data(), into.size(), offset);
                                    });
  const engine::Stretch stretch{{input.get(), 0, sample.size()}, sample.size(), 0};
  const Options no_callbacks;
  io::Monitor monitor(no_callbacks);
  tuning.threads = 1;
  // A fault in the sample only makes the cuts worse. Reading the table reports the real ones.
  table::try_rows([&] {
    run_pass(blueprint.plan, {&stretch, 1}, {.keys = true}, tuning, monitor, [&](engine::Crew&) {
      return std::make_unique<TieCutter>(splitters, sample.size(), partitions, blueprint.routes);
    });
  });
}

}  // namespace

std::size_t choose_routes(const engine::RowSample& sample, std::size_t partitions,
                          const engine::Tuning& tuning, Blueprint& blueprint) {
  partitions = std::clamp<std::size_t>(partitions, 1, kMostPartitions);
  engine::Forecast forecast = engine::forecast(sample, blueprint.plan, tuning);
  const engine::Splitters splitters = forecast.keys.split(partitions);
  blueprint.keyed_bytes_per_byte = forecast.keyed_bytes_per_byte;

  std::vector<Route>& routes = blueprint.routes;
  routes.assign(splitters.buckets(), {});
  for (std::size_t bucket = 0; bucket < routes.size(); ++bucket) {
    if (bucket > 0) routes[bucket].splitter = splitters[bucket - 1];
    routes[bucket].all_equal = splitters.bounds()[bucket].all_equal;
  }
  // Under --unique, the dealers drop nearly all ties, and the rest must meet.
  if (!blueprint.plan.selection.unique && std::ranges::any_of(routes, &Route::all_equal)) {
    cut_ties(sample.text.view(), splitters, partitions, tuning, blueprint);
  }
  std::size_t count = 0;
  for (Route& route : routes) {
    route.first_partition = static_cast<std::uint32_t>(count);
    count += route.cuts.size() + 1;
  }
  return count;
}

engine::Splitters splitters_of(std::span<const Route> routes) {
  engine::Splitters splitters;
  for (const Route& route : routes) {
    if (route.all_equal) {
      splitters.isolate(route.splitter);
    } else {
      splitters.add(route.splitter);
    }
  }
  return splitters;
}

std::uint32_t partition_on(const Route& route, double position) {
  const auto reached = std::ranges::upper_bound(route.cuts, position) - route.cuts.begin();
  return route.first_partition + static_cast<std::uint32_t>(reached);
}

const Route& route_to(std::span<const Route> routes, std::uint32_t partition) {
  return *--std::ranges::upper_bound(routes, partition, {}, &Route::first_partition);
}

}  // namespace rowsort::cluster

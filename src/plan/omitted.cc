#include "plan/omitted.h"

#include <algorithm>
#include <string>

#include "base/fail.h"
#include "keys/types.h"
#include "scan/chunk_reader.h"

namespace rowsort::plan {
namespace {

// Each witness row's count of distinct keys below its own.
std::vector<std::size_t> rank_witnesses(const Omitted& omitted, const io::Input& input,
                                        const scan::Plan& plan, const Tuning& tuning) {
  const scan::ScanMode mode{.keys = true};
  scan::ChunkReader reader(plan, tuning, mode);
  std::vector<std::string> keys;
  for (const auto& [begin, end] : omitted.witnesses) {
    for (reader.open({{&input, begin, end}, end}); !reader.done();) {
      reader.read([](std::uint64_t) {});
      for (std::size_t i = 0; i < reader.rows().size; ++i) keys.emplace_back(reader.rows().key(i));
    }
  }
  std::vector<std::string_view> distinct(keys.begin(), keys.end());
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  std::vector<std::size_t> ranks;
  ranks.reserve(keys.size());
  for (const std::string_view key : keys) {
    ranks.push_back(
        static_cast<std::size_t>(std::ranges::lower_bound(distinct, key) - distinct.begin()));
  }
  return ranks;
}

}  // namespace

void Omitted::add_to(scan::ScanStats& stats, const scan::ScanMode& mode,
                     const keys::KeyPlan& plan) const {
  stats.rows += encoded.rows;
  for (std::size_t kind = 0; kind < stats.anomalies.size(); ++kind) {
    if (stats.anomalies[kind].count > 0) stats.anomalies[kind].add(encoded.anomalies[kind]);
  }
  for (const std::size_t key : mode.profiled) stats.columns[key].add(profiled.columns[key]);
  for (std::size_t key = 0; mode.keys && key < plan.keys.size(); ++key) {
    keys::ColumnStats& column = stats.columns[key];
    if (plan.types[key] == readings[0].key.types[key]) {
      column.add(encoded.columns[key]);
      continue;
    }
    column.shape.add(profiled.columns[key].shape);
    const auto types = keys::inferable_types();
    const auto type = std::ranges::find(types, &keys::type_named(plan.types[key].type));
    const std::uint64_t cells = encoded.columns[key].values;
    const std::uint64_t fitting =
        type == types.end()
            ? cells
            : profiled.columns[key].fits[static_cast<std::size_t>(type - types.begin())];
    column.values += fitting;
    column.misfits += left_after(cells, fitting);
    column.missing += encoded.columns[key].missing;
  }
}

void Omitted::verify(const Layout& layout, const scan::Plan& plan, const Tuning& tuning) const {
  const io::Input& input = *layout.ranges.front().data.input;
  const std::vector<std::size_t> ranks = rank_witnesses(*this, input, plan, tuning);
  for (const scan::Plan& reading : readings) {
    if (rank_witnesses(*this, input, reading, tuning) == ranks) return;
  }
  fail(kInput,
       "{}: its later rows change how the keys of its first are read, but those have not been "
       "kept. Name the keys' types, and --decimal if they need it; or give a file, or a larger "
       "--memory.",
       input.name());
}

}  // namespace rowsort::plan

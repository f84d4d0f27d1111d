#include "keys/infer/trial.h"

#include <algorithm>
#include <string_view>

#include "keys/encode/encoder.h"
#include "keys/infer/inference.h"

namespace rowsort::keys {

Specimens::Specimens(const TypeStats& stats, std::initializer_list<Clue> clues) {
  std::vector<std::pair<std::uint64_t, std::string_view>> all;
  for (const Clue clue : clues) {
    for (const Sampled& each : stats.sampled(clue)) all.emplace_back(each.offset, each.cell);
  }
  std::ranges::sort(all);
  for (const auto& [offset, cell] : all) {
    if (std::ranges::find(cells, cell) != cells.end()) continue;
    cells.emplace_back(cell);
    offsets.push_back(offset);
  }
}

Trial::Trial(std::span<const std::string> cells, TypeSpec type, CellRules rules,
             std::optional<ResolvedType> resolved) {
  rules.encoding = {};
  const ColumnKey key{.type = std::move(type)};
  Bytes padded;
  for (const std::string& cell : cells) padded.append(cell);
  padded.push_back('\0');
  std::vector<std::string_view> views;
  const char* next = padded.data();
  for (const std::string& cell : cells) {
    views.emplace_back(std::exchange(next, next + cell.size()), cell.size());
  }
  if (!resolved) {
    ColumnStats profiled;
    Encoder(key, {}, rules).profile({.cells = views}, profiled);
    resolved = choose(key, rules, profiled);
  }
  type_ = resolved->type;
  KeyBytes out;
  ColumnStats stats;
  Encoder(key, *resolved, rules).encode({.cells = views}, out, stats);
  fits_all_ = stats.misfits == 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    keys_.emplace_back(&out.bytes[out.bounds[i]], out.bounds[i + 1] - out.bounds[i]);
  }
}

std::optional<Trial::Pair> Trial::reversed_by(const Trial& other) const {
  for (std::size_t later = 1; later < keys_.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      for (const Pair& pair : {Pair(earlier, later), Pair(later, earlier)}) {
        if (rises(pair) && other.rises({pair.second, pair.first})) return pair;
      }
    }
  }
  return std::nullopt;
}

}  // namespace rowsort::keys

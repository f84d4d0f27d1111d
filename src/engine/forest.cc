#include "engine/forest.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/fail.h"
#include "base/text.h"
#include "engine/key_sorter.h"

namespace rowsort::engine {
namespace {

// Finds rows by id. Look-ups miss the cache, so they are made in batches whose slots are fetched
// ahead.
class IdIndex {
 public:
  explicit IdIndex(const Nodes& nodes) : nodes_(nodes) {
    slots_.assign(std::size_t{nodes.size()} * 3 / 2 + 1, Slot{0, kNoRow});
  }

  struct Slot {
    std::uint32_t hash;
    std::uint32_t row;
  };

  // Calls visit(row, hash, slot) for each row whose text_of(row) is not `missing`, in order, with
  // the slot of that id; or else the empty one where it belongs.
  template <class TextOf, class Visit>
  void probe_all(TextOf text_of, std::string_view missing, Visit visit) {
    constexpr std::uint32_t kBatch = 32;
    std::array<std::uint64_t, kBatch> hashes{};
    for (std::uint32_t first = 0; first < nodes_.size(); first += kBatch) {
      const std::uint32_t count = std::min(kBatch, nodes_.size() - first);
      for (std::uint32_t i = 0; i < count; ++i) {
        hashes[i] = std::hash<std::string_view>()(text_of(first + i));
        __builtin_prefetch(&slots_[home(hashes[i])]);
      }
      for (std::uint32_t i = 0; i < count; ++i) {
        const std::string_view text = text_of(first + i);
        if (text == missing) continue;
        visit(first + i, static_cast<std::uint32_t>(hashes[i]), find(text, hashes[i]));
      }
    }
  }

 private:
  [[nodiscard]] std::size_t home(std::uint64_t hash) const {
    __extension__ using Wide = unsigned __int128;
    return static_cast<std::size_t>((Wide{hash} * slots_.size()) >> 64);
  }

  Slot& find(std::string_view id, std::uint64_t hash) {
    for (std::size_t i = home(hash);; i = i + 1 == slots_.size() ? 0 : i + 1) {
      Slot& slot = slots_[i];
      if (slot.row == kNoRow) return slot;
      if (slot.hash == static_cast<std::uint32_t>(hash) && nodes_.id(slot.row) == id) return slot;
    }
  }

  const Nodes& nodes_;
  io::Buffer<Slot> slots_;
};

// Each row's children, in order. The roots are the children of the row after the last.
class Families {
 public:
  Families(const Nodes& nodes, std::span<const std::uint32_t> parents) {
    const std::uint32_t rows = nodes.size();
    const auto parent_of = [&](std::uint32_t row) { return std::min(parents[row], rows); };
    bounds_.assign(std::size_t{rows} + 3, 0);
    for (std::uint32_t row = 0; row < rows; ++row) ++bounds_[parent_of(row) + 2];
    for (std::size_t i = 1; i < bounds_.size(); ++i) bounds_[i] += bounds_[i - 1];
    children_.resize(rows);
    for (std::uint32_t row = 0; row < rows; ++row) children_[bounds_[parent_of(row) + 1]++] = row;
    // Siblings may lie anywhere in the input, so their keys are fetched ahead.
    constexpr std::uint32_t kAhead = 32;
    std::uint32_t fetched = 0;
    for (std::uint32_t row = 0; row <= rows; ++row) {
      for (; fetched < std::min(bounds_[row] + kAhead, rows); ++fetched) {
        nodes.prefetch_bounds(children_[std::min(fetched + kAhead, rows - 1)]);
        nodes.prefetch_key(children_[fetched]);
      }
      sort(nodes, of(row));
    }
  }

  void prefetch(std::uint32_t row) const { __builtin_prefetch(&bounds_[row]); }

  std::span<std::uint32_t> of(std::uint32_t row) {
    return {children_.data() + bounds_[row], bounds_[row + 1] - bounds_[row]};
  }

 private:
  void sort(const Nodes& nodes, std::span<std::uint32_t> siblings) {
    if (siblings.size() < 2) return;
    keys_.clear();
    for (const std::uint32_t row : siblings) {
      keys_.push_back(nodes.sort_key(row));
      keys_.back().row_size = row;  // the sorter does not read it
    }
    order_.sort(keys_);
    for (std::size_t rank = 0; rank < siblings.size(); ++rank) {
      siblings[rank] = keys_[order_[rank]].row_size;
    }
  }

  io::Buffer<std::uint32_t> bounds_;
  io::Buffer<std::uint32_t> children_;
  io::Buffer<Record> keys_;
  KeySorter order_;
};

}  // namespace

class Nodes::Collector : public Stage {
 public:
  explicit Collector(Nodes& nodes) : nodes_(nodes) {}
  void accept(const KeyedRows& rows) override { nodes_.add(rows); }

 private:
  Nodes& nodes_;
};

std::unique_ptr<Stage> Nodes::stage() { return std::make_unique<Collector>(*this); }

void Nodes::add(const KeyedRows& rows) {
  // Its place and key bound, its links and rank, and its entries while its siblings are sorted.
  constexpr std::uint64_t kBytesPerRow = 72;
  const std::string_view keys(rows.keys, rows.key_ends[rows.size - 1]);
  const std::uint64_t count = places_.size() + rows.size;
  const std::uint64_t key_bytes = keys_.size() + keys.size();
  // A buffer is held twice while it grows.
  if (key_bytes + std::max(count * kBytesPerRow, key_bytes + count * 32) > memory_ ||
      count >= kNoRow - 2) {
    fail(kLimit,
         "a tree by id and parent needs memory for each row, and the budget ran out after {}. Give "
         "a larger --memory.",
         counted(places_.size(), "row"));
  }
  if (key_bounds_.empty()) key_bounds_.push_back(0);
  for (std::size_t i = 0; i < rows.size; ++i) {
    key_bounds_.push_back(keys_.size() + rows.key_ends[i]);
    places_.push_back(rows.place(i));
  }
  keys_.append(keys);
}

Record Nodes::sort_key(std::uint32_t row) const {
  const std::string_view key = whole_key(row);
  return {key.data(), noted_size(key, 1), 0};
}

std::string_view Nodes::id(std::uint32_t row) const {
  const std::string_view key = whole_key(row);
  return {key.data() + noted_size(key, 1), key.data() + noted_size(key, 0)};
}

std::string_view Nodes::parent(std::uint32_t row) const {
  const std::string_view key = whole_key(row);
  return {key.data() + noted_size(key, 0), key.data() + key.size() - 2 * sizeof(std::uint32_t)};
}

io::Buffer<std::uint64_t> Nodes::take_places() {
  keys_.release();
  key_bounds_.release();
  return std::move(places_);
}

Links link_rows(const Nodes& nodes, std::string_view missing) {
  Links links;
  IdIndex index(nodes);
  index.probe_all([&](std::uint32_t row) { return nodes.id(row); }, missing,
                  [&](std::uint32_t row, std::uint32_t hash, IdIndex::Slot& slot) {
                    if (slot.row == kNoRow) {
                      slot = {hash, row};
                    } else if (!links.repeated) {
                      links.repeated = {row, slot.row};
                    }
                  });
  if (links.repeated) return links;
  links.parents.assign(nodes.size(), kNoRow);
  index.probe_all([&](std::uint32_t row) { return nodes.parent(row); }, missing,
                  [&](std::uint32_t row, std::uint32_t, const IdIndex::Slot& slot) {
                    links.parents[row] = slot.row;
                    if (slot.row == kNoRow && links.orphans++ == 0) links.first_orphan = row;
                  });
  return links;
}

Ranking rank_rows(const Nodes& nodes, std::span<const std::uint32_t> parents, std::uint64_t roots) {
  Families families(nodes, parents);
  Ranking ranking;
  ranking.ranks.assign(nodes.size(), kNoRow);
  std::uint32_t next_rank = 0;
  io::Buffer<std::uint32_t> pending;
  for (const std::uint32_t root : families.of(nodes.size())) {
    for (pending.push_back(root); !pending.empty();) {
      const std::uint32_t row = pending.back();
      pending.resize(pending.size() - 1);
      ranking.ranks[row] = next_rank++;
      const auto children = families.of(row);
      for (const std::uint32_t child : children) families.prefetch(child);
      pending.end_at(std::ranges::reverse_copy(children, pending.room(children.size())).out);
    }
    if (roots == 0) continue;
    --roots;
    ranking.limited_rows = next_rank;
  }
  return ranking;
}

std::vector<std::uint32_t> find_cycle(std::span<const std::uint32_t> parents, std::uint32_t row) {
  // After as many steps as there are rows, any walk is inside its cycle.
  for (std::size_t step = 0; step < parents.size(); ++step) row = parents[row];
  std::vector<std::uint32_t> cycle{row};
  while (parents[cycle.back()] != row) cycle.push_back(parents[cycle.back()]);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle));
  return cycle;
}

}  // namespace rowsort::engine

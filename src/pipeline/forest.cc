#include "pipeline/forest.h"

#include <algorithm>
#include <array>
#include <functional>
#include <mutex>

#include "base/fail.h"
#include "base/text.h"

namespace rowsort::pipeline {
namespace {

using sorting::KeyedBatch;
using sorting::noted_size;
using sorting::Record;

// Calls work(begin, end) for consecutive parts of `count` items, in parallel.
void in_parts(std::size_t count, const Tuning& tuning,
              const std::function<void(std::size_t begin, std::size_t end)>& work) {
  class PartWorker : public Worker {
   public:
    PartWorker(std::size_t all, std::size_t part,
               const std::function<void(std::size_t, std::size_t)>& each)
        : count_(all), part_(part), work_(each) {}
    bool claim(std::uint64_t ticket) override { return ticket * part_ < count_; }
    void work(std::uint64_t ticket) override {
      work_(ticket * part_, std::min(count_, (ticket + 1) * part_));
    }

   private:
    std::size_t count_;
    std::size_t part_;
    const std::function<void(std::size_t, std::size_t)>& work_;
  };
  const std::size_t part = std::size_t{32} * tuning.batch_rows;
  WorkerGroup().run(std::min<std::size_t>(tuning.threads, count / part + 1),
                    [&] { return std::make_unique<PartWorker>(count, part, work); });
}

// Finds rows by id. Each step of a look-up misses the cache, so a batch of them takes each step
// together.
class IdIndex {
 public:
  static constexpr std::uint32_t kBatch = 64;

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
  void probe(std::size_t begin, std::size_t end, bool expects_hits, TextOf text_of,
             std::string_view missing, Visit visit) {
    std::array<std::uint64_t, kBatch> hashes{};
    std::array<std::uint32_t, kBatch> likely{};
    for (auto first = static_cast<std::uint32_t>(begin); first < end; first += kBatch) {
      const std::size_t count = std::min<std::size_t>(kBatch, end - first);
      for (std::uint32_t i = 0; i < count; ++i) {
        hashes[i] = std::hash<std::string_view>()(text_of(first + i));
        __builtin_prefetch(&slots_[home(hashes[i])]);
      }
      for (std::uint32_t i = 0; expects_hits && i < count; ++i) {
        const std::uint32_t row = find(hashes[i], [](std::uint32_t) { return true; }).row;
        likely[i] = row == kNoRow ? first : row;
        nodes_.prefetch_bounds(likely[i]);
      }
      for (std::uint32_t i = 0; expects_hits && i < count; ++i) nodes_.prefetch_key(likely[i]);
      for (std::uint32_t i = 0; i < count; ++i) {
        const std::string_view text = text_of(first + i);
        if (text == missing) continue;
        visit(first + i, static_cast<std::uint32_t>(hashes[i]), find(text, hashes[i]));
      }
    }
  }

  // A column of parents that has gaps is often saved as floats. This finds the row of 1 for 1.0.
  std::uint32_t find_whole(std::string_view key) {
    const std::string_view text = key.substr(0, key.size() - 1);  // a key has one closing byte
    const std::size_t point = text.find_last_not_of('0');
    if (point >= text.size() - 1 || text[point] != '.') return kNoRow;
    const std::string id = std::string(text.substr(0, point)) + key.back();
    return find(id, std::hash<std::string_view>()(id)).row;
  }

 private:
  [[nodiscard]] std::size_t home(std::uint64_t hash) const {
    __extension__ using Wide = unsigned __int128;
    return static_cast<std::size_t>((Wide{hash} * slots_.size()) >> 64);
  }

  template <class IsWanted>
  Slot& find(std::uint64_t hash, IsWanted is_wanted) {
    for (std::size_t i = home(hash);; i = i + 1 == slots_.size() ? 0 : i + 1) {
      Slot& slot = slots_[i];
      if (slot.row == kNoRow) return slot;
      if (slot.hash == static_cast<std::uint32_t>(hash) && is_wanted(slot.row)) return slot;
    }
  }
  Slot& find(std::string_view id, std::uint64_t hash) {
    return find(hash, [&](std::uint32_t row) { return nodes_.id(row) == id; });
  }

  const Nodes& nodes_;
  Buffer<Slot> slots_;
};

// Each row's children, in order. The roots are the children of the row after the last.
class Families {
 public:
  Families(const Nodes& nodes, std::span<const std::uint32_t> parents, const Tuning& tuning) {
    const std::uint32_t rows = nodes.size();
    const auto parent_of = [&](std::uint32_t row) { return std::min(parents[row], rows); };
    bounds_.assign(std::size_t{rows} + 3, 0);
    for (std::uint32_t row = 0; row < rows; ++row) ++bounds_[parent_of(row) + 2];
    for (std::size_t i = 1; i < bounds_.size(); ++i) bounds_[i] += bounds_[i - 1];
    children_.resize(rows);
    for (std::uint32_t row = 0; row < rows; ++row) children_[bounds_[parent_of(row) + 1]++] = row;
    // From the last, since the roots are likely to be the largest family.
    in_parts(std::size_t{rows} + 1, tuning, [&](std::size_t begin, std::size_t end) {
      sort(nodes, rows + 1 - end, rows + 1 - begin);
    });
  }

  void prefetch_bounds(std::uint32_t row) const { __builtin_prefetch(&bounds_[row]); }
  void prefetch_children(std::uint32_t row) const { __builtin_prefetch(&children_[bounds_[row]]); }

  std::span<std::uint32_t> of(std::size_t row) {
    return {children_.data() + bounds_[row], bounds_[row + 1] - bounds_[row]};
  }

 private:
  // Siblings may lie anywhere in the input, so their keys are fetched ahead.
  void sort(const Nodes& nodes, std::size_t first_parent, std::size_t end_parent) {
    constexpr std::uint32_t kAhead = 24;
    const std::uint32_t last = bounds_[end_parent] - 1;
    Buffer<Record> keys;
    sorting::KeySorter order;
    for (std::size_t parent = first_parent; parent < end_parent; ++parent) {
      const std::span<std::uint32_t> siblings = of(parent);
      keys.clear();
      for (std::uint32_t at = bounds_[parent]; at < bounds_[parent + 1]; ++at) {
        nodes.prefetch_bounds(children_[std::min(at + 2 * kAhead, last)]);
        nodes.prefetch_key(children_[std::min(at + kAhead, last)]);
        if (siblings.size() == 1) break;
        keys.push_back(nodes.sort_key(children_[at]));
        keys.back().payload_size = children_[at];  // the sorter does not read it
      }
      if (siblings.size() == 2) {
        if (sorting::compare_keys(keys[0].key_view(), keys[1].key_view()) > 0) {
          std::swap(siblings[0], siblings[1]);
        }
      } else if (siblings.size() > 2) {
        order.sort(keys);
        for (std::size_t rank = 0; rank < siblings.size(); ++rank) {
          siblings[rank] = keys[order[rank]].payload_size;
        }
      }
    }
  }

  Buffer<std::uint32_t> bounds_;
  Buffer<std::uint32_t> children_;
};

// The rows that descend from a root, a generation at a time. Unlike a walk in depth, this knows
// its next steps early enough to fetch them.
struct Generations {
  Buffer<std::uint32_t> rows;      // the first stands for the parent of the roots
  Buffer<std::uint32_t> children;  // those of rows[i] are from children[i] up to children[i + 1]

  Generations(Families families, std::uint32_t count) {
    constexpr std::size_t kAhead = 16;
    rows.reserve(std::size_t{count} + 1);
    children.reserve(std::size_t{count} + 2);
    rows.push_back(count);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      families.prefetch_bounds(rows[std::min(i + 2 * kAhead, rows.size() - 1)]);
      families.prefetch_children(rows[std::min(i + kAhead, rows.size() - 1)]);
      children.push_back(static_cast<std::uint32_t>(rows.size()));
      rows.append(families.of(rows[i]));
    }
    children.push_back(static_cast<std::uint32_t>(rows.size()));
  }
};

}  // namespace

class Nodes::Collector : public sorting::BatchConsumer {
 public:
  explicit Collector(Nodes& nodes) : nodes_(nodes) {}
  void accept(const KeyedBatch& rows) override { nodes_.add(rows); }

 private:
  Nodes& nodes_;
};

sorting::Consumers Nodes::collect(const sorting::Estimate& estimate, std::uint64_t table_bytes) {
  // Memory that is not touched costs nothing, and growing would copy in a worker's turn.
  constexpr double kMargin = 1.25;
  const auto reserve = [&](auto& buffer, double count) {
    buffer.reserve(std::min(static_cast<std::uint64_t>(kMargin * count), memory_ / 32));
  };
  const double rows = estimate.scale * static_cast<double>(estimate.keys.size());
  reserve(keys_, static_cast<double>(left_after(estimate.stored_bytes, table_bytes)));
  reserve(key_bounds_, rows);
  reserve(offsets_, rows);
  return [this](WorkerGroup&) { return std::make_unique<Collector>(*this); };
}

void Nodes::add(const KeyedBatch& rows) {
  // Its offset and key bound, its links and rank, and its entries while its siblings are sorted.
  constexpr std::uint64_t kBytesPerRow = 72;
  const std::string_view keys(rows.keys, rows.key_ends[rows.size - 1]);
  const std::uint64_t count = offsets_.size() + rows.size;
  const std::uint64_t key_bytes = keys_.size() + keys.size();
  // A buffer is held twice while it grows.
  if (key_bytes + std::max(count * kBytesPerRow, key_bytes + count * 32) > memory_ ||
      count >= kNoRow - 2) {
    fail(kLimit,
         "a tree by id and parent needs memory for each row, and the budget ran out after {}. Give "
         "a larger --memory.",
         counted(offsets_.size(), "row"));
  }
  if (key_bounds_.empty()) key_bounds_.push_back(0);
  for (std::size_t i = 0; i < rows.size; ++i) {
    key_bounds_.push_back(keys_.size() + rows.key_ends[i]);
    offsets_.push_back(rows.offset(i));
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

void Nodes::free_keys() {
  keys_.release();
  key_bounds_.release();
}

Links link_rows(const Nodes& nodes, std::string_view missing, const Tuning& tuning) {
  Links links;
  IdIndex index(nodes);
  index.probe(
      0, nodes.size(), false, [&](std::uint32_t row) { return nodes.id(row); }, missing,
      [&](std::uint32_t row, std::uint32_t hash, IdIndex::Slot& slot) {
        if (slot.row == kNoRow) {
          slot = {hash, row};
        } else if (!links.repeated) {
          links.repeated = {row, slot.row};
        }
      });
  if (links.repeated) return links;

  links.parents.resize(nodes.size());
  std::mutex mutex;
  in_parts(nodes.size(), tuning, [&](std::size_t begin, std::size_t end) {
    Links part;
    std::fill(links.parents.begin() + begin, links.parents.begin() + end, kNoRow);
    index.probe(
        begin, end, true, [&](std::uint32_t row) { return nodes.parent(row); }, missing,
        [&](std::uint32_t row, std::uint32_t, const IdIndex::Slot& slot) {
          const std::uint32_t parent =
              slot.row != kNoRow ? slot.row : index.find_whole(nodes.parent(row));
          if (parent != row) links.parents[row] = parent;
          if (parent == kNoRow && part.orphans++ == 0) part.first_orphan = row;
        });
    const std::lock_guard lock(mutex);
    links.orphans += part.orphans;
    links.first_orphan = std::min(links.first_orphan, part.first_orphan);
  });
  return links;
}

Ranking rank_rows(Nodes& nodes, std::span<const std::uint32_t> parents, std::uint64_t roots,
                  const Tuning& tuning) {
  Families families(nodes, parents, tuning);
  nodes.free_keys();
  const Generations tree(std::move(families), nodes.size());

  // From the last, sums[i] counts the rows in the subtrees of rows[i] and all after it. The sums
  // may wrap, since only their differences are used.
  const std::size_t count = tree.rows.size();
  Buffer<std::uint32_t> sums(count + 1);
  sums[count] = 0;
  for (std::size_t i = count; i-- > 1;) {
    sums[i] = sums[i + 1] + 1 + sums[tree.children[i]] - sums[tree.children[i + 1]];
  }
  Ranking ranking;
  ranking.limited_rows = sums[1] - sums[1 + std::min<std::uint64_t>(roots, tree.children[1] - 1)];
  ranking.ranks.assign(nodes.size(), kNoRow);
  // From the first, each sum gives way to the row's rank.
  sums[0] = UINT32_MAX;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t base = sums[i] + 1 + sums[tree.children[i]];
    for (std::size_t child = tree.children[i]; child < tree.children[i + 1]; ++child) {
      ranking.ranks[tree.rows[child]] = sums[child] = base - sums[child];
    }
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

}  // namespace rowsort::pipeline

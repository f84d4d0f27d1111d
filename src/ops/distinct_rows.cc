#include "ops/distinct_rows.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "ops/deferred_sort.h"

namespace rowsort::ops {
namespace {

using Tally = DistinctRows::Tally;

std::uint64_t hash_of(std::string_view content) { return std::hash<std::string_view>()(content); }

void count_repeat(Tally& tally, std::uint64_t place) {
  if (++tally.count == 2) tally.second = place;
}

// Rows with their tallies, in a temporary file, to be read back in the stable order of a number.
class TalliedRows : sorting::Sink {
 public:
  using Use = std::function<void(std::string_view row, const Tally& tally, bool ties)>;

  explicit TalliedRows(const Budget& budget) : sort_(budget, 0) {}

  void add(std::uint64_t number, std::string_view row, const Tally& tally) {
    // The key, and then the payload.
    record_.resize(sizeof number + sizeof tally);
    store(record_.data(), __builtin_bswap64(number));
    store(record_.data() + sizeof number, tally);
    record_.append(row);
    sort_.add(record_.view().substr(0, sizeof number), record_.view().substr(sizeof number));
  }

  // Only once.
  void read(Monitor& monitor, Use use) {
    record_.release();
    use_ = std::move(use);
    sort_.drain(monitor, *this);
  }

 private:
  void write(const sorting::SortedRows& rows) override {
    for (std::size_t i = 0; i < rows.size; ++i) {
      const std::string_view payload = rows.row(i);
      use_(payload.substr(sizeof(Tally)), load<Tally>(payload.data()),
           rows.boundaries[i] == sorting::Boundary::kTie);
    }
  }

  DeferredSort sort_;
  Bytes record_;
  Use use_;
};

}  // namespace

// Rows meet their repeats in the order of their hashes, and then return to that of their places.
class DistinctRows::Overflow {
 public:
  explicit Overflow(DistinctRows& owner) : owner_(owner), by_hash_(owner.budget_) {}

  void add(std::string_view row, std::uint64_t place, std::uint64_t hash) {
    by_hash_.add(hash, row, {.first = place});
  }

  void give(const Use& use) {
    TalliedRows by_place(owner_.budget_);
    // Those of one hash: nearly always one.
    std::vector<std::pair<Bytes, Tally>> firsts;
    const auto pass_on_firsts = [&] {
      for (const auto& [row, tally] : firsts) by_place.add(tally.first, row.view(), tally);
      firsts.clear();
    };
    by_hash_.read(owner_.monitor_, [&](std::string_view row, const Tally& tally, bool ties) {
      if (!ties) pass_on_firsts();
      for (auto& [first, its_tally] : firsts) {
        if (owner_.have_one_content(first.view(), row)) return count_repeat(its_tally, tally.first);
      }
      firsts.emplace_back(Bytes(), tally).first.append(row);
    });
    pass_on_firsts();
    by_place.read(owner_.monitor_,
                  [&](std::string_view row, const Tally& tally, bool) { use(row, tally); });
  }

 private:
  DistinctRows& owner_;
  TalliedRows by_hash_;
};

// A buffer that grows holds its old bytes beside the new.
DistinctRows::DistinctRows(RowContent content, Budget budget, Monitor& monitor)
    : content_(std::move(content)),
      budget_(std::move(budget)),
      monitor_(monitor),
      room_(content_ ? tune(budget_).memory / 3 : 0) {}

DistinctRows::~DistinctRows() = default;

std::string_view DistinctRows::row_at(std::size_t index) const {
  const std::uint64_t begin = index == 0 ? 0 : entries_[index - 1].end;
  return {text_.data() + begin, entries_[index].end - begin};
}

bool DistinctRows::have_one_content(std::string_view a, std::string_view b) {
  if (a == b) return true;
  scratch_ = content_(a);
  return scratch_ == content_(b);
}

void DistinctRows::hold(std::string_view row, std::uint64_t place, std::uint64_t hash) {
  last_ = entries_.size();
  text_.append(row);
  entries_.push_back({text_.size(), hash, {.first = place}});
}

void DistinctRows::index_entries() {
  slots_.assign(std::bit_ceil(4 * entries_.size() + 16), 0);
  const std::size_t mask = slots_.size() - 1;
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    std::size_t slot = entries_[index].hash & mask;
    while (slots_[slot] != 0) slot = (slot + 1) & mask;
    slots_[slot] = index + 1;
  }
}

void DistinctRows::add(std::string_view row, std::uint64_t place) {
  if (entries_.empty()) return hold(row, place, 0);
  if (!content_ || row == row_at(last_)) return count_repeat(entries_[last_].tally, place);
  if (slots_.empty()) entries_[0].hash = hash_of(content_(row_at(0)));
  if (2 * entries_.size() > slots_.size()) index_entries();
  add_by_hash(row, place, hash_of(content_(row)));
}

void DistinctRows::add_by_hash(std::string_view row, std::uint64_t place, std::uint64_t hash) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = hash & mask;
  for (; slots_[slot] != 0; slot = (slot + 1) & mask) {
    const std::size_t index = slots_[slot] - 1;
    if (entries_[index].hash != hash || !have_one_content(row_at(index), row)) continue;
    last_ = index;
    return count_repeat(entries_[index].tally, place);
  }
  constexpr std::size_t kEntryBytes = sizeof(Entry) + 8 * sizeof(std::uint32_t);
  if (!overflow_ && text_.size() + row.size() + entries_.size() * kEntryBytes > room_) {
    overflow_ = std::make_unique<Overflow>(*this);
  }
  if (overflow_) return overflow_->add(row, place, hash);
  hold(row, place, hash);
  slots_[slot] = static_cast<std::uint32_t>(entries_.size());
}

void DistinctRows::give_early(const Use& use) {
  for (; given_ < entries_.size(); ++given_) use(row_at(given_), entries_[given_].tally);
}

void DistinctRows::end_tie(const Use& use) {
  give_early(use);
  given_ = 0;
  text_.clear();
  entries_.clear();
  slots_.clear();
  if (!overflow_) return;
  text_.release();
  entries_.release();
  slots_.release();
  std::exchange(overflow_, nullptr)->give(use);
}

}  // namespace rowsort::ops

#include "sort/strays.h"

#include <algorithm>
#include <memory>

#include "sort/key_sorter.h"

namespace rowsort::sorting {
namespace {

// A batch may end with rows that belong far below, and only the next batch shows it.
constexpr std::size_t kTailRows = 8;

// Sets `kept` to the indexes of a longest subsequence that never descends. `before` is scratch.
template <class KeyAt>
void find_ascending(std::size_t count, KeyAt key, Buffer<std::uint32_t>& kept,
                    Buffer<std::uint32_t>& before) {
  kept.resize(count);
  before.resize(count);
  // ends[n] is the least last row of any such subsequence of n + 1 rows.
  std::uint32_t* const ends = kept.data();
  std::size_t size = 0;
  std::uint32_t last = 0;  // of the longest
  std::string_view last_key = count > 0 ? key(0) : std::string_view();
  for (std::uint32_t row = 0; row < count; ++row) {
    const std::string_view own = key(row);
    std::size_t place = size;
    if (compare_keys(own, last_key) < 0) [[unlikely]] {
      const auto is_passed = [&](std::uint32_t other) {
        return compare_keys(own, key(other)) >= 0;
      };
      place = std::partition_point(ends, ends + size, is_passed) - ends;
    }
    before[row] = place == size ? last : ends[left_after(place, 1)];
    ends[place] = row;
    if (place + 1 < size) continue;
    size = place + 1;
    last = row;
    last_key = own;
  }
  kept.resize(size);
  if (size == count) return;
  for (std::size_t i = size - 1; i > 0; --i) ends[i - 1] = before[ends[i]];
}

PlacedRow placed(const KeyedBatch& rows, std::size_t i) {
  return {rows.key(i), rows.payload(i), rows.offset(i)};
}

void set_to_key_of(RowCopies& one, const PlacedRow& row) {
  one.clear();
  one.add({row.key, {}, row.offset});
}

}  // namespace

bool seems_nearly_sorted(const KeySample& sample, const Tuning& tuning) {
  const std::vector<std::string_view> keys = sample.keys();
  Buffer<std::uint32_t> kept;
  Buffer<std::uint32_t> scratch;
  find_ascending(keys.size(), [&](std::size_t i) { return keys[i]; }, kept, scratch);
  // A few keys are in order by chance.
  return keys.size() > 2 * tuning.rows_per_stray &&
         (keys.size() - kept.size()) * tuning.rows_per_stray < keys.size();
}

void RowCopies::add(const PlacedRow& row) {
  entries_.push_back({bytes_.size(), row.offset, row.anchor,
                      static_cast<std::uint32_t>(row.key.size()),
                      static_cast<std::uint32_t>(row.payload.size())});
  bytes_.append(row.key);
  bytes_.append(row.payload);
}

void RowCopies::reserve_times(std::uint64_t factor) {
  bytes_.reserve(factor * bytes_.size());
  entries_.reserve(factor * entries_.size());
}

void RowCopies::clear() {
  bytes_.clear();
  entries_.clear();
}

PlacedRow RowCopies::operator[](std::size_t i) const {
  const Entry& entry = entries_[i];
  const char* const key = bytes_.data() + entry.at;
  return {{key, entry.key_size},
          {key + entry.key_size, entry.payload_size},
          entry.offset,
          entry.anchor};
}

class StrayFinder::Consumer : public BatchConsumer {
 public:
  explicit Consumer(StrayFinder& finder) : finder_(finder) {}

  void prepare(const KeyedBatch& keyed) override {
    const KeyedBatch rows = keyed;  // a copy, which no store can alias
    find_ascending(rows.size, [&](std::size_t i) { return rows.key(i); }, ascending_, scratch_);
    find_outliers(rows);
  }
  void accept(const KeyedBatch& rows) override {
    staying_ = finder_.accept(rows, ascending_, outliers_);
    landmarks_ = finder_.next_landmarks(staying_.size());
  }
  void finish(const KeyedBatch& rows) override {
    if (landmarks_ != nullptr) landmarks_->take(rows, staying_);
  }
  void make_room(std::uint64_t bytes) override { finder_.check_allowance(bytes); }
  [[nodiscard]] bool has_given_up() const override { return finder_.has_given_up_; }

 private:
  void find_outliers(const KeyedBatch& rows) {
    outliers_.clear();
    const std::uint32_t* next = ascending_.begin();
    for (std::uint32_t row = 0; outliers_.size() + ascending_.size() < rows.size; ++row) {
      if (next != ascending_.end() && *next == row) {
        ++next;
        continue;
      }
      const PlacedRow outlier = placed(rows, row);
      const auto is_past = [&](std::uint32_t other) {
        return !outlier.comes_before(rows.key(other), rows.offset(other));
      };
      const auto place = std::ranges::partition_point(ascending_, is_past) - ascending_.begin();
      outliers_.push_back({row, static_cast<std::uint32_t>(place)});
    }
  }

  StrayFinder& finder_;
  Buffer<Outlier> outliers_;
  Buffer<std::uint32_t> ascending_;
  Buffer<std::uint32_t> scratch_;
  std::span<const std::uint32_t> staying_;
  Landmarks* landmarks_ = nullptr;
};

Consumers StrayFinder::add() {
  return [this](WorkerGroup&) { return std::make_unique<Consumer>(*this); };
}

// Gives up the fewest rows that it can on either side of the border between two batches. Returns
// how many of `ascending` those are.
std::size_t StrayFinder::join(const KeyedBatch& rows, std::span<const std::uint32_t> ascending) {
  const auto count_below = [&](std::size_t tail_rows) -> std::size_t {
    if (tail_rows == 0 && floor_.size() == 0) return 0;
    const std::string_view last = (tail_rows > 0 ? tail_[tail_rows - 1] : floor_[0]).key;
    const auto is_below = [&](std::uint32_t row) { return compare_keys(rows.key(row), last) < 0; };
    return std::ranges::partition_point(ascending, is_below) - ascending.begin();
  };
  std::size_t kept = tail_.size();
  std::size_t skipped = count_below(kept);
  for (std::size_t fewer = kept; skipped > 0 && fewer-- > 0;) {
    if (const std::size_t below = count_below(fewer); kept - fewer + below < skipped) {
      kept = fewer;
      skipped = below;
    }
  }
  for (std::size_t i = kept; i < tail_.size(); ++i) strays_.add(tail_[i]);
  if (kept > 0) set_to_key_of(floor_, tail_[kept - 1]);
  tail_.clear();
  return skipped;
}

std::span<const std::uint32_t> StrayFinder::accept(const KeyedBatch& rows,
                                                   std::span<const std::uint32_t> ascending,
                                                   std::span<const Outlier> outliers) {
  const std::size_t skipped = join(rows, ascending);
  const auto backbone = ascending.subspan(skipped);
  const std::uint64_t begin = rows.offset(0);
  patches_.push_back({begin, rows.first_offset + rows.payload_ends[rows.size - 1], rows.size});
  floors_.add(floor_.size() > 0 ? floor_[0] : PlacedRow());

  const std::size_t sure = left_after(backbone.size(), kTailRows);
  for (const std::uint32_t row : ascending.first(skipped)) strays_.add(placed(rows, row));
  for (const auto [row, place] : outliers) {
    PlacedRow stray = placed(rows, row);
    if (place > skipped && place < skipped + sure) {
      stray.anchor = rows.offset(ascending[place]);
      ++near_strays_;
    }
    strays_.add(stray);
  }

  if (sure > 0) set_to_key_of(floor_, placed(rows, backbone[sure - 1]));
  for (const std::uint32_t row : backbone.subspan(sure)) tail_.add(placed(rows, row));
  seen_bytes_ += patches_.back().end - begin;
  check_allowance(0);
  // The first patches show how many strays to expect. Growing would hold up every thread.
  if (constexpr std::size_t kEnoughPatches = 8; patches_.size() == kEnoughPatches) {
    const std::uint64_t held = strays_.bytes() + strays_.size() * sizeof(PlacedRow) + 1;
    strays_.reserve_times(
        std::min(2 * tuning_.table_bytes / seen_bytes_, tuning_.stray_bytes / 2 / held));
  }
  return backbone.first(sure);
}

// They pay only if most patches get strays from afar, whose places would take their keys to find.
Landmarks* StrayFinder::next_landmarks(std::size_t rows) {
  Landmarks& landmarks = landmarks_.emplace_back();
  if (strays_.size() <= 2 * near_strays_ + patches_.size()) return nullptr;
  landmark_bytes_ += rows * sizeof(std::uint64_t);
  return landmark_bytes_ <= tuning_.stray_bytes / 4 ? &landmarks : nullptr;
}

void StrayFinder::anchor_by_landmarks() {
  for_each_index(landmark_bytes_ > 0 ? patches_.size() : 0, tuning_.threads, [&](std::size_t i) {
    const Landmarks landmarks = std::move(landmarks_[i]);
    const std::span<const PlacedRow> inserted = patches_[i].inserted;
    for (PlacedRow& row :
         std::span(by_key_).subspan(inserted.data() - by_key_.data(), inserted.size())) {
      if (row.anchor == 0) row.anchor = landmarks.anchor_of(row.key, row.offset);
    }
  });
  landmarks_.clear();
}

void StrayFinder::check_allowance(std::uint64_t more) {
  // A stray is listed three times and sorted. Its bytes are held twice while a buffer grows.
  constexpr std::uint64_t kStrayBytes = 4 * sizeof(PlacedRow);
  constexpr std::uint64_t kPatchBytes = 4 * sizeof(Patch) + sizeof(Landmarks);
  const std::uint64_t held = 2 * (strays_.bytes() + floors_.bytes() + tail_.bytes()) +
                             kStrayBytes * strays_.size() + kPatchBytes * patches_.size();
  // Disorder may bunch, so the rows seen so far get some of the others' share.
  const std::uint64_t share = (2 * seen_bytes_ + tuning_.table_bytes / 4) / tuning_.rows_per_stray;
  if (held + more <= tuning_.stray_bytes && strays_.bytes() <= share) return;
  has_given_up_ = true;
  strays_ = {};  // a long row may need the room
}

std::vector<Patch> StrayFinder::finish() {
  by_offset_.resize(strays_.size());
  for (std::size_t i = 0; i < strays_.size(); ++i) by_offset_[i] = strays_[i];
  std::ranges::sort(by_offset_, {}, &PlacedRow::offset);

  Buffer<Record> records(strays_.size());
  std::ranges::transform(by_offset_, records.begin(), [](const PlacedRow& row) {
    return Record{row.key.data(), static_cast<std::uint32_t>(row.key.size()), 0};
  });
  KeySorter order;
  order.sort(records);
  by_key_.resize(strays_.size());
  for (std::size_t rank = 0; rank < by_key_.size(); ++rank) by_key_[rank] = by_offset_[order[rank]];

  std::span<const PlacedRow> removed = by_offset_;
  std::span<const PlacedRow> inserted = by_key_;
  const auto take_while = [](std::span<const PlacedRow>& rows, const auto& is_taken) {
    const auto taken = rows.first(std::ranges::partition_point(rows, is_taken) - rows.begin());
    rows = rows.subspan(taken.size());
    return taken;
  };
  for (std::size_t i = 0; i < patches_.size(); ++i) {
    Patch& patch = patches_[i];
    const bool is_last = i + 1 == patches_.size();
    const PlacedRow next = is_last ? PlacedRow() : floors_[i + 1];
    patch.removed =
        take_while(removed, [&](const PlacedRow& row) { return row.offset < patch.end; });
    patch.inserted = take_while(inserted, [&](const PlacedRow& row) {
      return is_last || (!next.key.empty() && row.comes_before(next.key, next.offset));
    });
    patch.rows += patch.inserted.size() - patch.removed.size();
  }
  anchor_by_landmarks();
  return std::move(patches_);
}

}  // namespace rowsort::sorting

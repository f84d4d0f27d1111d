#include "engine/dealer.h"

#include <algorithm>

namespace rowsort::engine {
namespace {

constexpr BucketId kDropped = UINT16_MAX;
constexpr std::size_t kRowsAhead = 8;

}  // namespace

DealRules::DealRules(const Splitters& splitters, const Selection& selection, std::size_t first,
                     std::size_t end)
    : classifier(splitters) {
  const auto most_equal = static_cast<std::uint32_t>(
      selection.unique ? 1
                       : std::min<std::uint64_t>(selection.limit.value_or(UINT64_MAX), UINT32_MAX));
  for (std::size_t bucket = 0; bucket < splitters.buckets(); ++bucket) {
    const BucketBounds& bounds = splitters.bounds()[bucket];
    // Groups span buckets, so they need whole keys.
    stripped.push_back(selection.per_group ? 0 : bounds.shared);
    const std::uint32_t quota = bounds.all_equal ? most_equal : UINT32_MAX;
    quotas.push_back(bucket >= first && bucket < end ? quota : 0);
  }
  if (std::ranges::min(quotas) == UINT32_MAX) quotas.clear();
}

void Dealer::drop_over_quota(std::size_t rows) {
  std::vector<std::uint32_t> left = rules_.quotas;
  for (BucketId& id : std::span(ids_.data(), rows)) {
    if (left[id] == 0) {
      id = kDropped;
    } else {
      --left[id];
    }
  }
}

void Dealer::prepare(const KeyedRows& keyed) {
  const KeyedRows rows = keyed;  // a copy, which the stores below cannot alias
  ids_.resize(rows.size + kRowsAhead);
  std::fill_n(&ids_[rows.size], kRowsAhead, kDropped);
  rules_.classifier.classify(rows, ids_.data());
  if (!rules_.quotas.empty()) drop_over_quota(rows.size);

  // Rows are counted in the high half and bytes in the low, so that a row costs one addition.
  const std::size_t buckets = rules_.stripped.size();
  counts_.assign(buckets, 0);
  std::uint64_t* const counts = counts_.data();
  const BucketId* const ids = ids_.data();
  const std::uint32_t* const stripped = rules_.stripped.data();
  std::uint32_t largest = 0;
  for (std::size_t i = 0; i < rows.size; ++i) {
    const BucketId id = ids[i];
    if (id == kDropped) continue;
    const std::uint32_t size =
        stored::size(rows.key_ends[i] - rows.key_begins[i] - stripped[id], rows.row_size(i));
    counts[id] += (std::uint64_t{1} << 32) + size;
    largest = std::max(largest, size);
  }
  sizes_.largest_record = largest;
  sizes_.rows.resize(buckets);
  sizes_.bytes.resize(buckets);
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    sizes_.rows[bucket] = static_cast<std::uint32_t>(counts[bucket] >> 32);
    sizes_.bytes[bucket] = static_cast<std::uint32_t>(counts[bucket]);
  }
}

void Dealer::accept(const KeyedRows& /*rows*/) {
  if (sizes_.largest_record > 0) reservation_ = store_.reserve(sizes_, crew_);
}

void Dealer::finish(const KeyedRows& keyed) {
  if (!reservation_) return;
  const BucketStore::Reservation reservation = *reservation_;
  reservation_.reset();
  cursors_.resize(rules_.stripped.size());
  char** const cursors = cursors_.data();
  for (std::size_t bucket = 0; bucket < cursors_.size(); ++bucket) {
    cursors[bucket] = reservation.run.slice(bucket).data();
  }

  const KeyedRows rows = keyed;
  const std::size_t buckets = cursors_.size();
  const std::size_t reach =
      64 +
      std::min<std::size_t>((rows.row_ends[rows.size - 1] - rows.row_begins[0]) / rows.size, 256);
  const BucketId* const ids = ids_.data();
  const std::uint32_t* const stripped = rules_.stripped.data();
  for (std::size_t i = 0; i < rows.size; ++i) {
    const BucketId id = ids[i];
    if (id == kDropped) continue;
    // Slices lie far apart, and each store to a line that is not in the cache holds up the rest.
    if (const BucketId soon = ids[i + kRowsAhead]; soon < buckets) {
      for (std::size_t at = 0; at <= reach; at += 64) __builtin_prefetch(cursors[soon] + at, 1);
    }
    const std::uint32_t key = rows.key_begins[i] + stripped[id];
    cursors[id] = stored::write(cursors[id], rows.keys + key, rows.key_ends[i] - key,
                                rows.text + rows.row_begins[i], rows.row_size(i));
  }
  store_.publish(reservation, crew_);
}

}  // namespace rowsort::engine

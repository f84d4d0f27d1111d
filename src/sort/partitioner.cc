#include "sort/partitioner.h"

#include <algorithm>
#include <cassert>

namespace rowsort::sorting {
namespace {

constexpr std::size_t kRowsAhead = 8;

}  // namespace

PartitionRules::PartitionRules(const Splitters& splitters, const Demand& demand, std::size_t first,
                               std::size_t end)
    : classifier(splitters), key_tails(demand.key_tails) {
  const auto max_equal = static_cast<std::uint32_t>(
      std::min({demand.rows_per_key, demand.whole_ties ? UINT64_MAX : demand.rows_per_group,
                std::uint64_t{UINT32_MAX}}));
  for (std::size_t bucket = 0; bucket < splitters.buckets(); ++bucket) {
    const BucketBounds& bounds = splitters.bounds()[bucket];
    // Groups and ordered ties span buckets, so they need whole keys. So do tails.
    const bool is_whole = demand.groups || demand.orders_ties || demand.key_tails;
    stripped.push_back(is_whole ? 0 : bounds.shared);
    const std::uint32_t quota = bounds.all_equal ? max_equal : UINT32_MAX;
    quotas.push_back(bucket >= first && bucket < end ? quota : 0);
  }
  if (std::ranges::min(quotas) == UINT32_MAX) quotas.clear();
}

void Partitioner::drop_over_quota(std::size_t rows) {
  std::vector<std::uint32_t> left = rules_.quotas;
  for (BucketId& id : std::span(ids_.data(), rows)) {
    if (left[id] == 0) {
      id = kNoBucket;
    } else {
      --left[id];
    }
  }
}

void Partitioner::prepare(const KeyedBatch& keyed) {
  const KeyedBatch rows = keyed;  // a copy, which the stores below cannot alias
  assert(is_padded(rows.key(rows.size - 1)));
  assert(is_padded({rows.payloads, rows.payload_ends[rows.size - 1]}));
  ids_.resize(rows.size + kRowsAhead);
  std::fill_n(&ids_[rows.size], kRowsAhead, kNoBucket);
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
    if (id == kNoBucket) continue;
    assert(rows.payload_size(i) > 0 && rows.key(i).size() >= stripped[id]);
    const std::uint32_t size =
        stored::size(rows.key_ends[i] - rows.key_begins[i] - stripped[id], rows.payload_size(i));
    counts[id] += (std::uint64_t{1} << 32) + size;
    largest = std::max(largest, size);
  }
  largest_ = largest;
  slice_sizes_.resize(buckets);
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    slice_sizes_[bucket] = static_cast<std::uint32_t>(counts[bucket]);
  }
  MemorySegment::measure(slice_sizes_, part_sizes_);
}

void Partitioner::accept(const KeyedBatch& /*rows*/) {
  if (largest_ > 0) reservation_ = store_.reserve(part_sizes_, parts_, workers_);
}

void Partitioner::finish(const KeyedBatch& keyed) {
  if (!reservation_) return;
  const BucketStore::Reservation reservation = *reservation_;
  reservation_.reset();
  reservation.segment.lay_out(slice_sizes_, parts_);
  largest_ever_ = std::max(largest_ever_, largest_);
  cursors_.resize(rules_.stripped.size());
  totals_.resize(cursors_.size());
  char** const cursors = cursors_.data();
  for (std::size_t bucket = 0; bucket < cursors_.size(); ++bucket) {
    cursors[bucket] = reservation.segment.slice(bucket).data();
    totals_[bucket].rows += counts_[bucket] >> 32;
    totals_[bucket].bytes += slice_sizes_[bucket];
  }

  const KeyedBatch rows = keyed;
  const std::size_t buckets = cursors_.size();
  const std::size_t bulk = rules_.key_tails
                               ? rows.key_ends[rows.size - 1] - rows.key_begins[0]
                               : rows.payload_ends[rows.size - 1] - rows.payload_begins[0];
  const std::size_t reach = 64 + std::min<std::size_t>(bulk / rows.size, 256);
  const BucketId* const ids = ids_.data();
  const std::uint32_t* const stripped = rules_.stripped.data();
  for (std::size_t i = 0; i < rows.size; ++i) {
    const BucketId id = ids[i];
    if (id == kNoBucket) continue;
    // Slices lie far apart, and each store to a line that is not in the cache holds up the rest.
    if (const BucketId soon = ids[i + kRowsAhead]; soon < buckets) {
      for (std::size_t at = 0; at <= reach; at += 64) __builtin_prefetch(cursors[soon] + at, 1);
    }
    const std::uint32_t key = rows.key_begins[i] + stripped[id];
    cursors[id] = stored::write(cursors[id], rows.keys + key, rows.key_ends[i] - key,
                                rows.payloads + rows.payload_begins[i], rows.payload_size(i));
  }
  store_.publish(reservation, workers_);
}

}  // namespace rowsort::sorting

#include "sort/bucket_store.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/cpu_time.h"

namespace rowsort::sorting {
namespace {

Record* list_records(std::span<const char> bytes, Record* records) {
  const char* const end = bytes.data() + bytes.size();
  for (const char* next = bytes.data(); next < end; next = records++->end()) {
    *records = stored::read(next);
  }
  return records;
}

// Slices are too short, and too far apart, for the CPU to see them coming.
void prefetch(std::span<const char> slice) {
  const std::size_t size = std::min<std::size_t>(slice.size(), 4 * kKiB);
  for (std::size_t at = 0; at < size + 63; at += 64) __builtin_prefetch(slice.data() + at);
}

// How many of so many even parts of the buckets end before `bucket`.
std::size_t parts_before(std::size_t bucket, std::size_t buckets, std::size_t parts) {
  std::size_t count = 0;
  while (first_bucket_of(count + 1, buckets, parts) <= bucket) ++count;
  return count;
}

// Counts one more, and returns the count before; unless that has reached `end`.
std::optional<std::size_t> take_below(std::atomic<std::size_t>& count, std::size_t end) {
  for (std::size_t seen = count; seen < end;) {
    if (count.compare_exchange_weak(seen, seen + 1)) return seen;
  }
  return std::nullopt;
}

}  // namespace

BucketStore::BucketStore(std::vector<BucketBounds> bounds, std::uint64_t capacity,
                         std::uint64_t expected, const Tuning& tuning, SpillSpace& spill)
    : tuning_(tuning),
      bounds_(std::move(bounds)),
      sizes_(bounds_.size()),
      capacity_(capacity),
      halves_{Half{{capacity / 2, expected, tuning}}, Half{{capacity / 2, expected, tuning}}},
      overflows_(expected > 2 * capacity),
      spill_(spill) {}

BucketStore::~BucketStore() {
  if (!spilled_.empty()) spill_.rewind(spilled_.front().begin());
}

BucketStore::Reservation BucketStore::reserve(std::span<const std::uint64_t> sizes,
                                              std::span<char*> parts, WorkerGroup& workers) {
  const std::uint64_t size = std::reduce(sizes.begin(), sizes.end());
  if (!filling_->arena.has_room(size)) {
    empty_older(workers);
    filling_ = older_.exchange(filling_);
    older_state_ = Older::kFull;
  }
  filling_->segments.emplace_back(filling_->arena, sizes, parts);
  ++filling_->writers;
  return {filling_->segments.back(), filling_};
}

void BucketStore::publish(const Reservation& reservation, WorkerGroup& workers) {
  --reservation.half->writers;
  if (overflows_) help_to_spill();
  workers.wake();
}

void BucketStore::count(std::span<const BucketSize> sizes, std::uint32_t largest_record) {
  const std::lock_guard lock(count_mutex_);
  for (std::size_t bucket = 0; bucket < sizes.size(); ++bucket) {
    sizes_[bucket].rows += sizes[bucket].rows;
    sizes_[bucket].bytes += sizes[bucket].bytes;
  }
  largest_record_ = std::max(largest_record_, largest_record);
}

bool BucketStore::has_stripes_to_spill() const {
  const Older state = older_state_;
  return state == Older::kSpilling || (state == Older::kFull && older_.load()->writers == 0);
}

// Returns once no stripe is left to take.
void BucketStore::help_to_spill() {
  Bytes scratch;
  std::unique_lock lock(spill_mutex_);
  while (has_stripes_to_spill()) {
    Half& older = *older_;
    if (older_state_ == Older::kFull) {
      const CountedAs alone(Activity::kSpilling);
      spilled_.emplace_back(spill_, older.segments, first_kept_, buckets());
      taken_stripes_ = written_stripes_ = 0;
    }
    const SpilledSegment& segment = spilled_.back();
    const std::size_t stripe = taken_stripes_++;
    older_state_ = taken_stripes_ < segment.stripes() ? Older::kSpilling : Older::kEnding;
    lock.unlock();
    {
      const CountedAs shared(Activity::kSpilling, tuning_.spill_files);
      segment.write_stripe(stripe, spill_, older.segments, scratch);
    }
    lock.lock();
    if (++written_stripes_ < segment.stripes()) continue;
    const CountedAs alone(Activity::kSpilling);
    end_spill(older);
    older_state_ = Older::kEmpty;
  }
}

void BucketStore::empty_older(WorkerGroup& workers) {
  if (older_state_ == Older::kEmpty) return;
  overflows_ = true;
  while (older_state_ != Older::kEmpty) {
    workers.await([&] { return older_state_ == Older::kEmpty || has_stripes_to_spill(); });
    help_to_spill();
  }
}

void BucketStore::end_spill(Half& half) {
  const std::uint64_t tables = spilled_.size() * (buckets() + 1) * sizeof(std::uint64_t);
  if (tables > tuning_.spill_table_bytes) spilled_.back().drop_table();
  half.segments.clear();
  half.arena.clear();
}

void BucketStore::make_room(std::uint64_t bytes, WorkerGroup& workers) {
  if (resident_bytes() + bytes <= capacity_) return;
  empty_older(workers);
  workers.await([&] { return filling_->writers == 0; });
  spill_all();
}

void BucketStore::spill_all() {
  const CountedAs spilling(Activity::kSpilling);
  for (Half* half : {older_.load(), filling_}) {
    if (!half->segments.empty()) {
      const SpilledSegment& segment =
          spilled_.emplace_back(spill_, half->segments, first_kept_, buckets());
      // Each thread takes the stripes of one file.
      const std::size_t lanes = std::min<std::size_t>(tuning_.spill_files, segment.stripes());
      for_each_index(lanes, tuning_.threads, [&](std::size_t lane) {
        Bytes scratch;
        for (std::size_t stripe = lane; stripe < segment.stripes(); stripe += lanes) {
          segment.write_stripe(stripe, spill_, half->segments, scratch);
        }
      });
      end_spill(*half);
    }
    half->arena.release();
  }
  older_state_ = Older::kEmpty;
  segments_.clear();
}

void BucketStore::finish() {
  if (!spilled_.empty()) return spill_all();
  segments_ = older_.load()->segments;
  segments_.insert(segments_.end(), filling_->segments.begin(), filling_->segments.end());
}

std::uint64_t BucketStore::resident_bytes() const {
  return halves_[0].arena.resident_bytes() + halves_[1].arena.resident_bytes();
}

void BucketStore::load(std::size_t bucket, Bytes& scratch, Buffer<Record>& records) const {
  records.clear();
  records.resize(sizes_[bucket].rows);
  if (!spilled_.empty()) {
    scratch.clear();
    scratch.resize(sizes_[bucket].bytes);
    Cursor cursor{bucket};
    read(cursor, scratch);
    list_records(scratch.view(), records.data());
    return;
  }
  // Each slice, and each entry of a table, lies on a page of its own. Misses of the TLB overlap
  // only in a tight loop.
  constexpr std::size_t kGroup = 64;
  const std::size_t ahead =
      std::clamp<std::uint64_t>(3 * kKiB * segments_.size() / (sizes_[bucket].bytes + 1), 2, 12);
  std::array<std::span<char>, kGroup> slices;
  Record* next = records.data();
  for (std::size_t first = 0; first < segments_.size(); first += kGroup) {
    const std::size_t count = std::min(kGroup, segments_.size() - first);
    for (std::size_t i = 0; i < count; ++i) slices[i] = segments_[first + i].slice(bucket);
    for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(slices[i].data());
    for (std::size_t i = 0; i < count + ahead; ++i) {
      if (i < count) prefetch(slices[i]);
      if (i >= ahead) next = list_records(slices[i - ahead], next);
    }
  }
}

RecordSource BucketStore::source(std::size_t bucket) const {
  return {sizes_[bucket].rows, sizes_[bucket].bytes, largest_record_,
          [this, cursor = Cursor{bucket}](std::span<char> into) mutable { read(cursor, into); }};
}

void BucketStore::read(Cursor& cursor, std::span<char> into) const {
  while (!into.empty()) {
    std::uint64_t left = 0;
    if (spilled_.empty()) {
      const auto rest = segments_[cursor.segment].slice(cursor.bucket).subspan(cursor.offset);
      left = rest.size();
      std::copy_n(rest.data(), std::min(left, into.size()), into.data());
    } else {
      const auto slice = spilled_[cursor.segment].slice(spill_, cursor.bucket);
      left = slice.end - slice.begin - cursor.offset;
      spill_.read_at(slice.end - left, into.first(std::min(left, into.size())));
    }
    if (left > into.size()) {
      cursor.offset += into.size();
      return;
    }
    into = into.subspan(left);
    ++cursor.segment;
    cursor.offset = 0;
  }
}

void BucketStore::discard_passed() {
  const std::size_t regions = filling_->arena.regions();
  while (const auto region =
             take_below(freed_regions_, parts_before(first_kept_, buckets(), regions))) {
    for (Half& half : halves_) half.arena.release(*region);
  }

  // Each hole costs the file system some bookkeeping, so they are few and large.
  const std::size_t steps = std::min<std::size_t>(8, buckets());
  const std::size_t due = parts_before(first_kept_, buckets(), steps) * spilled_.size();
  while (const auto hole = take_below(holes_, due)) {
    const CountedAs shared(Activity::kSpilling, tuning_.spill_files);
    const SpilledSegment& segment = spilled_[*hole % spilled_.size()];
    const std::size_t step = *hole / spilled_.size();
    spill_.discard(segment.slice(spill_, first_bucket_of(step, buckets(), steps)).begin,
                   segment.slice(spill_, first_bucket_of(step + 1, buckets(), steps)).begin);
  }
}

}  // namespace rowsort::sorting

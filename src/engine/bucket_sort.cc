#include "engine/bucket_sort.h"

#include <algorithm>

#include "engine/emit.h"

namespace rowsort::engine {
namespace {

std::size_t bucket_count(const Forecast& forecast, const Tuning& tuning) {
  const auto cost =
      static_cast<std::uint64_t>(forecast.scale * static_cast<double>(forecast.keys.weight()));
  // A small table is best sorted whole, but every thread should have work.
  const std::uint64_t least = tuning.threads > 1 ? 4 * tuning.threads : 1;
  return std::min<std::uint64_t>(std::max(cost / tuning.bucket_bytes, least), tuning.most_buckets);
}

std::size_t buckets_for_limit(const Forecast& forecast, const Splitters& splitters,
                              const Selection& selection) {
  if (!selection.limit || selection.per_group || forecast.scale < 1) return splitters.buckets();
  // Sampled rows are real, so as many as the limit are surely enough. Twice their share of it
  // nearly always are, unless rows that repeat do not count.
  constexpr double kMargin = 32;
  const double twice_share = 2 * static_cast<double>(*selection.limit) / forecast.scale + kMargin;
  const std::uint64_t rank =
      selection.unique || twice_share >= static_cast<double>(*selection.limit)
          ? *selection.limit
          : static_cast<std::uint64_t>(twice_share);
  const auto key = forecast.keys.key_at(rank, selection.unique);
  return key ? splitters.bucket_of(*key) + 1 : splitters.buckets();
}

}  // namespace

Tuning fit_chunks(Tuning tuning, const Forecast& forecast) {
  constexpr double kMargin = 1.25;
  const double wanted =
      kMargin * forecast.keyed_bytes_per_byte * static_cast<double>(tuning.chunk_bytes);
  const double excess = wanted / static_cast<double>(tuning.keyed_bytes);
  if (excess > 1) {
    tuning.chunk_bytes =
        1 + static_cast<std::uint64_t>(static_cast<double>(tuning.chunk_bytes) / excess);
  }
  return tuning;
}

BucketSort::BucketSort(Forecast forecast, const Tuning& tuning, const Selection& selection,
                       io::Monitor& monitor)
    : tuning_(fit_chunks(tuning, forecast)),
      spill_(tuning.temp_dir),
      workshop_{tuning_, selection, spill_, monitor},
      splitters_(forecast.keys.split(bucket_count(forecast, tuning))),
      stored_bytes_(forecast.stored_bytes + forecast.stored_bytes / 8),
      kept_buckets_(buckets_for_limit(forecast, splitters_, selection)) {}

void BucketSort::deal_buckets(std::size_t first, std::size_t end, std::uint64_t expected_bytes) {
  const DealRules rules(splitters_, workshop_.selection, first, end);
  store_.reset();
  store_ = std::make_unique<BucketStore>(
      splitters_.bounds(), tuning_.memory - std::min(tuning_.memory, tuning_.dealer_bytes),
      expected_bytes, spill_);
  pass_(tuning_, [&](Crew& crew) { return std::make_unique<Dealer>(rules, *store_, crew); });
  store_->finish();
}

void BucketSort::deal(Pass pass) {
  pass_ = std::move(pass);
  deal_buckets(0, kept_buckets_, stored_bytes_ / splitters_.buckets() * kept_buckets_);
}

void BucketSort::emit_store(PieceWriter& writer) {
  std::uint64_t bytes = 0;
  for (std::size_t bucket = 0; bucket < store_->buckets(); ++bucket) {
    bytes += store_->size(bucket).bytes;
  }
  workshop_.monitor.begin("writing", bytes);
  emit(*store_, writer, workshop_);
}

std::uint64_t BucketSort::write(io::Output& output) {
  PieceWriter writer(workshop_.selection, output);
  emit_store(writer);
  if (!writer.is_full() && kept_buckets_ < splitters_.buckets()) {
    deal_buckets(kept_buckets_, splitters_.buckets(), stored_bytes_);
    emit_store(writer);
  }
  return writer.rows();
}

}  // namespace rowsort::engine

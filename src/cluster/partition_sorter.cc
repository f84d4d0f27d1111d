#include "cluster/partition_sorter.h"

#include <algorithm>

#include "cluster/routes.h"
#include "engine/emit.h"

namespace rowsort::cluster {

PartitionSorter::PartitionSorter(const Options& options, Blueprint blueprint,
                                 std::uint32_t partition)
    : task_(options, std::move(blueprint)),
      all_equal_(route_to(task_.blueprint.routes, partition).all_equal),
      share_(task_.tuning(0).memory / 3),
      spool_(std::make_unique<io::Spool>(share_, task_.request.budget.temp_dir)) {}

void PartitionSorter::add(std::uint64_t rank, std::string_view blob) {
  Parked parked{rank, spool_->size(), static_cast<std::uint32_t>(blob.size()), 0, 0};
  for (const char* next = blob.data(); next < blob.data() + blob.size(); ++parked.rows) {
    const char* const begin = std::exchange(next, engine::stored::read(next).end());
    parked.largest_record =
        std::max(parked.largest_record, static_cast<std::uint32_t>(next - begin));
  }
  spool_->append(blob);
  blobs_.push_back(parked);
}

std::unique_ptr<engine::BucketStore> PartitionSorter::replay(engine::SpillFile& spill) {
  const std::uint64_t expected = spool_->size() + blobs_.size() * 2 * engine::stored::kSlack;
  auto store = std::make_unique<engine::BucketStore>(
      std::vector<engine::BucketBounds>{{0, all_equal_}}, share_, expected, spill);
  std::ranges::sort(blobs_, {}, &Parked::rank);
  engine::Crew crew;
  for (const Parked& blob : blobs_) {
    const auto reserved = store->reserve({{blob.rows}, {blob.bytes}, blob.largest_record}, crew);
    spool_->read_at(blob.offset, {reserved.run.slice(0).data(), blob.bytes});
    store->publish(reserved, crew);
    task_.monitor.poll();
  }
  store->finish();
  spool_.reset();
  return store;
}

std::uint64_t PartitionSorter::sort_into(io::Output& output) {
  const engine::Tuning tuning = task_.tuning(spool_->size());
  const engine::Selection& selection = task_.blueprint.plan.selection;
  // A spill file is a stack, so a store that is freed before the next one needs its own.
  engine::SpillFile replay_spill(tuning.temp_dir);
  engine::SpillFile spill(tuning.temp_dir);
  const engine::Workshop workshop{tuning, selection, spill, task_.monitor};
  std::unique_ptr<engine::BucketStore> store = replay(replay_spill);
  if (!all_equal_ && store->size(0).bytes > tuning.bucket_bytes) {
    const std::uint64_t held = std::min(store->resident_bytes(), tuning.memory / 2);
    store = redeal(*store, 0, tuning.memory - held, workshop);
  }
  engine::PieceWriter writer(selection, output);
  emit(*store, writer, workshop);
  return writer.rows();
}

std::uint64_t PartitionSorter::write(const std::string& path, std::string_view top,
                                     std::string_view footer) {
  const auto output = io::encode_output(io::open_output(Target::file(path), {}, 1),
                                        task_.blueprint.plan.rules.encoding);
  output->write(top);
  const std::uint64_t rows = blobs_.empty() ? 0 : sort_into(*output);
  output->write(footer);
  output->commit();
  return rows;
}

}  // namespace rowsort::cluster

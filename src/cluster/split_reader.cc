#include "cluster/split_reader.h"

#include <algorithm>

#include "base/fail.h"
#include "cluster/routes.h"
#include "engine/bucket_sort.h"
#include "table/row_cursor.h"

namespace rowsort::cluster {

SplitReader::SplitReader(const Options& options, Blueprint blueprint, const SharedFile& file,
                         std::uint64_t size, std::uint64_t data_end)
    : task_(options, std::move(blueprint)),
      input_(file, task_),
      first_place_(file.index * kPlacesPerInput),
      data_end_(data_end),
      spill_(task_.request.budget.temp_dir) {
  if (input_->size() != size) {
    fail(Error::Kind::kSystem,
         "{}: it changed during the sort, or is not the same file on every machine. Sort it again "
         "once it is complete.",
         input_->name());
  }
}

std::uint64_t SplitReader::guess_start(std::uint64_t offset) {
  const engine::Tuning tuning = task_.tuning(data_end_ - offset);
  const engine::Errand errand;
  engine::ChunkReader reader(task_.blueprint.plan, tuning, errand);
  reader.open_guessing({{&*input_, offset, data_end_}, data_end_, 0});
  return reader.position();
}

std::optional<std::uint64_t> SplitReader::end_of_row(const table::Dialect& dialect,
                                                     std::uint64_t begin, bool in_quotes) {
  const auto tail = tail_of(*input_, begin);
  table::RowCursor row(dialect, {tail.get(), 0, data_end_ - begin},
                       task_.request.budget.row_limit());
  if (in_quotes) row.start_in_quotes();
  std::optional<std::uint64_t> end;
  table::try_rows([&] {
    if (row.next()) end = begin + row.end();
  });
  return end;
}

// A line either starts a row, or goes on with a quoted cell.
std::vector<std::uint64_t> SplitReader::possible_starts(std::uint64_t offset) {
  const auto line = end_of_row({.delimiter = table::Dialect::kOneColumn, .quote = 0}, offset - 1,
                               /*in_quotes=*/false);
  if (!line) return {};
  std::vector<std::uint64_t> starts{*line};
  table::Dialect dialect = task_.blueprint.plan.dialect;
  dialect.quote_is_tentative = false;
  if (dialect.quote == 0 || *line == data_end_) return starts;
  if (const auto row = end_of_row(dialect, *line - 1, /*in_quotes=*/true)) starts.push_back(*row);
  return starts;
}

engine::PassResult SplitReader::read(const Split& split, const engine::Errand& errand,
                                     const engine::Tuning& tuning,
                                     const engine::StageFactory& stages) {
  const std::uint64_t skipped = split.is_guess ? split.begin : 0;
  const auto input = tail_of(*input_, skipped);
  const engine::Stretch stretch{{input.get(), split.begin - skipped, data_end_ - skipped},
                                std::max(split.stop, split.begin) - skipped,
                                first_place_ + skipped};
  engine::PassResult result =
      run_pass(task_.blueprint.plan, {&stretch, 1}, errand, tuning, task_.monitor, stages);
  result.end += skipped;
  return result;
}

engine::PassResult SplitReader::survey(const Split& split, std::vector<std::size_t> keys) {
  const std::uint64_t bytes = split.stop - std::min(split.stop, split.begin);
  return read(split, {.surveyed = std::move(keys)}, task_.tuning(bytes), nullptr);
}

engine::PassResult SplitReader::deal(const Split& split, double position) {
  const Blueprint& blueprint = task_.blueprint;
  const std::uint64_t bytes = split.stop - std::min(split.stop, split.begin);
  engine::Forecast forecast;
  forecast.keyed_bytes_per_byte = blueprint.keyed_bytes_per_byte;
  const engine::Tuning tuning = fit_chunks(task_.tuning(bytes), forecast);
  const engine::Splitters splitters = splitters_of(blueprint.routes);
  const engine::DealRules rules(splitters, blueprint.plan.selection);
  position_ = position;
  store_ = std::make_unique<engine::BucketStore>(
      splitters.bounds(), tuning.memory - std::min(tuning.memory, tuning.dealer_bytes),
      bytes + bytes / 2, spill_);
  engine::PassResult result = read(split, {.keys = true}, tuning, [&](engine::Crew& crew) {
    return std::make_unique<engine::Dealer>(rules, *store_, crew);
  });
  store_->finish();
  return result;
}

std::optional<Blob> SplitReader::next_blob(std::uint64_t size) {
  for (; bucket_ < store_->buckets(); ++bucket_) {
    if (!stream_) stream_.emplace(*store_, bucket_, size);
    if (stream_->next(block_)) {
      return Blob{partition_on(task_.blueprint.routes[bucket_], position_),
                  {block_.bytes.data(), block_.records.back().end()}};
    }
    stream_.reset();
  }
  return std::nullopt;
}

}  // namespace rowsort::cluster

#include "table/early_types.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/fail.h"
#include "base/text.h"
#include "keys/infer/inference.h"
#include "pipeline/scan.h"
#include "table/diagnostics.h"

namespace rowsort::table {
namespace {

// Returns where they end. That depends neither on the budget nor on how a stream arrives.
std::uint64_t pass_first_rows(RowStream& stream, BlockReader& reader, std::size_t inputs) {
  constexpr std::uint64_t kRowsInAll = 20'000;
  constexpr std::uint64_t kBytesInAll = 2 * kMiB;
  std::uint64_t rows = std::clamp<std::uint64_t>(kRowsInAll / inputs, 2, format::kHeadRows);
  const std::uint64_t stop = stream.end() + std::max(kBytesInAll / inputs, kKiB);
  while (stream.end() < stop && stream.read(reader, std::min(stop - stream.end(), 64 * kKiB))) {
    const sorting::KeyedBatch& block = reader.rows();
    if (rows < block.size) return stream.begin() + block.payload_begins[rows];
    rows -= block.size;
    if (rows == 0) break;
  }
  return stream.end();
}

}  // namespace

pipeline::ScanMode profiling_every_key(const keys::KeyPlan& plan) {
  pipeline::ScanMode mode{.profiled = std::vector<std::size_t>(plan.keys.size())};
  std::iota(mode.profiled.begin(), mode.profiled.end(), 0);
  return mode;
}

EarlyTypes::EarlyTypes(const pipeline::Request& request, const Layout& layout,
                       pipeline::RowSet& rows, Monitor& monitor, std::span<RowStream> streams)
    : request_(request),
      layout_(layout),
      rows_(rows),
      monitor_(monitor),
      first_encoded_(rows.key.keys.size()),
      first_profiled_(first_encoded_),
      pinned_(rows.key.keys),
      encoded_(first_encoded_) {
  keys::KeyPlan& key = rows.key;
  const auto choose = [&] {
    for (std::size_t i = 0; i < key.keys.size(); ++i) {
      key.types[i] = keys::choose(key.keys[i], key.rules_of(i), first_profiled_.columns[i]);
      // Codes of one pattern are in the same order as words, which later cells may make of them.
      if (keys::is_inferred_text(key.keys[i], key.types[i]) && key.types[i].type != "chrom" &&
          first_profiled_.columns[i].shape.has_one_pattern()) {
        key.types[i] = keys::choose_text(key.keys[i], key.rules_of(i), {});
      }
    }
  };
  choose();
  BlockReader splitter(rows, {.leaves_rows = true});
  for (RowStream& stream : streams) {
    ends_.push_back(pass_first_rows(stream, splitter, streams.size()));
    stream.rewind();
  }
  for (int rounds = key.typing_rounds(); rounds > 0; --rounds) {
    first_profiled_ = pipeline::ScanStats(key.keys.size());
    BlockReader profiler(rows, profiling_every_key(key));
    for (std::size_t i = 0; i < streams.size(); ++i) {
      first_profiled_.add(streams[i].read_again(profiler, streams[i].end(), ends_[i]));
    }
    choose();
  }
  profiled_ = first_profiled_;

  BlockReader keyed(rows, {.keys = true});
  std::uint64_t text_bytes = 1;
  std::uint64_t other_bytes = 0;
  for (std::size_t i = 0; i < streams.size(); ++i) {
    RowStream& stream = streams[i];
    while (stream.end() < ends_[i] &&
           stream.read(keyed, std::min(ends_[i] - stream.end(), 64 * kKiB))) {
      constexpr std::uint64_t kBytesPerRow = 16;
      first_encoded_.add(keyed.stats());
      text_bytes += stream.end() - stream.begin();
      const std::size_t count = keyed.rows().size;
      if (count > 0) other_bytes += keyed.rows().key_ends[count - 1] + kBytesPerRow * count;
    }
    stream.rewind();
  }
  text_share_ = static_cast<double>(text_bytes) / static_cast<double>(text_bytes + other_bytes);
  for (std::size_t i = 0; i < pinned_.size(); ++i) {
    if (pinned_[i].type.name.empty() && first_profiled_.columns[i].examined > 0) {
      pinned_[i].type.name = key.types[i].type;
    }
  }
  // A field with a named type may first appear later.
  pipeline::ScanStats so_far = first_encoded_;
  for (std::size_t i = 0; i < key.keys.size(); ++i) {
    if (!key.keys[i].type.name.empty()) so_far.has_column[i] = 1;
  }
  static_cast<void>(report_on(so_far));
}

Report EarlyTypes::report_on(const pipeline::ScanStats& encoded) const {
  keys::KeyPlan unused = rows_.key;
  pipeline::TypeResolver types;
  types.take(encoded, unused);
  if (types.next_scan()) types.take(profiled_, unused);
  return diagnose(request_, layout_, rows_.key, types,
                  [&](std::uint64_t offset) { return rows_.locate(offset); });
}

bool EarlyTypes::needs_profile(std::size_t key, const pipeline::ScanStats& block) const {
  if (pinned_[key].type.name.empty()) return block.columns[key].values > 0;
  keys::ColumnStats both = first_encoded_.columns[key];
  both.add(block.columns[key]);
  return !keys::confirms(pinned_[key], rows_.key.rules_of(key), rows_.key.types[key], both);
}

bool EarlyTypes::is_contradicted(std::size_t key, const pipeline::ScanStats& profile) const {
  keys::ColumnStats both = first_profiled_.columns[key];
  both.add(profile.columns[key]);
  const keys::ResolvedType type = keys::choose(pinned_[key], rows_.key.rules_of(key), both);
  return type != rows_.key.types[key] && !keys::is_inferred_text(pinned_[key], type);
}

// Only the last row settles whether text is of codes, and the orders may well agree: so no error.
std::string EarlyTypes::doubt_about_text(std::size_t key) const {
  const keys::ColumnKey& column = rows_.key.keys[key];
  const keys::ResolvedType& used = rows_.key.types[key];
  if (!keys::is_inferred_text(column, used)) return {};
  const keys::TextShape& shape = encoded_.columns[key].shape;
  const keys::ResolvedType whole = keys::choose_text(column, rows_.key.rules_of(key), shape);
  if (whole == used || (shape.has_one_pattern() && !shape.is_of_chromosomes())) return {};
  return fmt::format(
      "{}: --presorted took the type of {} from the first rows ({}), but the whole column is {}, "
      "whose order may differ. Use {} or {} to say which.",
      layout_.first_name, keys::label(column), used.type, whole.type,
      keys::spelling(column, used.type), keys::spelling(column, whole.type));
}

bool EarlyTypes::are_final() const {
  const auto is_doubted = [&](std::size_t key) { return !doubt_about_text(key).empty(); };
  return std::ranges::none_of(std::views::iota(std::size_t{0}, rows_.key.sort_keys), is_doubted);
}

Report EarlyTypes::report() const {
  Report report = report_on(encoded_);
  for (std::size_t key = 0; key < rows_.key.sort_keys; ++key) {
    std::string doubt = doubt_about_text(key);
    if (!doubt.empty()) report.warnings.push_back(std::move(doubt));
  }
  pipeline::enforce_strict(request_, report);
  return report;
}

void EarlyTypes::refuse(std::size_t key, std::uint64_t offset) const {
  const auto parts = explain_row(rows_, offset, monitor_);
  const auto part = std::ranges::find(parts, key, &keys::RowEncoder::Part::key);
  fail(kInput,
       "{}: {} contradicts the first rows, from which --presorted takes the type of {} ({}). Name "
       "the type, with a date's order or --decimal if it needs one; or leave out --presorted.",
       rows_.locate(offset), in_quotes(part->cell), keys::label(rows_.key.keys[key]),
       rows_.key.types[key].type);
}

void EarlyTypes::take(RowStream& stream, bool is_first_rows, const BlockReader& keyed,
                      BlockReader& profiler) {
  const sorting::KeyedBatch& rows = keyed.rows();
  std::optional<pipeline::ScanStats> profile;
  for (std::size_t key = 0; !is_first_rows && key < pinned_.size(); ++key) {
    const keys::Example* misfit = keyed.stats().columns[key].first(keys::CommonStat::kMisfit);
    if (misfit != nullptr && rows_.key.keys[key].type.name.empty() &&
        first_encoded_.columns[key].misfits == 0) {
      refuse(key, misfit->offset);
    }
    if (!needs_profile(key, keyed.stats())) continue;
    if (!profile) profile = stream.read_again(profiler, stream.begin(), stream.end());
    if (!is_contradicted(key, *profile)) continue;
    if (rows_.key.window) refuse(key, rows.first_offset);  // it may be a row that was dropped
    const auto all_but_last = std::views::iota(std::size_t{0}, rows.size - 1);
    const auto first = std::ranges::partition_point(all_but_last, [&](std::size_t row) {
      const std::uint64_t end = stream.begin() + (rows.offset(row + 1) - rows.first_offset);
      return !is_contradicted(key, stream.read_again(profiler, stream.begin(), end));
    });
    refuse(key, rows.offset(static_cast<std::size_t>(first - all_but_last.begin())));
  }

  const std::lock_guard lock(mutex_);
  encoded_.add(keyed.stats());
  if (profile) profiled_.add(*profile);
  stream.note_lines(encoded_);
  if (profile || is_first_rows) stream.note_lines(profiled_);
}

}  // namespace rowsort::table

#include "pipeline/sample.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <random>
#include <string_view>
#include <vector>

#include "base/cpu_time.h"
#include "keys/infer/inference.h"
#include "pipeline/shuffler.h"

namespace rowsort::pipeline {
namespace {

struct Windows {
  std::vector<const RowSource*> sources;
  std::vector<std::uint64_t> starts;  // for each of those
  std::uint64_t length = 0;
};

// Spread evenly, but not so evenly that they can fall in step with the table.
Windows spread_windows(const RowSet& rows, std::uint64_t step, std::uint64_t length) {
  Windows windows{.sources = {}, .starts = {}, .length = length};
  std::minstd_rand jitter;  // unseeded, since runs are meant to repeat
  std::uint64_t next = 0;   // counted from the source's first row
  for (const RowSource* source : rows.sources) {
    for (; next < source->size(); next += step - step / 8 + jitter() % (step / 4 + 1)) {
      windows.sources.push_back(source);
      windows.starts.push_back(source->begin + next);
    }
    next -= source->size();
  }
  return windows;
}

// No other thread has work until the sample is read, so each reads one share of the windows.
Sample read_share(const Windows& windows, std::size_t share, std::size_t shares) {
  Sample sample;
  const std::size_t last = windows.starts.size() * (share + 1) / shares;
  for (std::size_t end = windows.starts.size() * share / shares; end < last;) {
    const std::size_t begin = end;
    const RowSource& source = *windows.sources[begin];
    while (end < last && windows.sources[end] == &source) ++end;
    sample.parts.push_back(
        source.sample(std::span(windows.starts).subspan(begin, end - begin), windows.length));
  }
  return sample;
}

// For rows so long that a sample holds none.
ScanStats skim_first_row(const RowSet& rows) {
  const ScanMode skim{.skims = true};
  ReaderCache cache({rows.key, rows.tuning, skim});
  ScanStats stats(rows.key.keys.size());
  const auto first = std::ranges::find_if(rows.sources, &RowSource::size);
  if (first == rows.sources.end()) return stats;
  RowReader& reader = (*first)->reader(cache);
  reader.open((*first)->begin, (*first)->begin + 1);
  format::try_rows([&] {
    reader.read([](std::uint64_t) {});
    stats.add(reader.stats());
  });
  return stats;
}

ScanStats skim_sample(const Sample& sample, const RowSet& rows) {
  if (sample.size() == 0) return skim_first_row(rows);
  ScanStats stats(rows.key.keys.size());
  read_sample(sample, rows, {.skims = true}, [&](const RowReader& reader, std::uint64_t) {
    stats.add(reader.stats());
    return true;
  });
  return stats;
}

}  // namespace

std::uint64_t Sample::size() const {
  std::uint64_t all = 0;
  for (const auto& part : parts) all += part->size();
  return all;
}

std::size_t likely_buckets(const RowSet& rows) {
  const Tuning& tuning = rows.tuning;
  const std::uint64_t row = rows.traits().mean_bytes;
  const std::uint64_t cost = (tuning.table_bytes / row + 1) * sorting::sorting_cost(row / 4, row);
  return std::clamp<std::uint64_t>(cost / tuning.bucket_bytes, 1, tuning.max_buckets);
}

Sample sample_rows(const RowSet& rows, std::size_t buckets, std::uint64_t min_window_bytes) {
  constexpr std::uint64_t kRowsPerWindow = 4;
  constexpr std::uint64_t kWindowsPerBucket = 2;
  const CountedAs sampling(Activity::kSampling);
  const Tuning& tuning = rows.tuning;
  const RowTraits traits = rows.traits();
  Sample sample{{}, rows.size(), buckets};

  // Subtrees are several rows long, and only their roots count.
  const std::uint64_t wanted = (kRowsPerWindow + 1) * (traits.nest ? 8 : 1) * traits.mean_bytes;
  const std::uint64_t length = std::min(std::max(wanted, min_window_bytes), tuning.sample_bytes);
  const std::uint64_t count =
      std::min({std::max<std::uint64_t>(kWindowsPerBucket * buckets, 16),
                tuning.sample_bytes / length, sample.table_bytes / length + 1});
  const Windows windows = spread_windows(rows, sample.table_bytes / count + 1, length);

  const auto threads = static_cast<unsigned>(std::clamp<std::size_t>(
      windows.starts.size() / tuning.windows_per_thread, 1, tuning.threads));
  std::vector<Sample> shares(threads);
  for_each_index(threads, threads,
                 [&](std::size_t i) { shares[i] = read_share(windows, i, threads); });
  for (Sample& share : shares) std::ranges::move(share.parts, std::back_inserter(sample.parts));
  return sample;
}

void read_sample(const Sample& sample, const RowSet& rows, const ScanMode& mode,
                 const UseRows& use) {
  Tuning tuning = rows.tuning;
  tuning.chunk_bytes = std::min(tuning.chunk_bytes, tuning.sample_chunk_bytes);
  const std::uint64_t step = sample.table_bytes / (sample.size() + 1) + 1;
  ReaderCache cache({rows.key, tuning, mode, rows.prefixes.get()});
  format::try_rows([&] {
    for (const auto& part : sample.parts) {
      RowReader& reader = part->reader(cache);
      reader.open(part->begin, part->stop);
      reader.number_rows(reader.rows_before(), step);
      while (!reader.done()) {
        const std::uint64_t begin = reader.position();
        reader.read([](std::uint64_t) {});
        if (!use(reader, reader.position() - begin)) return;
      }
    }
  });
}

void guess_types(const Sample& sample, RowSet& rows) {
  const CountedAs sampling(Activity::kSampling);
  keys::KeyPlan& key = rows.key;
  const auto choose = [&](const ScanStats& stats) {
    for (std::size_t i = 0; i < key.keys.size(); ++i) {
      key.types[i] = keys::choose(key.keys[i], key.rules_of(i), stats.columns[i]);
    }
  };
  choose(ScanStats(key.keys.size()));
  for (int rounds = key.typing_rounds(); rounds > 0; --rounds) choose(skim_sample(sample, rows));
}

sorting::Estimate estimate(const Sample& sample, RowSet& rows, bool by_reference) {
  using sorting::sorting_cost;
  constexpr std::uint64_t kBoundBytes = 10;
  const CountedAs sampling(Activity::kSampling);
  const bool key_tails = rows.traits().key_tails;
  sorting::Estimate result;
  std::uint64_t read_bytes = 0;
  std::uint64_t payload_bytes = 0;
  std::uint64_t key_bytes = 0;
  std::uint64_t read_key_bytes = 0;  // before they are cut
  std::uint64_t rewritten_bytes = 0;
  std::uint64_t count = 0;
  Shuffler shuffler(rows.key);
  read_sample(sample, rows, {.keys = true}, [&](const RowReader& reader, std::uint64_t passed) {
    const sorting::KeyedBatch keyed = shuffler.extend_keys(reader.rows(), count);
    for (std::size_t i = 0; i < keyed.size; ++i) {
      const std::string_view key = rows.prefixes ? rows.prefixes->cut(keyed.key(i)) : keyed.key(i);
      read_key_bytes += keyed.key(i).size();
      const std::uint64_t payload = by_reference ? sizeof(io::Range) : keyed.payload_size(i);
      // A tail, or a row that is referred to, is held only as it is written.
      const std::uint64_t written = key_tails || by_reference ? passed / keyed.size : 0;
      result.keys.add(key, sorting_cost(key.size(), payload) + written);
      payload_bytes += payload;
      key_bytes += key.size();
    }
    if (keyed.row_begins != nullptr && keyed.size > 0)
      rewritten_bytes += keyed.payload_ends[keyed.size - 1];
    read_bytes += passed;
    count += reader.stats().rows;
    return key_bytes + count * sorting_cost(0, 0) < 2 * rows.tuning.sample_bytes;
  });
  result.stored_bytes = by_reference || (rows.key.window && count > 0) ? 0 : sample.table_bytes;
  if (payload_bytes == 0) return result;

  const auto per_byte = [&](std::uint64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(read_bytes);
  };
  result.scale = per_byte(sample.table_bytes);
  const std::uint64_t stored =
      payload_bytes + key_bytes + result.keys.size() * sorting::stored::kShortHeader;
  result.stored_bytes = static_cast<std::uint64_t>(result.scale * static_cast<double>(stored));
  // The rows outside a window have keys too, while they are read.
  if (rows.key.window) read_key_bytes = read_key_bytes * count / result.keys.size();
  rows.keyed_bytes_per_byte = per_byte(read_key_bytes + rewritten_bytes + count * kBoundBytes);
  return result;
}

}  // namespace rowsort::pipeline

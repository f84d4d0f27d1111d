#include "engine/row_sample.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <random>

#include "engine/crew.h"
#include "keys/inference.h"
#include "table/row_start.h"

namespace rowsort::engine {
namespace {

// Where a window of the sample starts.
struct Spot {
  const Stretch* stretch;
  std::uint64_t offset;
};

// Spread evenly, but not so evenly that they can fall in step with the table.
std::vector<Spot> spread_spots(std::span<const Stretch> stretches, std::uint64_t step) {
  std::vector<Spot> spots;
  std::minstd_rand jitter;  // NOLINT(cert-msc51-cpp): runs are meant to repeat
  std::uint64_t next = 0;   // counted from the start of the stretch
  for (const Stretch& stretch : stretches) {
    const std::uint64_t size = stretch.stop - stretch.data.begin;
    for (; next < size; next += step - step / 8 + jitter() % (step / 4 + 1)) {
      spots.push_back({&stretch, stretch.data.begin + next});
    }
    next -= size;
  }
  return spots;
}

class Sampler {
 public:
  Sampler(const Plan& plan, std::uint64_t window_bytes)
      : plan_(plan), window_bytes_(window_bytes) {}

  // The whole rows of the window. They last until the next call.
  std::string_view take(Spot spot) {
    const auto& [stretch, offset] = spot;
    const bool is_first = offset == stretch->data.begin;
    window_.load({stretch->data.input, offset, stretch->data.end}, window_bytes_, plan_.line_end);
    const std::string_view text = window_.text();
    const std::uint32_t begin = is_first ? 0
                                         : table::guess_row_start(plan_.dialect, text, plan_.width,
                                                                  plan_.root_indent, batch_);
    std::uint32_t end = begin;
    do {
      table::scan(plan_.dialect, {text, end, UINT32_MAX, UINT32_MAX}, batch_);
      end = batch_.end();
    } while (batch_.size() > 0 && end < text.size());
    return text.substr(begin, end - begin);
  }

 private:
  const Plan& plan_;
  std::uint64_t window_bytes_;
  table::Window window_;
  table::RowBatch batch_;
};

// No other thread has work until the sample is read, so they share the reading.
io::Bytes read_spots(const Plan& plan, std::span<const Spot> spots, std::uint64_t window_bytes,
                     unsigned most_threads) {
  constexpr std::size_t kSpotsPerThread = 256;  // fewer take less time than starting one
  const auto threads = static_cast<unsigned>(
      std::clamp<std::size_t>(spots.size() / kSpotsPerThread, 1, most_threads));
  std::vector<io::Bytes> parts(threads);
  std::atomic<std::size_t> next_part = 0;
  Crew().run(threads, [&] {
    Sampler sampler(plan, window_bytes);
    for (std::size_t part = next_part++; part < threads; part = next_part++) {
      const std::size_t begin = spots.size() * part / threads;
      const std::size_t end = spots.size() * (part + 1) / threads;
      // The first part has room for the others.
      parts[part].reserve((part == 0 ? spots.size() : end - begin) * window_bytes);
      for (std::size_t i = begin; i < end; ++i) parts[part].append(sampler.take(spots[i]));
    }
  });
  for (const io::Bytes& part : std::span(parts).subspan(1)) parts[0].append(part.view());
  return std::move(parts[0]);
}

// Calls `use` after each read, up to the first fault: the table's own reading reports those.
template <class Use>
void read_sample(std::string_view text, const Plan& plan, const Errand& errand,
                 const Tuning& tuning, Use use) {
  const auto input = io::make_input("sample", text.size(), plan.rules.encoding,
                                    [&](std::uint64_t offset, std::span<char> into) {
                                      text.copy(into.data(), into.size(), offset);
                                    });
  // Small steps reuse one small buffer, which spares page faults.
  Tuning steps = tuning;
  steps.chunk_bytes = std::min(tuning.chunk_bytes, 64 * kKiB);
  ChunkReader reader(plan, steps, errand);
  reader.open({{input.get(), 0, text.size()}, text.size(), 0});
  table::try_rows([&] {
    while (!reader.done()) {
      reader.read([](std::uint64_t) {});
      if (!use(reader)) break;
    }
  });
}

}  // namespace

std::size_t likely_buckets(const Plan& plan, std::uint64_t table_bytes, const Tuning& tuning) {
  const std::uint64_t row = plan.mean_row_bytes;
  const std::uint64_t cost = (table_bytes / row + 1) * sorting_cost(row / 4, row);
  return std::clamp<std::uint64_t>(cost / tuning.bucket_bytes, 1, tuning.most_buckets);
}

RowSample sample_rows(const Plan& plan, std::span<const Stretch> stretches, std::size_t buckets,
                      const Tuning& tuning) {
  constexpr std::uint64_t kRowsPerWindow = 4;
  constexpr std::uint64_t kWindowsPerBucket = 2;
  RowSample sample;
  for (const Stretch& stretch : stretches) sample.table_bytes += stretch.stop - stretch.data.begin;
  // Threads are several rows long, and only their roots count.
  const std::uint64_t rows = (kRowsPerWindow + 1) * (plan.dialect.indented ? 8 : 1);
  const std::uint64_t window_bytes =
      std::min(std::max<std::uint64_t>(rows * plan.mean_row_bytes, 128), tuning.sample_bytes);
  const std::uint64_t windows =
      std::min({std::max<std::uint64_t>(kWindowsPerBucket * buckets, 16),
                tuning.sample_bytes / window_bytes, sample.table_bytes / window_bytes + 1});
  sample.text = read_spots(plan, spread_spots(stretches, sample.table_bytes / windows + 1),
                           window_bytes, tuning.threads);
  return sample;
}

void guess_readings(const RowSample& sample, const Tuning& tuning, Plan& plan) {
  Findings findings(plan.keys.size());
  const auto choose = [&] {
    for (std::size_t key = 0; key < plan.keys.size(); ++key) {
      plan.readings[key] = keys::choose(plan.keys[key], plan.rules, findings.tallies[key]);
    }
  };
  choose();
  Errand errand{.surveyed = std::vector<std::size_t>(plan.keys.size())};
  std::iota(errand.surveyed.begin(), errand.surveyed.end(), 0);
  read_sample(sample.text.view(), plan, errand, tuning, [&](const ChunkReader& reader) {
    findings.add(reader.findings());
    return true;
  });
  choose();
}

Forecast forecast(const RowSample& sample, const Plan& plan, const Tuning& tuning) {
  constexpr std::uint64_t kBoundBytes = 10;
  Forecast result;
  std::uint64_t text_bytes = 0;
  std::uint64_t key_bytes = 0;
  std::uint64_t rows = 0;
  read_sample(sample.text.view(), plan, {.keys = true}, tuning, [&](const ChunkReader& reader) {
    const KeyedRows& keyed = reader.rows();
    for (std::size_t i = 0; i < keyed.size; ++i) {
      result.keys.add(keyed.key(i), sorting_cost(keyed.key(i).size(), keyed.row_size(i)));
      text_bytes += keyed.row_size(i);
      key_bytes += keyed.key(i).size();
    }
    rows += reader.findings().rows;
    return key_bytes + rows * sorting_cost(0, 0) < 2 * tuning.sample_bytes;
  });
  result.stored_bytes = sample.table_bytes;
  if (text_bytes == 0) return result;
  const auto per_byte = [&](std::uint64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(text_bytes);
  };
  result.scale = per_byte(sample.table_bytes);
  result.stored_bytes += static_cast<std::uint64_t>(
      result.scale * static_cast<double>(key_bytes + result.keys.size() * stored::kShortHeader));
  result.keyed_bytes_per_byte = per_byte(key_bytes + rows * kBoundBytes);
  return result;
}

}  // namespace rowsort::engine

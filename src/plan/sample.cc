#include "plan/sample.h"

#include <algorithm>
#include <memory>
#include <random>
#include <string_view>
#include <vector>

#include "keys/infer/inference.h"
#include "scan/shuffler.h"

namespace rowsort::plan {
namespace {

// Spread evenly, but not so evenly that they can fall in step with the table. A window's range
// starts where it is to be read, and `stop` is where its input's rows begin.
std::vector<scan::InputRange> spread_windows(std::span<const scan::InputRange> ranges,
                                             std::uint64_t step) {
  std::vector<scan::InputRange> windows;
  std::minstd_rand jitter;  // unseeded, since runs are meant to repeat
  std::uint64_t next = 0;   // counted from the start of the range
  for (const scan::InputRange& range : ranges) {
    const auto [input, begin, end] = range.data;
    for (; next < range.size(); next += step - step / 8 + jitter() % (step / 4 + 1)) {
      windows.push_back({{input, begin + next, end}, begin});
    }
    next -= range.size();
  }
  return windows;
}

// No other thread has work until the sample is read, so each reads one part of it.
class Sampler : public Worker {
 public:
  Sampler(const format::Format& format, std::span<const scan::InputRange> windows,
          std::uint64_t window_bytes, std::span<Bytes> parts, std::uint32_t max_rows = UINT32_MAX)
      : format_(format),
        windows_(windows),
        window_bytes_(window_bytes),
        parts_(parts),
        max_rows_(max_rows) {}

  bool claim(std::uint64_t part) override { return part < parts_.size(); }

  void work(std::uint64_t part) override {
    const std::size_t begin = windows_.size() * part / parts_.size();
    const std::size_t end = windows_.size() * (part + 1) / parts_.size();
    // The first part has room for the others.
    parts_[part].reserve((part == 0 ? windows_.size() : end - begin) * window_bytes_);
    for (std::size_t i = begin; i < end; ++i) parts_[part].append(whole_rows(windows_[i]));
  }

 private:
  std::string_view whole_rows(const scan::InputRange& range) {
    window_.load(range.data, window_bytes_, format_.head().line_end,
                 format_.head().dialect.row_ends);
    const std::string_view text = window_.text();
    const std::uint32_t begin =
        range.data.begin == range.stop ? 0 : format_.guess_row_start(text, batch_);
    std::uint32_t end = begin;
    format::try_rows([&] {
      do {
        format_.split(window_, {text, end, UINT32_MAX, max_rows_}, batch_);
        end = batch_.end();
      } while (batch_.size() > 0 && batch_.size() < max_rows_ && end < text.size());
    });
    return text.substr(begin, end - begin);
  }

  const format::Format& format_;
  std::span<const scan::InputRange> windows_;
  std::uint64_t window_bytes_;
  std::span<Bytes> parts_;
  std::uint32_t max_rows_;  // of one window
  format::Window window_;
  format::RowBatch batch_;
};

}  // namespace

std::size_t likely_buckets(const format::Head& head, const Tuning& tuning) {
  const std::uint64_t row = head.mean_row_bytes;
  const std::uint64_t cost = (tuning.table_bytes / row + 1) * sorting::sorting_cost(row / 4, row);
  return std::clamp<std::uint64_t>(cost / tuning.bucket_bytes, 1, tuning.max_buckets);
}

Sample sample_rows(const format::Format& format, std::span<const scan::InputRange> ranges,
                   std::size_t buckets, const Tuning& tuning, std::uint64_t min_window_bytes) {
  constexpr std::uint64_t kRowsPerWindow = 4;
  constexpr std::uint64_t kWindowsPerBucket = 2;
  std::uint64_t table_bytes = 0;
  for (const scan::InputRange& range : ranges) table_bytes += range.size();

  // Subtrees are several rows long, and only their roots count.
  const std::uint64_t rows = (kRowsPerWindow + 1) * (format.nests() ? 8 : 1);
  const std::uint64_t window_bytes =
      std::min(std::max<std::uint64_t>(rows * format.head().mean_row_bytes, min_window_bytes),
               tuning.sample_bytes);
  const std::uint64_t count =
      std::min({std::max<std::uint64_t>(kWindowsPerBucket * buckets, 16),
                tuning.sample_bytes / window_bytes, table_bytes / window_bytes + 1});
  const auto windows = spread_windows(ranges, table_bytes / count + 1);

  const auto threads = static_cast<unsigned>(
      std::clamp<std::size_t>(windows.size() / tuning.windows_per_thread, 1, tuning.threads));
  std::vector<Bytes> parts(threads);
  WorkerGroup().run(
      threads, [&] { return std::make_unique<Sampler>(format, windows, window_bytes, parts); });
  for (const Bytes& part : std::span(parts).subspan(1)) parts[0].append(part.view());
  return {std::move(parts[0]), table_bytes};
}

Sample sample_first_row(const format::Format& format, std::span<const scan::InputRange> ranges,
                        const Tuning& tuning) {
  Sample sample;
  const auto windows = spread_windows(ranges, tuning.table_bytes + 1);
  const std::uint64_t most = windows.empty() ? 0 : std::min(tuning.row_limit, tuning.table_bytes);
  for (std::uint64_t size = 0; sample.text.empty() && size < most;) {
    size = std::min(2 * std::max(size, format.head().mean_row_bytes), most);
    Sampler(format, std::span(windows).first(1), size, {&sample.text, 1}, 1).work(0);
  }
  return sample;
}

void read_sample(const Sample& sample, const scan::Plan& plan, const scan::ScanMode& mode,
                 Tuning tuning, const std::function<bool(const scan::ChunkReader&)>& use) {
  const std::string_view text = sample.text.view();
  const auto input = io::viewed_input("sample", text, plan.key.rules.encoding);
  tuning.chunk_bytes = std::min(tuning.chunk_bytes, tuning.sample_chunk_bytes);
  scan::ChunkReader reader(plan, tuning, mode);
  reader.open({{input.get(), 0, text.size()}, text.size()});
  reader.number_rows(0, sample.table_bytes / (text.size() + 1) + 1);
  format::try_rows([&] {
    do {
      reader.read([](std::uint64_t) {});
    } while (use(reader) && !reader.done());
  });
}

void guess_types(const Sample& sample, const Tuning& tuning, scan::Plan& plan) {
  keys::KeyPlan& key = plan.key;
  scan::ScanStats stats(key.keys.size());
  const auto choose = [&] {
    for (std::size_t i = 0; i < key.keys.size(); ++i) {
      key.types[i] = keys::choose(key.keys[i], key.rules_of(i), stats.columns[i]);
    }
  };
  choose();
  for (int rounds = key.typing_rounds(); rounds > 0; --rounds) {
    stats = scan::ScanStats(key.keys.size());
    read_sample(sample, plan, {.skims = true}, tuning, [&](const scan::ChunkReader& reader) {
      stats.add(reader.stats());
      return true;
    });
    choose();
  }
}

sorting::Estimate estimate(const Sample& sample, const Tuning& tuning, scan::Plan& plan) {
  using sorting::sorting_cost;
  constexpr std::uint64_t kBoundBytes = 10;
  sorting::Estimate result;
  std::uint64_t text_bytes = 0;
  std::uint64_t key_bytes = 0;
  std::uint64_t rows = 0;
  scan::Shuffler shuffler(plan.key);
  read_sample(sample, plan, {.keys = true}, tuning, [&](const scan::ChunkReader& reader) {
    const sorting::KeyedBatch keyed = shuffler.extend_keys(reader.rows(), rows);
    for (std::size_t i = 0; i < keyed.size; ++i) {
      result.keys.add(keyed.key(i), sorting_cost(keyed.key(i).size(), keyed.payload_size(i)));
      text_bytes += keyed.payload_size(i);
      key_bytes += keyed.key(i).size();
    }
    rows += reader.stats().rows;
    return key_bytes + rows * sorting_cost(0, 0) < 2 * tuning.sample_bytes;
  });

  result.stored_bytes = sample.table_bytes;
  if (text_bytes == 0) return result;
  const auto per_byte = [&](std::uint64_t bytes) {
    return static_cast<double>(bytes) / static_cast<double>(text_bytes);
  };
  result.scale = per_byte(sample.table_bytes);
  const std::uint64_t added = key_bytes + result.keys.size() * sorting::stored::kShortHeader;
  result.stored_bytes += static_cast<std::uint64_t>(result.scale * static_cast<double>(added));
  plan.keyed_bytes_per_byte = per_byte(key_bytes + rows * kBoundBytes);
  return result;
}

}  // namespace rowsort::plan

#include "engine/runs.h"

#include <algorithm>
#include <array>
#include <utility>

namespace rowsort::engine {
namespace {

// Slices have slack so that filling one cannot overwrite the start of the next.
std::uint32_t span_of(std::uint32_t slice_size) {
  return slice_size == 0 ? 0 : slice_size + stored::kSlack;
}

// Gathers small pieces into large writes.
class GatheredWriter {
 public:
  GatheredWriter(io::TempFile& file, std::uint64_t offset) : file_(file), offset_(offset) {
    gathered_.reserve(kSize);
  }

  void write(std::string_view bytes) {
    // Ending each write on a multiple of the size lets the page cache use large pages.
    for (std::size_t room = 0;
         bytes.size() >= (room = kSize - (offset_ + gathered_.size()) % kSize);
         bytes.remove_prefix(room)) {
      gathered_.append(bytes.substr(0, room));
      flush();
    }
    gathered_.append(bytes);
  }

  void flush() {
    file_.write_at(offset_, gathered_.view());
    offset_ += gathered_.size();
    gathered_.clear();
  }

 private:
  static constexpr std::size_t kSize = 256 * kKiB;

  io::TempFile& file_;
  std::uint64_t offset_;
  io::Bytes gathered_;
};

}  // namespace

std::uint64_t MemoryRun::size_for(std::span<const std::uint32_t> slice_sizes) {
  std::uint64_t size = kEntrySize * slice_sizes.size();
  for (const std::uint32_t slice_size : slice_sizes) size += span_of(slice_size);
  return size;
}

// The table lies in the last region, which is the last to be freed.
MemoryRun::MemoryRun(RunArena& arena, std::span<const std::uint32_t> slice_sizes) {
  const std::size_t buckets = slice_sizes.size();
  const std::size_t regions = arena.regions();
  for (std::size_t region = regions; region-- > 0;) {
    const std::size_t first = first_bucket_of(region, buckets, regions);
    const std::size_t end = first_bucket_of(region + 1, buckets, regions);
    const std::uint64_t table_size = region + 1 == regions ? kEntrySize * buckets : 0;
    std::uint64_t size = table_size;
    for (std::size_t bucket = first; bucket < end; ++bucket) size += span_of(slice_sizes[bucket]);
    char* next = arena.allocate(region, size);
    if (table_size > 0) table_ = std::exchange(next, next + table_size);
    for (std::size_t bucket = first; bucket < end; ++bucket) {
      store(entry(bucket), std::exchange(next, next + span_of(slice_sizes[bucket])));
      store(entry(bucket) + sizeof(char*), slice_sizes[bucket]);
    }
  }
}

SpilledRun::SpilledRun(SpillFile& spill, std::span<const MemoryRun> runs, std::size_t first,
                       std::size_t buckets) {
  std::vector<std::uint64_t> table(buckets + 1);
  table[0] = table.size() * sizeof(std::uint64_t);
  for (const MemoryRun& run : runs) {
    for (std::size_t bucket = first; bucket < buckets; ++bucket) {
      table[bucket + 1] += run.slice(bucket).size();
    }
  }
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) table[bucket + 1] += table[bucket];

  table_ = spill.take(table.back());
  GatheredWriter writer(spill.file(), table_);
  writer.write({reinterpret_cast<const char*>(table.data()), table[0]});
  for (std::size_t bucket = first; bucket < buckets; ++bucket) {
    for (const MemoryRun& run : runs)
      writer.write({run.slice(bucket).data(), run.slice(bucket).size()});
  }
  writer.flush();
}

SpilledRun::Range SpilledRun::slice(SpillFile& spill, std::size_t bucket) const {
  std::array<char, 2 * sizeof(std::uint64_t)> entries{};
  spill.file().read_at(table_ + bucket * sizeof(std::uint64_t), entries);
  return {table_ + load<std::uint64_t>(entries.data()), table_ + load<std::uint64_t>(&entries[8])};
}

}  // namespace rowsort::engine

#include "engine/runs.h"

#include <algorithm>
#include <array>

namespace rowsort::engine {
namespace {

// Slices have slack so that filling one cannot overwrite the start of the next.
std::uint32_t span_of(std::uint32_t slice_size) {
  return slice_size == 0 ? 0 : slice_size + stored::kSlack;
}

std::uint32_t table_size(std::size_t buckets) {
  return static_cast<std::uint32_t>(4 * (buckets + 1));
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
  std::uint64_t size = table_size(slice_sizes.size());
  for (const std::uint32_t slice_size : slice_sizes) size += span_of(slice_size);
  return size;
}

MemoryRun::MemoryRun(char* memory, std::span<const std::uint32_t> slice_sizes) : memory_(memory) {
  std::uint32_t offset = table_size(slice_sizes.size());
  for (const std::uint32_t slice_size : slice_sizes) {
    store(memory, offset);
    memory += 4;
    offset += span_of(slice_size);
  }
  store(memory, offset);
}

SpilledRun::SpilledRun(SpillFile& spill, std::span<const MemoryRun> runs, std::size_t buckets) {
  std::vector<std::uint64_t> table(buckets + 1);
  table[0] = table.size() * sizeof(std::uint64_t);
  for (const MemoryRun& run : runs) {
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
      table[bucket + 1] += run.slice(bucket).size();
    }
  }
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) table[bucket + 1] += table[bucket];

  table_ = spill.take(table.back());
  GatheredWriter writer(spill.file(), table_);
  writer.write({reinterpret_cast<const char*>(table.data()), table[0]});
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    for (const MemoryRun& run : runs) writer.write(run.slice(bucket));
  }
  writer.flush();
}

SpilledRun::Range SpilledRun::slice(SpillFile& spill, std::size_t bucket) const {
  std::array<char, 2 * sizeof(std::uint64_t)> entries{};
  spill.file().read_at(table_ + bucket * sizeof(std::uint64_t), entries);
  return {table_ + load<std::uint64_t>(entries.data()), table_ + load<std::uint64_t>(&entries[8])};
}

RunArena::RunArena(std::uint64_t capacity, std::uint64_t expected)
    : capacity_(capacity), slab_size_(std::min({capacity, expected + 64 * kKiB, 128 * kMiB})) {}

bool RunArena::has_room(std::uint64_t size) const {
  if (slabs_.empty() || (current_ == 0 && slabs_[0].empty())) return true;
  const io::Bytes& slab = slabs_[current_];
  return slab.size() + size <= slab.capacity() || passed_ + slab.capacity() + size <= capacity_;
}

char* RunArena::allocate(std::uint64_t size) {
  if (!slabs_.empty() && !slabs_[current_].empty() &&
      slabs_[current_].size() + size > slabs_[current_].capacity()) {
    passed_ += slabs_[current_++].capacity();
  }
  if (current_ == slabs_.size()) slabs_.emplace_back();
  io::Bytes& slab = slabs_[current_];
  if (slab.empty() && slab.capacity() < size) {
    slab.release();
    slab.reserve(std::max(size, std::min(slab_size_, capacity_ - std::min(capacity_, passed_))));
  }
  char* const memory = slab.end();
  slab.resize(slab.size() + size);
  return memory;
}

void RunArena::clear() {
  for (io::Bytes& slab : slabs_) slab.clear();
  current_ = 0;
  passed_ = 0;
}

void RunArena::release() {
  clear();
  slabs_.clear();
}

std::uint64_t RunArena::resident_bytes() const {
  std::uint64_t bytes = 0;
  for (const io::Bytes& slab : slabs_) bytes += slab.capacity();
  return bytes;
}

}  // namespace rowsort::engine

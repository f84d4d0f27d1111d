#include "io/input/spool.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <vector>

#include "base/buffer.h"
#include "io/os/descriptor.h"

namespace rowsort::io {
namespace {

// The first block has small pages, so that a tiny input touches little. The rest have huge ones.
constexpr std::uint64_t kFirstBlock = kMiB;
constexpr std::uint64_t kBlock = 32 * kMiB;
constexpr std::uint64_t kHugePage = 2 * kMiB;

struct Block {
  std::uint64_t begin;
  Bytes bytes;
};

}  // namespace

struct Spool::State {
  std::uint64_t memory_left;
  std::string temp_dir;
  std::atomic<std::uint64_t> size = 0;
  std::shared_mutex mutex{};    // for changing the next two while they are read
  std::vector<Block> blocks{};  // all but the last are full; none once there is a file
  std::unique_ptr<TempFile> file{};

  bool add_block() {
    const std::uint64_t bytes = std::min(memory_left, blocks.empty() ? kFirstBlock : kBlock);
    if (bytes == 0) return false;
    Bytes block;
    block.reserve(bytes);
    const std::lock_guard lock(mutex);
    blocks.push_back({size, std::move(block)});
    memory_left -= bytes;
    return true;
  }

  void move_to_file() {
    auto all = std::make_unique<TempFile>(temp_dir);
    for (const Block& block : blocks) all->write_at(block.begin, block.bytes.view());
    const std::lock_guard lock(mutex);
    file = std::move(all);
    blocks.clear();
  }
};

Spool::Spool(std::uint64_t memory, std::string temp_dir)
    : state_(new State{memory, std::move(temp_dir)}) {}

Spool::~Spool() = default;

std::span<char> Spool::room() {
  auto& blocks = state_->blocks;
  const bool full = blocks.empty() || blocks.back().bytes.size() == blocks.back().bytes.capacity();
  if (full && !state_->add_block()) return {};
  Bytes& last = blocks.back().bytes;
  return {last.end(), last.capacity() - last.size()};
}

void Spool::extend(std::size_t size) {
  Bytes& last = state_->blocks.back().bytes;
  last.end_at(last.end() + size);
  state_->size += size;
}

void Spool::append(std::string_view bytes) {
  for (std::span<char> free; !bytes.empty() && !(free = room()).empty();) {
    const std::size_t size = bytes.copy(free.data(), free.size());
    extend(size);
    bytes.remove_prefix(size);
  }
  if (bytes.empty()) return;
  auto& file = state_->file;
  if (!file) state_->move_to_file();
  file->write_at(state_->size, bytes);
  state_->size += bytes.size();
}

void Spool::read_at(std::uint64_t offset, std::span<char> into) const {
  const std::shared_lock lock(state_->mutex);
  if (state_->file) return state_->file->read_at(offset, into);
  while (!into.empty()) {
    const Block& block =
        *std::prev(std::ranges::upper_bound(state_->blocks, offset, {}, &Block::begin));
    const std::size_t size = std::string_view(block.bytes.data(), block.bytes.capacity())
                                 .copy(into.data(), into.size(), offset - block.begin);
    into = into.subspan(size);
    offset += size;
  }
}

void Spool::clear() { state_.reset(new State{0, std::move(state_->temp_dir)}); }

std::uint64_t Spool::size() const { return state_->size; }

std::uint64_t Spool::resident_bytes() const {
  if (state_->blocks.size() < 2) return state_->file ? 0 : size();
  const Block& last = state_->blocks.back();
  return last.begin + std::min<std::uint64_t>(last.bytes.size() + kHugePage, last.bytes.capacity());
}

}  // namespace rowsort::io

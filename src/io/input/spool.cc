#include "io/input/spool.h"

#include <algorithm>
#include <mutex>

namespace rowsort::io {
namespace {

constexpr std::uint64_t kHugePage = 2 * kMiB;

}  // namespace

bool Spool::add_block() {
  // The first bytes have small pages, so that a tiny input touches little. The rest have huge ones.
  constexpr std::uint64_t kFirstBytes = kMiB;
  constexpr std::uint64_t kBlock = 32 * kMiB;
  const std::uint64_t end = std::min(memory_, size_ < kFirstBytes ? kFirstBytes : size_ + kBlock);
  if (end <= size_) return false;
  Bytes block;
  block.reserve(end - size_);
  const std::lock_guard lock(mutex_);
  blocks_.push_back({size_, std::move(block)});
  return true;
}

void Spool::move_to_file() {
  if (is_confined_) throw Full();
  TempFile all(temp_dir_);
  const std::lock_guard no_filling(filling_);
  for (const Block& block : blocks_) all.write_at(block.begin, block.bytes.view());
  const std::lock_guard lock(mutex_);
  file_ = std::move(all);
  blocks_.clear();
}

std::span<char> Spool::room() {
  const bool full =
      blocks_.empty() || blocks_.back().bytes.size() == blocks_.back().bytes.capacity();
  if (full && (file_ || !add_block())) return {};
  Bytes& last = blocks_.back().bytes;
  return {last.end(), last.capacity() - last.size()};
}

void Spool::extend(std::size_t size) {
  Bytes& last = blocks_.back().bytes;
  last.end_at(last.end() + size);
  size_ += size;
}

void Spool::append(std::string_view bytes) {
  for (std::span<char> free; !bytes.empty() && !(free = room()).empty();) {
    const std::size_t size = bytes.copy(free.data(), free.size());
    extend(size);
    bytes.remove_prefix(size);
  }
  if (bytes.empty()) return;
  if (!file_) move_to_file();
  file_->write_at(size_, bytes);
  size_ += bytes.size();
}

void Spool::write_at(std::uint64_t offset, std::string_view bytes) {
  std::string_view old = bytes.substr(0, size_ - offset);
  bytes.remove_prefix(old.size());
  if (file_ && !old.empty()) file_->write_at(offset, std::exchange(old, {}));
  while (!old.empty()) {
    Block& block = *std::prev(std::ranges::upper_bound(blocks_, offset, {}, &Block::begin));
    const std::size_t at = offset - block.begin;
    const std::size_t size = old.copy(block.bytes.data() + at, block.bytes.size() - at);
    old.remove_prefix(size);
    offset += size;
  }
  append(bytes);
}

void Spool::read_at(std::uint64_t offset, std::span<char> into) const {
  const std::shared_lock lock(mutex_);
  if (file_) return file_->read_at(offset, into);
  while (!into.empty()) {
    const Block& block = *std::prev(std::ranges::upper_bound(blocks_, offset, {}, &Block::begin));
    const std::size_t size = std::string_view(block.bytes.data(), block.bytes.capacity())
                                 .copy(into.data(), into.size(), offset - block.begin);
    into = into.subspan(size);
    offset += size;
  }
}

void Spool::discard(Range range) {
  if (file_) return file_->discard(range.begin, range.size);
  std::vector<Bytes> freed;  // once the lock is released
  const std::lock_guard lock(mutex_);
  for (Block& block : blocks_) {
    const std::uint64_t end = block.begin + block.bytes.size();
    if (end > range.begin && end <= range.begin + range.size)
      freed.push_back(std::move(block.bytes));
  }
}

void Spool::clear() {
  size_ = memory_ = 0;
  blocks_.clear();
  file_.reset();
}

std::uint64_t Spool::resident_bytes() const {
  if (blocks_.size() < 2) return file_ ? 0 : size();
  const Block& last = blocks_.back();
  return last.begin + std::min<std::uint64_t>(last.bytes.size() + kHugePage, last.bytes.capacity());
}

// Two threads that touch a new huge page would each clear it, so a claim ends where the page does.
// In little memory it is smaller, since what the fillers leave over is lost.
void Spool::Filler::claim() {
  const std::lock_guard lock(spool_.claiming_);
  const std::span<char> room = spool_.room();
  if (room.empty() && !spool_.file_) spool_.move_to_file();
  claimed_ = {spool_.size_, kHugePage};
  memory_ = room.data();
  if (room.empty()) {
    spool_.size_ += claimed_.size;
    return;
  }
  const std::size_t rest_of_page =
      kHugePage - reinterpret_cast<std::uintptr_t>(memory_) % kHugePage;
  const std::size_t share = std::max(spool_.memory_ / 16 / fillers_, 4 * kKiB);
  claimed_.size = std::min({room.size(), rest_of_page, share});
  spool_.extend(claimed_.size);
}

Spool::Range Spool::Filler::add(const Read& read) {
  if (claimed_.size == 0) claim();
  Range added{claimed_.begin, std::min<std::size_t>(claimed_.size, 256 * kKiB)};
  const std::shared_lock lock(spool_.filling_);
  if (spool_.file_) {
    block_.resize(added.size);
    added.size = read(block_);
    spool_.file_->write_at(added.begin, block_.view().substr(0, added.size));
  } else {
    added.size = read({memory_, added.size});
    memory_ += added.size;
  }
  claimed_ = {claimed_.begin + added.size, claimed_.size - added.size};
  return added;
}

}  // namespace rowsort::io

#include "sort/read_ahead.h"

#include <algorithm>
#include <utility>

#include "sort/offset_value.h"

namespace rowsort::sorting {

ReadAhead::ReadAhead(std::span<const std::unique_ptr<MergeSource>> sources, const MergePlan& plan)
    : feeds_(sources.size()) {
  constexpr std::uint64_t kBestBlock = 256 * kKiB;
  // A smaller block takes longer to hand over than to read.
  constexpr std::uint64_t kMinAhead = 32 * kKiB;
  // A source's records here and in the merger, and the padding of its buffers.
  constexpr std::uint64_t kFeedBytes = 1280;
  for (std::size_t i = 0; i < sources.size(); ++i) feeds_[i].source = sources[i].get();
  // Buffers grow by half.
  const std::uint64_t share = left_after(plan.memory / sources.size(), kFeedBytes) / 3 * 2;
  if (share >= 2 * kMinAhead) {
    threads_ = static_cast<unsigned>(std::min<std::size_t>(plan.threads - 1, sources.size()));
  }
  block_bytes_ = std::clamp<std::uint64_t>(threads_ > 0 ? share / 2 : share, 1, kBestBlock);
}

void ReadAhead::read(Feed& feed, CodedBlock& block, unsigned thread) const {
  block.keys.resize(0);
  block.payloads.resize(0);
  block.ends.clear();
  feed.source->read(block, block_bytes_, thread);
  const std::size_t rows = block.ends.size();
  if (rows == 0) return;
  block.codes.clear();
  block.codes.resize(rows);

  std::string_view greatest = feed.greatest.view();
  std::size_t row = 0;
  if (!std::exchange(feed.has_begun, true)) {
    greatest = block.key(row);
    block.codes[row++] = offset_value::code(greatest, 0);
  }
  for (; row < rows; ++row) {
    const std::string_view key = block.key(row);
    const auto [is_below, code] = offset_value::compare(key, greatest, 0);
    if (is_below) [[unlikely]] {
      feed.source->on_disorder(block, row);
      block.codes[row] = offset_value::kSame;
    } else {
      block.codes[row] = code;
      greatest = key;
    }
  }
  if (greatest.data() == feed.greatest.data()) return;
  feed.greatest.clear();
  feed.greatest.append(greatest);
}

void ReadAhead::next(std::size_t source, CodedBlock& block) {
  Feed& feed = feeds_[source];
  if (feed.reading) {
    feed.reading.wait();
    std::swap(block, feed.spare);
  } else {
    read(feed, block, 0);
  }
  if (block.ends.empty()) {
    feed = {};
    block = {};
    return;
  }
  if (feed.source->may_wait()) return;
  bytes_read_ += block.bytes();
  if (bytes_read_ <= kMiB || pool_.grow(threads_) == 0) return;
  feed.reading = pool_.submit([this, &feed](unsigned thread) { read(feed, feed.spare, thread); });
}

}  // namespace rowsort::sorting

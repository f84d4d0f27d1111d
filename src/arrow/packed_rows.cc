#include "arrow/packed_rows.h"

#include <algorithm>
#include <array>

#include "arrow/packing/rows.h"

namespace rowsort::arrow {
namespace {

constexpr std::uint64_t kIndexedPage = 4 * kKiB;

}  // namespace

void PackedRows::append(std::string_view rows) {
  bytes_.append(rows);
  new_places_.clear();
  std::uint64_t next_page = index_.size() / sizeof(Place) * kIndexedPage;
  for (const char* row = rows.data();;) {
    for (; next_page <= end_.offset; next_page += kIndexedPage) new_places_.push_back(end_);
    if (row == rows.end()) break;
    const std::uint32_t size = packed_size(row);
    row += size;
    end_ = {end_.offset + size, end_.row + 1};
  }
  index_.append(
      {reinterpret_cast<const char*>(new_places_.data()), new_places_.size() * sizeof(Place)});
}

// find() reads from the start of a page, which a step never cuts.
void PackedRows::discard_before(std::uint64_t offset) {
  constexpr std::uint64_t kStep = 16 * kMiB;
  const std::uint64_t end = offset / kStep * kStep;
  for (std::uint64_t begin = discarded_; begin < end;) {
    if (discarded_.compare_exchange_weak(begin, end)) return bytes_.discard({begin, end - begin});
  }
}

void PackedRows::clear() {
  bytes_.clear();
  bytes_.allow(memory_);
  index_.clear();
  index_.allow(memory_ / 127);
  end_.offset = discarded_ = 0;
  cleared_rows_ = end_.row;
}

PackedRows::Place PackedRows::find(std::uint64_t offset) const {
  if (offset >= end_.offset) return end_;
  Place place;
  index_.read_at(offset / kIndexedPage * sizeof place,
                 {reinterpret_cast<char*>(&place), sizeof place});
  if (place.offset >= offset) return place;
  std::array<char, kIndexedPage + kLongRowHeader> page;  // NOLINT(*-member-init)
  const std::uint64_t begin = place.offset;
  bytes_.read_at(begin, {page.data(), std::min(offset + kLongRowHeader, end_.offset) - begin});
  for (; place.offset < offset; ++place.row)
    place.offset += packed_size(&page[place.offset - begin]);
  return place;
}

}  // namespace rowsort::arrow

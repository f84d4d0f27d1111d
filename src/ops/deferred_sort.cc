#include "ops/deferred_sort.h"

#include <algorithm>
#include <utility>

#include "sort/sorter.h"

namespace rowsort::ops {

DeferredSort::DeferredSort(Budget budget, std::uint64_t spool_bytes)
    : budget_(std::move(budget)), spool_(spool_bytes, budget_.temp_dir) {}

void DeferredSort::add(std::string_view key, std::string_view payload) {
  const auto key_size = static_cast<std::uint32_t>(key.size());
  const auto payload_size = static_cast<std::uint32_t>(payload.size());
  const std::uint32_t size = sorting::stored::size(key_size, payload_size);
  unwritten_.end_at(sorting::stored::write(unwritten_.room(size), key.data(), key_size,
                                           payload.data(), payload_size));
  ++records_.rows;
  records_.bytes += size;
  records_.largest = std::max(records_.largest, size);
  if (unwritten_.size() >= 64 * kKiB) flush();
}

void DeferredSort::flush() {
  spool_.append(unwritten_.view());
  unwritten_.clear();
}

void DeferredSort::drain(Monitor& monitor, sorting::Sink& sink) {
  if (records_.rows == 0) return;
  flush();
  unwritten_.release();
  records_.read = [this, done = std::uint64_t{0}](std::span<char> into) mutable {
    spool_.read_at(std::exchange(done, done + into.size()), into);
  };
  // Its progress is no phase of the whole sort.
  const Options polling{.cancelled = [&] { return monitor.poll(), false; }};
  Monitor quiet(polling);
  budget_.spooled = spool_.resident_bytes();
  sorting::Sorter sorter({.boundaries = true},
                         tune(budget_, {records_.bytes, records_.bytes / records_.rows}), quiet);
  sorter.take(records_);
  spool_.clear();
  sorter.drain(sink);
}

}  // namespace rowsort::ops

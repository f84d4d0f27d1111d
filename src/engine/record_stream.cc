#include "engine/record_stream.h"

#include <algorithm>

namespace rowsort::engine {

RecordStream::RecordStream(const BucketStore& store, std::size_t bucket, std::uint64_t block_bytes)
    : store_(store),
      cursor_{bucket},
      unread_(store.size(bucket).bytes),
      block_bytes_(std::max<std::uint64_t>(block_bytes, stored::kLongHeader)) {}

void RecordStream::top_up(io::Bytes& bytes, std::uint64_t size) {
  const std::uint64_t had = bytes.size();
  if (size <= had) return;
  const std::uint64_t more = std::min(size - had, unread_);
  bytes.resize(had + more);
  store_.read(cursor_, {bytes.data() + had, more});
  unread_ -= more;
}

bool RecordStream::next(RecordBlock& block) {
  if (failure_) std::rethrow_exception(failure_);
  try {
    return read(block);
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

bool RecordStream::read(RecordBlock& block) {
  block.records.clear();
  block.bytes.clear();
  block.bytes.append(carried_);
  top_up(block.bytes, block_bytes_);
  if (block.bytes.empty()) return false;
  const Record first = stored::read(block.bytes.data());
  top_up(block.bytes, stored::size(first.key_size, first.row_size));

  // A header that is cut short reads as a record that ends past the block, whatever follows it.
  std::fill_n(block.bytes.end(), stored::kLongHeader, 0);
  std::string_view rest = block.bytes.view();
  while (!rest.empty()) {
    const Record record = stored::read(rest.data());
    const std::uint64_t size =
        static_cast<std::uint64_t>(record.key - rest.data()) + record.key_size + record.row_size;
    if (size > rest.size()) break;
    block.records.push_back(record);
    rest.remove_prefix(size);
  }
  carried_ = rest;
  return true;
}

}  // namespace rowsort::engine

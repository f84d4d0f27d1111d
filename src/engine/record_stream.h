#pragma once

#include <cstdint>
#include <exception>
#include <string>

#include "engine/bucket_store.h"
#include "io/buffer.h"

namespace rowsort::engine {

// Some consecutive records of a bucket.
struct RecordBlock {
  io::Bytes bytes;
  io::Buffer<Record> records;
};

// Reads a bucket of any size, a block at a time. One thread at a time.
class RecordStream {
 public:
  RecordStream(const BucketStore& store, std::size_t bucket, std::uint64_t block_bytes);

  // The block is larger than asked only if it is one long record. Returns false at the end.
  // Once it has thrown it always does, so that another thread cannot go on from half a read.
  bool next(RecordBlock& block);

 private:
  bool read(RecordBlock& block);
  void top_up(io::Bytes& bytes, std::uint64_t size);

  const BucketStore& store_;
  BucketStore::Cursor cursor_;
  std::uint64_t unread_;
  std::uint64_t block_bytes_;
  std::string carried_;  // read, but not part of the last block
  std::exception_ptr failure_;
};

}  // namespace rowsort::engine

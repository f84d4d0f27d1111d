// The Writer seam: where the sorted rows go, once the sinks have chosen among them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "sort/sink.h"

namespace rowsort::ops {

// Call start(), write the rows, and call finish().
class Writer : public sorting::Sink {
 public:
  // Turns whole payloads, which lie end to end, into the bytes to store. Threads call it at once.
  using Encode = std::function<void(Bytes& rows)>;

  explicit Writer(Encode encode = nullptr) : encode_(std::move(encode)) {}

  // `bytes` is the size of the rows to come, if that is known.
  virtual void start(std::optional<std::uint64_t> /*bytes*/) {}
  // Passes on what it has gathered, where a reader may be waiting for it.
  virtual void flush() {}
  virtual void finish() {}

  bool encode(Bytes& rows) const final {
    if (encode_) encode_(rows);
    return encode_ != nullptr;
  }

  // Rows that have passed a sink or the merger have not been encoded on the way.
  void write(const sorting::SortedRows& rows) final {
    rows_ += rows.size;
    if (rows.is_encoded || !encode_) return commit(rows);
    block_.clear();
    block_.append(rows.bytes);
    encode_(block_);
    commit({rows.size, block_.view()});
  }

  [[nodiscard]] std::uint64_t rows() const { return rows_; }

 private:
  // Stores the next rows, which are encoded.
  virtual void commit(const sorting::SortedRows& rows) = 0;

  Encode encode_;
  Bytes block_;
  std::uint64_t rows_ = 0;
};

}  // namespace rowsort::ops

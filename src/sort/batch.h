// What goes into a Sorter: batches of keys and payloads, from several threads, in input order.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "base/bytes.h"
#include "base/worker_group.h"

namespace rowsort::sorting {

// Rows in input order. No key is a proper prefix of another, and no payload is empty. Both `keys`
// and `payloads` are padded.
struct KeyedBatch {
  std::size_t size = 0;
  const char* keys = nullptr;
  const std::uint32_t* key_begins = nullptr;
  const std::uint32_t* key_ends = nullptr;
  const char* payloads = nullptr;
  const std::uint32_t* payload_begins = nullptr;
  const std::uint32_t* payload_ends = nullptr;
  std::uint64_t first_offset = 0;  // of `payloads` in their source
  // If the payloads were rewritten: where each row starts in its source, past `first_offset`.
  const std::uint32_t* row_begins = nullptr;

  [[nodiscard]] std::string_view key(std::size_t i) const {
    return {keys + key_begins[i], key_ends[i] - key_begins[i]};
  }
  [[nodiscard]] std::uint32_t payload_size(std::size_t i) const {
    return payload_ends[i] - payload_begins[i];
  }
  [[nodiscard]] std::string_view payload(std::size_t i) const {
    return {payloads + payload_begins[i], payload_size(i)};
  }
  [[nodiscard]] std::uint64_t offset(std::size_t i) const {
    return first_offset + (row_begins != nullptr ? row_begins : payload_begins)[i];
  }
};

// What one worker does with its batches. Each step gets the same batch, which is not empty.
class BatchConsumer {
 public:
  virtual ~BatchConsumer() = default;

  // In parallel. The rows may come from a wrong guess at a row's start, so it changes nothing that
  // is shared; accept() is then not called for them.
  virtual void prepare(const KeyedBatch& /*rows*/) {}
  // One thread at a time, in input order. It should be brief.
  virtual void accept(const KeyedBatch& /*rows*/) {}
  // In parallel again.
  virtual void finish(const KeyedBatch& /*rows*/) {}
  // In accept()'s order, before a long row takes this much more memory.
  virtual void make_room(std::uint64_t /*bytes*/) {}
  // In that order too. It has no use for more rows.
  [[nodiscard]] virtual bool has_given_up() const { return false; }
};

// Makes one consumer for each of a group's workers.
using Consumers = std::function<std::unique_ptr<BatchConsumer>(WorkerGroup& workers)>;

// A key may end with the sizes of its leading parts, 32 bits each. `back` counts them from the end.
inline std::uint32_t noted_size(std::string_view key, std::size_t back = 0) {
  return load<std::uint32_t>(key.data() + key.size() - 4 * (back + 1));
}

}  // namespace rowsort::sorting

// Sorted payloads on their way to a sink: gathered in parallel, and then written in order.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/buffer.h"
#include "sort/key_sorter.h"
#include "sort/sink.h"

namespace rowsort::sorting {

struct OutputBlock {
  std::size_t bucket = 0;
  std::uint64_t stored_bytes = 0;  // of the records that it is gathered from
  bool continues_tie = false;      // of the block before

  Bytes bytes;
  bool is_encoded = false;
  std::size_t rows = 0;
  // Only if they are demanded.
  Buffer<std::uint32_t> ends;
  Buffer<Boundary> boundaries;
  std::string first_group;
  std::string last_group;
  // Only with a tie breaker, which they lack.
  std::string first_key;
  std::string last_key;

  // Sets the rows, from the demanded rows of `records`.
  void gather(std::span<const Record> records, const KeySorter& order, const Demand& demand);
};

// Gives blocks to a sink, with the boundary that only the block before can show.
class BlockWriter {
 public:
  explicit BlockWriter(Sink& sink) : sink_(sink) {}

  // On any thread.
  void encode(OutputBlock& block) const { block.is_encoded = sink_.encode(block.bytes); }
  void write(OutputBlock& block);
  [[nodiscard]] bool is_full() const { return sink_.is_full(); }

 private:
  Sink& sink_;
  std::string group_;
  std::string key_;
};

}  // namespace rowsort::sorting

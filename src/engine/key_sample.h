#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "engine/key_sorter.h"
#include "engine/splitters.h"
#include "io/buffer.h"

namespace rowsort::engine {

// Keys drawn from the rows that are to be dealt.
class KeySample {
 public:
  // `weight` is the sorting_cost() of the rows that the key stands for.
  void add(std::string_view key, std::uint64_t weight);

  [[nodiscard]] std::size_t size() const { return weights_.size(); }
  [[nodiscard]] std::uint64_t weight() const { return weight_; }

  // Splitters for about `buckets` buckets of equal weight; at most three times as many. With two or
  // more, keys of the sample go to several buckets or to one that holds no other key.
  Splitters split(std::size_t buckets);

  // After split(): the key at `rank`, in order, counting only different keys if `distinct`.
  [[nodiscard]] std::optional<std::string_view> key_at(std::uint64_t rank, bool distinct) const;

 private:
  [[nodiscard]] std::string_view sorted(std::size_t rank) const {
    return records_[order_[rank]].key_view();
  }
  [[nodiscard]] std::string_view separator_before(std::size_t rank) const;

  io::Bytes keys_;
  io::Buffer<Record> records_;
  std::vector<std::uint64_t> weights_;
  std::uint64_t weight_ = 0;
  KeySorter order_;
};

}  // namespace rowsort::engine

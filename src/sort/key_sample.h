// Keys drawn from the rows that are to be partitioned, and the splitters that they suggest.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "sort/key_sorter.h"
#include "sort/splitters.h"

namespace rowsort::sorting {

class KeySample {
 public:
  // `weight` is the sorting_cost() of the rows that the key stands for.
  void add(std::string_view key, std::uint64_t weight);

  [[nodiscard]] std::size_t size() const { return weights_.size(); }
  [[nodiscard]] std::uint64_t weight() const { return weight_; }

  // Padded, in the order of add().
  [[nodiscard]] std::vector<std::string_view> keys() const;

  // Splitters for about `buckets` buckets of equal weight; at most three times as many. With two or
  // more, keys of the sample go to several buckets or to one that holds no other key.
  Splitters split(std::size_t buckets);

  // After split(): the key at `rank`, in order, counting only different keys if `distinct`.
  [[nodiscard]] std::optional<std::string_view> key_at(std::uint64_t rank, bool distinct) const;

  // Whether the last keys mostly lie outside the range of the first, as in rows that are in order.
  [[nodiscard]] bool drifts() const;

 private:
  [[nodiscard]] std::string_view sorted(std::size_t rank) const {
    return records_[order_[rank]].key_view();
  }
  [[nodiscard]] std::string_view separator_before(std::size_t rank) const;

  Bytes keys_;
  Buffer<Record> records_;
  std::vector<std::uint64_t> weights_;
  std::uint64_t weight_ = 0;
  KeySorter order_;
};

}  // namespace rowsort::sorting

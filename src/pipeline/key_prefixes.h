// Long keys mostly differ early, and a key whose prefix no other has sorts as that prefix does.
//
// A first scan cuts every long key, and notes the prefixes. If none came twice, its rows are in
// their buckets. Otherwise a second scan leaves whole the keys that share a prefix.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

#include "base/buffer.h"
#include "sort/batch.h"
#include "sort/key_sample.h"

namespace rowsort::pipeline {

class KeyPrefixes {
 public:
  // The size of prefix that tells nearly all such keys apart; or 0 if it would save little.
  static std::size_t size_for(const sorting::KeySample& sample);

  // For about so many `rows`, within `memory`.
  KeyPrefixes(std::size_t size, std::uint64_t rows, std::uint64_t memory);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::uint64_t resident_bytes() const { return slots_.size() * sizeof(Slot); }
  // Whether a key that starts with these size() bytes may end with them. If so, a reader need not
  // work out the rest.
  [[nodiscard]] bool suffices(std::string_view prefix) const;
  [[nodiscard]] std::string_view cut(std::string_view key) const {
    return key.size() > size_ && suffices(key.substr(0, size_)) ? key.substr(0, size_) : key;
  }

  // Before each try at the first scan.
  void forget();
  // For either scan: consumers that cut the keys, and pass the rows on to `next`.
  [[nodiscard]] sorting::Consumers cutting(const sorting::Consumers& next);
  // After the first scan. Returns whether it will do, or else has left rows out.
  bool settle();

 private:
  class Cutter;
  // Zero, or a prefix's hash with kRepeated as its lowest bit.
  using Slot = std::uint64_t;
  static constexpr Slot kRepeated = 1;
  static constexpr std::size_t kMaxProbes = 64;

  void note(std::string_view prefix);

  std::size_t size_;
  Buffer<Slot> slots_;
  bool is_settled_ = false;
  std::atomic<bool> may_repeat_ = false;
};

}  // namespace rowsort::pipeline

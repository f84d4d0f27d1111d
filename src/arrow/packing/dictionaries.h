// One dictionary for each such column of a stream, though every batch may bring its own.
//
// It unites their values in the order that they come, while it has room. A row holds a value's
// place in it, or the value itself if that came too late.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "arrow/packing/codec.h"

namespace rowsort::arrow {

struct SharedDictionary {
  std::int64_t capacity = 0;                               // of its indexes
  std::unordered_map<std::string, std::int64_t> places{};  // by packed value
  std::vector<std::string_view> values{};
  bool is_complete = true;    // it has every value
  bool has_one_order = true;  // of any two batches' dictionaries, one starts with the other

  // Once it is sealed, if every batch is to have all its values: those as an array, and what holds
  // that.
  ArrowArray* array = nullptr;
  std::unique_ptr<Codec> builder{};
};

// One thread fills them. Once they are sealed, any may read.
class Dictionaries {
 public:
  explicit Dictionaries(std::uint64_t memory) : room_(memory) {}

  // The first call for a field makes it. Its schema must outlive them all.
  std::shared_ptr<SharedDictionary> of(const ArrowSchema& field);
  // Nothing if it is new, and there is no room for it.
  std::optional<std::int64_t> place_of(std::string_view value, SharedDictionary& dictionary);
  void seal();

  // Each field before those inside its values.
  [[nodiscard]] const std::vector<const ArrowSchema*>& fields() const { return fields_; }
  [[nodiscard]] std::uint64_t used_bytes() const { return used_; }

 private:
  std::uint64_t room_;
  std::uint64_t used_ = 0;
  std::map<const ArrowSchema*, std::shared_ptr<SharedDictionary>> shared_;
  std::vector<const ArrowSchema*> fields_;
};

}  // namespace rowsort::arrow

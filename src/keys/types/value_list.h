// The values of order(...), which may be millions: packed, and shared by every copy and thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace rowsort::keys {

class ValueList {
 public:
  // Adds a value in NFC, unless it is listed already. Not once the list has been copied.
  void add(std::string_view value);

  // Its position among the distinct values.
  [[nodiscard]] std::optional<std::uint32_t> rank(std::string_view value) const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::string_view operator[](std::size_t rank) const;
  [[nodiscard]] std::uint64_t resident_bytes() const;

  // The values with their case folded, made once for all the copies. Threads may call it at once.
  [[nodiscard]] const ValueList& folded() const;

  bool operator==(const ValueList& other) const;
  template <class Archive>
  void save(Archive& archive) const {
    archive(std::uint64_t{size()});
    for (std::size_t i = 0; i < size(); ++i) archive(std::string((*this)[i]));
  }
  template <class Archive>
  void load(Archive& archive) {
    *this = {};
    std::uint64_t count = 0;
    archive(count);
    for (std::string value; count > 0; --count) {
      archive(value);
      add(value);
    }
  }

  // Offsets have 32 bits.
  static constexpr std::uint64_t kMaxBytes = UINT32_MAX;

 private:
  struct Table;
  std::shared_ptr<Table> table_;  // null while it is empty
};

// Values between commas, in double quotes where they need them. Throws Error.
ValueList parse_value_list(std::string_view list);

// The values in a file: each line up to its first tab. Throws Error (kLimit) before they take more
// than `limit` bytes.
ValueList read_value_list(const std::string& path, std::uint64_t limit);

}  // namespace rowsort::keys

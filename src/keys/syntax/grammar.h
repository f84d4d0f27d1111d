// From the keys that the user gave to columns and types.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "keys/key.h"
#include "rowsort/options.h"

namespace rowsort::keys {

inline constexpr std::size_t kMaxKeys = 10'000;

// The user's keys, before there is a header to read them against: `C++` may name a column, or be
// the column `C+`, ascending. Names passed in are trimmed UTF-8.
class KeyRequest {
 public:
  // Throws for what no header could make right. The files of order(@FILE) may take `list_limit`
  // bytes between them.
  explicit KeyRequest(std::string_view text, std::span<const Key> more = {},
                      std::uint64_t list_limit = UINT64_MAX);

  // The memory that those files take.
  [[nodiscard]] std::uint64_t list_bytes() const;

  // No key was given, which means every column.
  [[nodiscard]] bool empty() const;
  // How many keys are names rather than positions.
  [[nodiscard]] std::size_t named() const;
  // The highest that a key gives, or 0.
  [[nodiscard]] std::size_t last_position() const;
  // A key such as sort's 1,1 says where it ends.
  [[nodiscard]] bool has_range() const;
  // How many of the names have a reading in `names`. Cheap: detection tries thousands of rows.
  [[nodiscard]] std::size_t found_in(std::span<const std::string> names) const;

  // `names` has one entry for each column that the header names, and is empty if there is no
  // header. `width` is the table's, and `file` starts each message. A key may also name
  // one of `computed`, and then has its index as its `term`.
  [[nodiscard]] std::vector<ColumnKey> resolve(std::span<const std::string> names,
                                               std::size_t width, std::string_view file,
                                               std::span<const std::string> computed = {}) const;

  // For JSON Lines, whose first rows may lack a field: a key that has no reading in `paths` is
  // taken at its plainest, and the caller finds out whether any row has it.
  [[nodiscard]] std::vector<ColumnKey> resolve_paths(
      std::span<const std::string> paths, std::string_view file,
      std::span<const std::string> computed = {}) const;

  // The end of a message that no row has the field `name`, as resolve_paths() gave it.
  [[nodiscard]] std::string advice_on(std::string_view name, std::span<const std::string> paths,
                                      std::span<const std::string> computed) const;

 private:
  struct Parsed;
  std::shared_ptr<const Parsed> parsed_;
};

}  // namespace rowsort::keys

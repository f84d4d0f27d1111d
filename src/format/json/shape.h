// Programs write their rows of JSON alike: the same names, in the same order, with the same blanks.
// A row that differs from an earlier one only in its scalars need not be parsed again.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/buffer.h"

namespace rowsort::format {

// Fixed text with holes for scalars. The parser is its plain twin.
struct JsonShape {
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  // From a padded row that the parser accepted, and the cells that it picked. There is none if a
  // cell is not simply one of the row's scalars.
  static std::optional<JsonShape> learn(std::string_view row,
                                        std::span<const std::string_view> cells);

  // Sets the cells as the parser would, or returns false. `row` is padded, and valid UTF-8.
  bool match(std::string_view row, std::span<std::string_view> cells);

  Bytes text;
  std::vector<std::uint32_t> bounds{0};  // of the pieces of text; a hole lies between each two
  std::vector<std::uint32_t> holes;      // for each cell, or kAbsent
  std::vector<std::string_view> found;   // for each hole
  bool (*kernel)(JsonShape& shape, std::string_view row) = nullptr;
};

}  // namespace rowsort::format

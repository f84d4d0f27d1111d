// One column may have decimal commas in one input and points in another. Its cells keep their
// bytes, but as keys they all get points.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "format/head.h"
#include "format/text/window.h"

namespace rowsort::format {

// An input's decimal mark in one column. If its first rows show none there, it is that of the other
// columns; or else a guess from the delimiter.
struct MarkUse {
  static constexpr char kNone = ' ';  // the column holds no numbers, or there is nothing to do
  static constexpr char kPoint = '.';
  static constexpr char kComma = ',';
  static constexpr char kLikelyComma = ';';
  static constexpr char kUnknown = '?';  // and read as a point

  static constexpr bool is_comma(char use) { return use == kComma || use == kLikelyComma; }
  static constexpr bool is_guess(char use) { return use == kLikelyComma || use == kUnknown; }
};

// A MarkUse for each column.
std::string find_decimal_marks(const Head& head, const Extent& rows, std::uint64_t row_limit);

// Whether it is a number whose value depends on the mark, as 1,250 is.
bool has_doubtful_mark(std::string_view cell);

// Replaces each number under a decimal comma with the same under a point, made at `scratch`, which
// has room for all the cells.
void respell_with_points(std::span<std::string_view> cells, char* scratch);

}  // namespace rowsort::format

// Picks fields out of rows whose first cell is a JSON object, and adds fields to them.
#pragma once

#include "format/format.h"
#include "format/json/shape.h"

namespace rowsort::format {

inline constexpr std::string_view kJsonSpaces = " \t\r\n";
constexpr bool is_json_space(char c) { return is_blank(c) || is_line_end(c); }

// Sets the head's names to the paths of the first rows, and its default keys to the fields of the
// very first.
void list_json_paths(const Format& format, const Extent& rows, std::uint64_t row_limit, Head& head);

// A wanted name is a path, in which a whole name comes before a nested one. A cell is a string's
// content, nothing for null, and any other value as it is written.
class FieldCutter : public CellCutter {
 public:
  // `advice` ends the message about a row that is no object.
  FieldCutter(std::vector<Wanted> wanted, std::string_view advice);
  ~FieldCutter() override;

  void prepare() override;
  std::span<const std::string_view> cut(std::size_t index) override;
  [[nodiscard]] bool has_column(std::size_t index) const override;
  void shrink() override;

 private:
  class Picker;

  void learn_shape(std::string_view row, std::span<const std::string_view> cells);

  std::string_view advice_;
  bool learns_shapes_;  // no number is rewritten
  std::vector<JsonShape> shapes_;
  std::unique_ptr<Picker> picker_;
  Buffer<std::string_view> cells_;  // row by row
  Buffer<std::string_view> column_;
  Bytes scratch_;
};

// Appending throws for an object that has one of the names.
std::unique_ptr<CellAppender> make_field_appender(std::span<const std::string> names);

}  // namespace rowsort::format

// Picks fields out of rows whose first cell is a JSON object, and adds fields to them.
#pragma once

#include "format/format.h"

namespace rowsort::format {

// Sets the head's names to the paths of the first rows, and its default keys to the fields of the
// very first.
void list_json_paths(const Format& format, const Extent& rows, std::uint64_t row_limit, Head& head);

// The paths of padded objects, in the order that they are first met.
std::vector<std::string> json_paths(std::span<const std::string_view> objects);

// The fields of the first of those objects that has any.
std::vector<std::string> first_json_fields(std::span<const std::string_view> objects);

// A wanted name is a path, in which a whole name comes before a nested one. A cell is a string's
// content, nothing for null, and any other value as it is written. Each thread needs its own.
class FieldPicker {
 public:
  // `advice` ends the message about a row that is no object. Both must outlive it.
  // If it `takes_arrays`, a row may be one, and a path then starts with an index.
  FieldPicker(std::span<const Wanted> wanted, std::string_view advice, bool takes_arrays = false);
  ~FieldPicker();

  // The cells of the last batch end here.
  void start(const Window& window, const RowBatch& batch);
  // Sets a cell for each wanted path, with null data if it is absent. `object` lies in the batch.
  // Throws BadRow.
  void pick(std::string_view object, std::span<std::string_view> cells);
  // Frees what long rows made it allocate.
  void shrink();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Gives the columns of cells that were picked row by row.
class PickedCutter : public CellCutter {
 public:
  using CellCutter::CellCutter;

  std::span<const std::string_view> cut(std::size_t index) override;
  [[nodiscard]] bool has_column(std::size_t index) const override;

 protected:
  Buffer<std::string_view> cells_;  // row by row, with null data for one that is absent
  Buffer<std::string_view> column_;
};

// Cuts with a FieldPicker.
std::unique_ptr<CellCutter> make_field_cutter(std::vector<Wanted> wanted, std::string_view advice);

// Appending throws for an object that has one of the names.
std::unique_ptr<CellAppender> make_field_appender(std::span<const std::string> names);

}  // namespace rowsort::format

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "io/input.h"
#include "table/footer.h"
#include "table/head.h"
#include "table/window.h"

namespace rowsort::engine {

// Rows to read: those of `data` that start before `stop`.
//
// A place is an offset that runs on from input to input, so it orders all the rows of a table.
struct Stretch {
  table::Extent data;
  std::uint64_t stop = 0;
  std::uint64_t first_place = 0;  // of the input's first byte
};

// Where a table's rows lie in its inputs. Inputs with no rows at all are left out.
struct Layout {
  table::Head head;  // the first input's
  std::vector<Stretch> stretches;
  std::vector<table::Footer> footers;  // one for each stretch

  [[nodiscard]] std::uint64_t data_bytes() const;
  // The rows from `place` to the end of their input's data.
  [[nodiscard]] table::Extent rows_at(std::uint64_t place) const;
  // "file:line".
  [[nodiscard]] std::string locate(std::uint64_t place) const;
};

// Whether the input has anything besides a byte order mark.
bool has_rows(const io::Input& input);

// Throws unless a later input is stored as the table's first is.
void check_same_encoding(const io::Input& input, const io::Encoding& first,
                         const std::string& first_name);

// Adds an input whose head is `head` to the end of `layout`.
void add_input(const io::Input& input, const table::Head& head, const table::Hints& hints,
               std::uint64_t first_place, Layout& layout);

// The inputs must outlive the layout.
Layout lay_out(std::span<const std::unique_ptr<io::Input>> inputs, const table::Hints& hints);

}  // namespace rowsort::engine

// What the first lines of an input show: where its stamps lie, and whether it is a log at all.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/format.h"
#include "format/log/stamp_search.h"

namespace rowsort::format {

// Some lines from the start of an input, after any that --header-rows keeps on top.
class FirstLines {
 public:
  FirstLines(const Dialect& dialect, const Extent& input, const Hints& hints,
             std::size_t max_lines);

  // Padded, and followed by a line end. Very long ones are cut.
  [[nodiscard]] std::span<const std::string_view> all() const { return lines_; }
  [[nodiscard]] std::span<const std::string_view> body() const {
    return all().subspan(header_rows_);
  }

 private:
  Bytes text_;
  std::vector<std::string_view> lines_;
  std::size_t header_rows_ = 0;
};

// The places of the stamps that start entries in these lines.
StampPlaces learn_places(std::span<const std::string_view> lines);

// Adds the names of a line's pairs that are not there yet, up to a limit.
void add_pair_names(std::string_view line, std::vector<std::string>& names);

// The names that a W3C log, such as IIS writes, gives its words; or none.
std::vector<std::string> declared_fields(const FirstLines& lines);

// Whether the line with the stamp seems not to be its entry's first.
bool entries_start_above_stamps(const FirstLines& lines, const StampPlaces& places);

bool is_named_as_log(std::string_view file_name);

// A quick look, which spares most tables the rest.
bool is_plainly_no_log(const Dialect& dialect, const Extent& input, const Hints& hints);

// Whether the input is a log, and no table that has a column of stamps. `columns` are the names
// that it would have as a log.
bool looks_like_log(const FirstLines& lines, const StampPlaces& places, std::string_view file_name,
                    std::span<const std::string> columns, const Hints& hints);

// Whether the lines are a delimited table's, under a header.
bool has_delimited_header(const FirstLines& lines, const StampPlaces& places);

}  // namespace rowsort::format

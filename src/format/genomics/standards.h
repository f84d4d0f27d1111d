// What the specification of each genomics format says about its lines: which are records, what a
// header line declares, and how two of those agree.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/text/row_cursor.h"

namespace rowsort::format::genomics {

struct Standard {
  std::string_view title;
  // Each column's name, and after blanks the others that it goes by.
  std::span<const std::string_view> columns;
  std::size_t min_cells;
  std::size_t chromosome;  // the two columns of the default keys
  std::size_t position;
  char mark;  // starts a header line or a comment
  // Whether a header line proves the format.
  bool (*is_signature)(std::string_view line);
  // Of a row with at least `min_cells`.
  bool (*is_record)(RowCursor& row);
  std::string_view contig_prefix{};  // of the header lines that declare one, if it has such

  // Whether the line is no record: a header line, a comment or a blank one.
  [[nodiscard]] bool is_remark(std::string_view line) const;
  // The name that a header line declares; empty if none.
  [[nodiscard]] std::string_view contig(std::string_view line) const;
};

extern const Standard kVcf, kSam, kGff, kBed;

// By the name that --format gives it.
const Standard& standard_named(std::string_view format);

// A line for the UCSC browser, which may stand above any of these formats.
bool is_track_line(std::string_view line);

struct Field {
  std::string_view name;
  std::string_view value;  // as it is written
};

// Of `##INFO=<ID=DP,Number=1>` or of `@RG ID:1 SM:a`; none of any other line.
std::vector<Field> fields_of(std::string_view line);
// Empty if there is none.
std::string_view value_of(const std::vector<Field>& fields, std::string_view name);
// A line of SAM's header, with that value for a field that it may lack; or without the field.
std::string with_field(std::string_view line, std::string_view name, std::string_view value);

// Whether a remark among the records belongs on top, as a comment or `###` does not.
bool is_declaration(std::string_view line);
// Whether it must be the first line of its file.
bool is_version_line(std::string_view line);

// What the line defines, if a header may define that only once; or empty.
std::string subject_of(std::string_view line);
// One line that says what two of one subject do; or nothing, if they conflict.
std::optional<std::string> reconcile(std::string_view first, std::string_view later);

}  // namespace rowsort::format::genomics

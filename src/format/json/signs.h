// What the two ends of an input say of whether it is a JSON document, and not lines that merely
// start with a bracket.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "format/hints.h"
#include "format/json/outline.h"
#include "io/input/line_limit.h"

namespace rowsort::format {

struct JsonStart {
  Extent readable;        // all of the input, unless only its start is to be had
  bool is_whole = false;  // it is all
  bool is_named = false;  // as a document is
  char bracket = 0;
  std::uint64_t rows_begin = 0;  // after that, and any blanks
  bool opens_object = false;     // the value itself, or its first element
  bool has_comment = false;      // above the bracket
  // If the first line is short enough to tell.
  bool ends_on_first_line = false;  // the value that the bracket opens
  bool has_second_line = false;
  bool has_second_object = false;  // that starts with a brace, where no array has just opened

  // Whether its first line is a whole value, and one of many rows.
  [[nodiscard]] bool is_list_of_values(const Hints& hints) const;
};

// Nothing unless it starts with a bracket or a brace.
std::optional<JsonStart> find_json_start(const Extent& input, const Hints& hints);

// Whether text with the outline's fault is meant to be a document.
bool is_broken_document(const Extent& input, const JsonStart& start, const JsonOutline& outline);

// For FormatType::leeway.
std::optional<io::LineLimit::Leeway> json_leeway(std::string_view start, std::size_t first);

// Of an array that is all of its input: the end of its rows, unless the input ends as none does.
std::optional<std::uint64_t> end_of_bare_array(const Extent& rows);

// For an input that has no JsonStart, but is said to be JSON.
[[noreturn]] void refuse_other_text(const Extent& input, const Hints& hints);

}  // namespace rowsort::format

// The table of formats.
#pragma once

#include <span>

#include "format/candidate.h"
#include "format/format.h"

namespace rowsort::format {

struct FormatType {
  std::string_view name;  // as --format has it; empty for a document that is only refused
  Signature signature;
  // Adds its readings of an input that is not empty, from no more than `max_rows` rows. It adds one
  // if the hints insist on this format. To throw is to claim the input, and find a fault in it.
  void (*propose)(const Extent& input, const Hints& hints, std::size_t max_rows, Candidates& all);
  std::unique_ptr<const Format> (*open)(Head head) = nullptr;
  // Under a signature: whether a file's name speaks for it.
  bool (*is_named)(std::string_view file_name) = nullptr;
  // Warns in the head of what won instead, if the name speaks for it and the content does not.
  void (*doubt)(const Extent& input, const Hints& hints, Head& winner) = nullptr;
  bool takes_dialect = false;
};

// By falling signature. Between equal evidence, the first wins.
std::span<const FormatType> format_types();

std::unique_ptr<const Format> open_format(Head head);

// For a stream that starts so, before its format is known.
io::LineLimit::Leeway line_leeway(std::string_view start);

std::vector<std::string_view> format_names();

// Whether --delimiter, --quote and --escape apply. Throws if no format has that name.
bool takes_dialect(std::string_view name);

}  // namespace rowsort::format

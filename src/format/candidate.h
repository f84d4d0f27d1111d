// One way to read an input, with the evidence for it. Each format proposes its own, and knows no
// other's.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "format/head.h"

namespace rowsort::format {

// What no other format has.
enum class Signature : std::uint8_t {
  kNone,
  kDrawing,  // a shape near the top, which other text may quote
  kRows,     // a mark on its rows, such as a stamp
  kOpening,  // the way that the input starts
};

// detect/evidence.cc compares the fields, from first to last.
struct Evidence {
  Signature signature = Signature::kNone;
  bool has_keys = true;
  bool is_one_value = false;  // a line is, or its first words are
  bool has_header = false;    // one that more than a delimiter or the file's name speaks for
  bool has_name = false;      // the file's name says so
  bool is_even = false;       // its rows have one width
  bool has_delimiter = false;
  bool needs_alignment = false;  // splitting at every blank would misread it
  // Under a signature.
  std::uint64_t first_row = 0;  // its offset
  // Under a delimiter.
  std::size_t even_rows = 0;
  bool has_tabs = false;
  std::size_t typed_columns = 0;  // with no header
  std::size_t columns = 0;        // likewise

  bool operator==(const Evidence&) const = default;
};

struct Candidate {
  std::string description;  // for messages: "it is ..."
  std::string option;       // that insists on it
  Evidence evidence{};
  // Called once, and only for the winner, while the input and the hints last. It may throw.
  std::function<Head()> head{};
};

using Candidates = std::vector<Candidate>;

}  // namespace rowsort::format

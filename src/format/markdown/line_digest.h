// Short stand-ins for the lines of a Markdown document, which make the same blocks. A parser takes
// hundreds of bytes for each cell and each emphasis, and a line may have millions.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace rowsort::format {

// Whether it has only the characters of a line such as |---|:-:|, perhaps in a quotation.
bool may_be_rule(std::string_view line);

// Takes lines in order, since a rule must stay as much wider than its header as it was.
class LineDigest {
 public:
  std::string of(std::string_view line);
  // A line of text.
  static std::string too_wide_for_any_rule();

 private:
  std::size_t pipes_ = 0;  // of the last line
  std::size_t kept_ = 0;   // of those
};

}  // namespace rowsort::format

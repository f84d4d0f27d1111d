// The rows of a JSON array or object. A row is an element or a member, and the gap after it: a
// comma and the blanks around that.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/format.h"
#include "format/json/json_facts.h"

namespace rowsort::format {

// The names of a member's two cells. The second is also that of an element that is a scalar.
inline constexpr std::string_view kMemberKey = "key";
inline constexpr std::string_view kMemberValue = "value";

// Whether a key's path is one of those, or leads on from the second.
bool starts_at_member(std::string_view path);

struct JsonRow {
  enum Status : std::uint8_t { kWhole, kCutShort, kNoValue, kNoComma };

  Status status = kCutShort;
  std::size_t value_end = 0;
  std::size_t end = 0;  // or the place of the fault
};

// Finds one in padded text, without parsing it. If `text` ends the rows, a gap that reaches its end
// is whole.
JsonRow find_json_row(std::string_view text, std::size_t begin, bool is_member, bool ends_rows);

std::string_view without_gap(std::string_view row);
// Of a member with no gap.
std::string_view member_value(std::string_view member);

// A row whose gap is not the head's line end is an anomaly.
std::unique_ptr<CellCutter> make_json_cutter(std::vector<Wanted> wanted, const Head& head);

// Only an object has a place for a field, so this throws for the first row that is none, and
// appending does for any other.
std::unique_ptr<CellAppender> make_json_appender(std::span<const std::string> names,
                                                 const JsonFacts& facts);

// Writes rows between the gaps of the input, each of which keeps its place. If `is_uniform`, those
// are all the head's line end; if not, the inputs are read again for theirs.
std::unique_ptr<TableOutput> open_json_output(const Head& head, io::Output& output,
                                              bool is_uniform);

}  // namespace rowsort::format

#include "format/json/first_json_rows.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"
#include "format/json/fields.h"
#include "format/json/rows.h"
#include "format/json/syntax.h"

namespace rowsort::format {
namespace {

// The first elements of an array.
std::vector<std::string_view> json_elements(std::string_view array) {
  constexpr std::size_t kMaxElements = 10'001;  // one more is too many keys
  std::vector<std::string_view> elements;
  std::size_t at = array.starts_with('[') ? array.find_first_not_of(kJsonSpaces, 1) : array.size();
  for (bool has_more = at + 1 < array.size(); has_more && elements.size() < kMaxElements;) {
    const JsonRow row = find_json_row(array, at, false, false);
    elements.push_back(array.substr(at, left_after(row.value_end, at)));
    has_more = row.status == JsonRow::kWhole;
    at = row.end;
  }
  return elements;
}

// As spreadsheets export one: words only, and one of them above numbers only.
bool starts_with_header(std::span<const std::string_view> arrays) {
  const auto is_numeral = [](std::string_view token) {
    return is_json_number(plain_json_cell(token));
  };
  const auto is_word = [&](std::string_view token) {
    return token.starts_with('"') && token.size() > 2 && !is_numeral(token);
  };
  if (arrays.size() < 2) return false;
  const std::vector<std::string_view> names = json_elements(arrays[0]);
  if (!std::ranges::all_of(names, is_word)) return false;
  std::vector<bool> has_numbers(names.size(), true);
  for (const std::string_view array :
       arrays.subspan(1, std::min<std::size_t>(arrays.size() - 1, 5))) {
    const std::vector<std::string_view> cells = json_elements(array);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (i >= cells.size() || !is_numeral(cells[i])) has_numbers[i] = false;
    }
  }
  return std::ranges::count(has_numbers, true) > 0;
}

// Sets the names and the default keys. `rows` have no gaps.
void name_cells(std::vector<std::string_view> rows, const JsonFacts& facts, Head& head) {
  if (facts.has_members) std::ranges::transform(rows, rows.begin(), member_value);
  head.names = json_paths(rows);
  if (facts.has_members) {
    std::erase_if(head.names, starts_at_member);
    head.names.insert(head.names.begin(), {std::string(kMemberKey), std::string(kMemberValue)});
    head.default_keys = {std::string(kMemberKey)};
    return;
  }
  if (facts.kind == JsonKind::kObject) {
    head.default_keys = first_json_fields(rows);
    return;
  }
  for (const std::string_view row : rows) {
    if (facts.kind != JsonKind::kArray || !head.default_keys.empty()) break;
    for (std::size_t i = 0, size = json_elements(row).size(); i < size; ++i)
      head.default_keys.push_back(fmt::format("[{}]", i));
  }
  if (head.default_keys.empty()) head.default_keys = {std::string(kMemberValue)};
  std::erase_if(head.names, [](const std::string& name) { return name.starts_with('['); });
  std::erase(head.names, head.default_keys[0]);
  head.names.insert(head.names.begin(), head.default_keys.begin(), head.default_keys.end());
}

}  // namespace

void read_first_json_rows(const Extent& extent, const Hints& hints, Head& head) {
  constexpr std::size_t kRowsListed = 100;
  const JsonFacts& facts = std::get<JsonFacts>(head.facts);
  Window window;
  std::vector<std::string_view> rows;
  for (std::uint64_t size = 256 * kKiB; extent.size() > 0; size *= 4) {
    window.load(extent, std::min(size, hints.row_limit), ",", RowEnds::kAny);
    const std::string_view text = window.text();
    const auto find = [&](std::size_t at) {
      return find_json_row(text, at, facts.has_members, window.reaches_end());
    };
    std::size_t begin = 0;
    std::size_t count = 0;
    JsonRow row = find(0);
    for (; row.status == JsonRow::kWhole; row = find(begin)) {
      if (count == 0) head.line_end = text.substr(row.value_end, row.end - row.value_end);
      if (count++ < kRowsListed) rows.push_back(text.substr(begin, row.value_end - begin));
      begin = row.end;
    }
    head.mean_row_bytes = count == 0 ? text.size() : begin / count;
    if (count > 0 || row.status != JsonRow::kCutShort || window.reaches_end()) break;
    if (size >= hints.row_limit) break;
  }
  if (facts.kind == JsonKind::kArray && !facts.has_members && !facts.has_other_tables &&
      !hints.header_rows && starts_with_header(rows)) {
    fail(kInput,
         "{}: {} seems to be a header, and in JSON none stays on top. Make objects of the rows, or "
         "use -H to sort it with them.",
         locate(*extent.input, extent.begin), in_quotes(rows[0]));
  }
  // The sort reports a first row that cannot be read, if it has a key to look for.
  name_cells(rows, facts, head);
  if (rows.empty() && head.default_keys.empty()) head.default_keys = {std::string(kMemberValue)};
}

}  // namespace rowsort::format

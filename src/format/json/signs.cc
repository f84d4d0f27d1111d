#include "format/json/signs.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/fail.h"
#include "format/json/syntax.h"
#include "io/compression/compression.h"

namespace rowsort::format {
namespace {

constexpr std::uint64_t kSpaceStep = 4 * kKiB;

// The offset of the first byte that is no space, or the end; and that byte, or 0.
std::pair<std::uint64_t, char> skip_json_spaces(Extent text) {
  for (; text.begin < text.end; text.begin += kSpaceStep) {
    const std::string some = read_some(*text.input, text.begin, std::min(text.size(), kSpaceStep));
    const std::size_t first = some.find_first_not_of(kJsonSpaces);
    if (first != std::string::npos) return {text.begin + first, some[first]};
  }
  return {text.end, '\0'};
}

// The end of `text`, less any spaces; and the byte before that, or 0.
std::pair<std::uint64_t, char> before_json_spaces(Extent text) {
  while (text.size() > 0) {
    const std::uint64_t size = std::min(text.size(), kSpaceStep);
    text.end -= size;
    const std::string some = read_some(*text.input, text.end, size);
    const std::size_t last = some.find_last_not_of(kJsonSpaces);
    if (last != std::string::npos) return {text.end + last + 1, some[last]};
  }
  return {text.end, '\0'};
}

// The bytes that comments and blanks take at the start of `text`.
std::size_t comment_bytes(std::string_view text) {
  std::size_t at = 0;
  while (starts_comment(text.substr(at))) {
    const std::string_view end = text[at + 1] == '*' ? "*/" : "\n";
    at = text.find(end, at + 2);
    if (at != std::string_view::npos) at = text.find_first_not_of(kJsonSpaces, at + end.size());
    if (at == std::string_view::npos) return 0;
  }
  return at;
}

// `text` starts with the bracket.
void read_first_line(std::string_view text, bool is_all, JsonStart& start) {
  const std::string_view line(text.begin(), std::ranges::find_if(text, is_line_end));
  if (line.size() == text.size() && !is_all) return;
  JsonNesting nesting{line};
  nesting.skip_value();
  start.ends_on_first_line = nesting.depth == 0;
  const std::size_t second = text.find_first_not_of(kJsonSpaces, line.size());
  start.has_second_line = second != std::string_view::npos;
  start.has_second_object = start.has_second_line && text[second] == '{' &&
                            is_line_end(text[second - 1]) && !trim(line).ends_with('[');
}

// These two have their fault on the first line.
bool is_broken_object(const JsonStart& start, const JsonOutline& outline, bool is_closed) {
  if (start.has_second_object) return false;
  const bool has_bare_names = start.has_second_line && !start.opens_object && is_closed;
  return start.is_named || !outline.element_paths.empty() || has_bare_names;
}

bool is_broken_array(const Extent& input, const JsonStart& start, const JsonOutline& outline) {
  if (start.opens_object) return true;
  if (!outline.has_more) return start.is_named || (outline.has_comma && !start.has_second_line);
  // Pages may be joined with nothing between.
  return outline.has_comma && !start.has_second_line &&
         read_some(*input.input, outline.root.end, 2) == "][";
}

}  // namespace

bool JsonStart::is_list_of_values(const Hints& hints) const {
  if (!ends_on_first_line || has_comment) return false;
  if (bracket == '{') return has_second_line || !is_whole;
  // Lines of arrays have no names for a key to match.
  return (has_second_line || !is_whole) && !(opens_object && hints.names > 0);
}

std::optional<JsonStart> find_json_start(const Extent& input, const Hints& hints) {
  constexpr std::uint64_t kStartBytes = 4 * kMiB;
  JsonStart start{input, input.input->is_whole() && hints.reach == UINT64_MAX};
  if (!start.is_whole) {
    start.readable.end = std::min({input.end, hints.reach, input.begin + kStartBytes});
  }
  const Extent& all = start.readable;
  auto [open, bracket] = skip_json_spaces(all);
  const auto text_from = [&](std::uint64_t offset) {
    return read_some(*all.input, offset, std::min(all.end - offset, 64 * kKiB));
  };
  if (bracket == '/') {
    std::tie(open, bracket) = skip_json_spaces(all.from(open + comment_bytes(text_from(open))));
    start.has_comment = true;
  }
  if (bracket != '[' && bracket != '{') return std::nullopt;
  start.bracket = bracket;
  const std::string extension = io::inner_extension(all.input->name());
  start.is_named = extension == ".json";
  const auto [rows_begin, first] = skip_json_spaces(all.from(open + 1));
  start.rows_begin = rows_begin;
  const char name = bracket == '[' && first == '{'
                        ? skip_json_spaces(all.from(rows_begin + 1)).second
                        : (bracket == '{' ? first : '\0');
  start.opens_object = name == '"' || name == '}';
  const std::string text = text_from(open);
  read_first_line(text, open + text.size() == all.end, start);
  return start;
}

bool is_broken_document(const Extent& input, const JsonStart& start, const JsonOutline& outline) {
  if (outline.fault && outline.fault->kind == JsonFault::kComment) {
    return start.is_named || start.opens_object || !start.ends_on_first_line;
  }
  const bool is_closed =
      start.is_whole && before_json_spaces(input).second == (start.bracket == '{' ? '}' : ']');
  // The first row of JSON Lines may be the broken one.
  if (start.bracket == '{' && start.has_second_object && outline.element_paths.empty())
    return false;
  if (!outline.is_one_line)
    return start.is_named || start.opens_object || outline.has_comma || is_closed;
  return start.bracket == '{' ? is_broken_object(start, outline, is_closed)
                              : is_broken_array(input, start, outline);
}

// An array of objects is nearly always the table, so one that never ends is stopped. In any other
// document, what stands beside the rows may have any length.
std::optional<io::LineLimit::Leeway> json_leeway(std::string_view start, std::size_t first) {
  using Leeway = io::LineLimit::Leeway;
  if (start[first] != '[' && start[first] != '{') return std::nullopt;
  JsonStart signs;
  read_first_line(start.substr(first), false, signs);
  if (signs.ends_on_first_line) return std::nullopt;
  const std::size_t second = start.find_first_not_of(kJsonSpaces, first + 1);
  const bool has_objects = start[first] == '[' && second < start.size() && start[second] == '{';
  return has_objects ? Leeway{.row_end = '}'} : Leeway{.is_unlimited = true};
}

std::optional<std::uint64_t> end_of_bare_array(const Extent& rows) {
  const auto [end, bracket] = before_json_spaces(rows);
  if (bracket != ']') return std::nullopt;
  const auto [last, byte] = before_json_spaces({rows.input, rows.begin, end - 1});
  return byte == ',' ? std::nullopt : std::optional(last);
}

void refuse_other_text(const Extent& input, const Hints& hints) {
  const std::uint64_t first = skip_json_spaces(input).first;
  const std::string text = read_some(*input.input, first, 40);
  fail(kInput, "{}: it starts with {}, so it is no JSON array or object. Leave out {}.",
       locate(*input.input, first), in_quotes(text.substr(0, text.find_first_of("\r\n"))),
       hints.at.empty() ? "--format" : "--at");
}

}  // namespace rowsort::format

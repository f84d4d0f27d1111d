#include "format/log/words.h"

namespace rowsort::format {
namespace {

// The index of the quote that closes the one that `text` starts with, or the size. A quote inside
// is doubled or follows a backslash.
std::size_t closing_quote_of(std::string_view text) {
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"' && text.substr(at, 2) != "\"\"") return at;
    if (text[at] == '"' || text[at] == '\\') ++at;
  }
  return text.size();
}

std::string_view take_word_here(std::string_view& rest) {
  std::size_t size = rest.starts_with('"') ? closing_quote_of(rest) : 0;
  while (size < rest.size() && !is_blank(rest[size])) ++size;
  const std::string_view word = rest.substr(0, size);
  rest.remove_prefix(size);
  return word;
}

bool skip_to_word(std::string_view& rest) {
  while (!rest.empty() && is_blank(rest.front())) rest.remove_prefix(1);
  return !rest.empty();
}

}  // namespace

std::string_view take_word(std::string_view& rest) {
  return skip_to_word(rest) ? take_word_here(rest) : std::string_view();
}

std::string_view unquote_word(std::string_view word, char*& to) {
  if (!word.starts_with('"')) return word;
  const std::size_t closing = closing_quote_of(word);
  if (closing + 1 < word.size()) return word;
  const std::string_view inside = word.substr(1, closing - 1);
  if (std::ranges::none_of(inside, [](char c) { return c == '"' || c == '\\'; })) return inside;
  char* const begin = to;
  for (std::size_t at = 0; at < inside.size(); ++at) {
    const char next = at + 1 < inside.size() ? inside[at + 1] : '\0';
    if (inside[at] == '"' || (inside[at] == '\\' && (next == '"' || next == '\\'))) ++at;
    *to++ = inside[at];
  }
  return {begin, to};
}

std::size_t pair_name_size(std::string_view text) {
  const auto is_in_name = [](char c) {
    return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == '-' || c == '@' ||
           c == '#' || c == '/' || !is_ascii(c);
  };
  const auto size =
      static_cast<std::size_t>(std::ranges::find_if_not(text, is_in_name) - text.begin());
  return size < text.size() && text[size] == '=' && text[0] != '-' && text[0] != '#' ? size : 0;
}

std::optional<Pair> take_pair(std::string_view& rest) {
  if (!skip_to_word(rest)) return std::nullopt;
  const std::string_view name = rest.substr(0, pair_name_size(rest));
  if (!name.empty()) rest.remove_prefix(name.size() + 1);
  // In syslog's structured data, a bracket follows the last value.
  const std::size_t closing = rest.starts_with('"') ? closing_quote_of(rest) : rest.size();
  if (name.empty() || closing + 1 >= rest.size() || rest[closing + 1] != ']') {
    return Pair{name, take_word_here(rest)};
  }
  const std::string_view value = rest.substr(0, closing + 1);
  rest.remove_prefix(value.size());
  return Pair{name, value};
}

std::string_view find_value(std::string_view line, std::string_view name) {
  while (const auto pair = take_pair(line)) {
    if (pair->name == name) return pair->value;
  }
  return {};
}

bool are_mostly_pairs(std::span<const std::string_view> lines) {
  std::size_t of_pairs = 0;
  std::size_t others = 0;
  for (std::string_view line : lines) {
    if (trim(line).empty() || line[0] == '#') continue;
    const bool opens_with_pair = pair_name_size(line) > 0;
    if (!opens_with_pair && of_pairs == 0) return false;
    std::size_t pairs = 0;
    std::size_t words = 0;
    for (; const auto pair = take_pair(line); ++words) {
      if (!pair->name.empty()) ++pairs;
    }
    const bool is_of_pairs = opens_with_pair && pairs >= 2 && 2 * pairs > words;
    if (!is_of_pairs && of_pairs == 0) return false;
    if (is_of_pairs) ++of_pairs;
    if (!is_of_pairs && opens_with_pair) ++others;
  }
  return of_pairs > others;
}

void add_pair_names(std::string_view line, std::vector<std::string>& names) {
  constexpr std::size_t kMaxNames = 200;
  for (std::optional<Pair> pair; names.size() < kMaxNames && (pair = take_pair(line));) {
    const std::string_view name = pair->name;
    if (!name.empty() && is_utf8(name) && std::ranges::count(names, name) == 0)
      names.emplace_back(name);
  }
}

}  // namespace rowsort::format

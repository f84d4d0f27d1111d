#include "format/log/line_prefix.h"

#include "format/log/stamps.h"
#include "format/log/words.h"

namespace rowsort::format {
namespace {

void skip_colours(Cursor& at) {
  while (const std::size_t size = colour_size(at.rest())) at.skip(size);
}

// Unless it is the hour of a clock, or Redis's process before its role.
void skip_line_number(Cursor& at) {
  Cursor after = at;
  if (after.take_digits().empty()) return;
  skip_colours(after);
  if (!after.take(':') ||
      (is_capital(after.peek()) && after.peek(1) == ' ' && is_digit(after.peek(2))))
    return;
  if (LogStamp clock; read_stamp(at.rest(), clock) && clock.form == StampForm::kClock) return;
  skip_colours(after);
  at = after;
}

}  // namespace

std::string_view without_prefix(std::string_view line, LinePrefix prefix) {
  if (prefix == LinePrefix::kNone || line.empty() || is_blank(line[0])) return line;
  Cursor at(line);
  if (prefix == LinePrefix::kName) {
    const std::size_t colon = line.substr(0, kMaxPrefixBytes).find(':');
    if (colon == std::string_view::npos) return line;
    at.skip(colon + 1);
    skip_colours(at);
    skip_line_number(at);
    return at.rest();
  }
  for (auto words = static_cast<int>(prefix) - 1; words > 0; --words) {
    at.take_while([](char c) { return c == ' '; });
    if (at.take_while([](char c) { return !is_blank(c); }).empty()) return line;
  }
  return at.take(' ') || at.done() ? at.rest() : line;
}

std::string_view writer_of(std::string_view line, LinePrefix prefix) {
  const std::string_view all = line.substr(0, line.size() - without_prefix(line, prefix).size());
  return prefix == LinePrefix::kName ? all.substr(0, all.find(':')) : trim(all);
}

LinePrefix evident_prefix(std::string_view line) {
  if (line.starts_with("[pod/")) return LinePrefix::kOneWord;
  const std::string_view word = first_word(line.substr(0, kMaxPrefixBytes));
  if (word.empty() || word.data() != line.data()) return LinePrefix::kNone;
  const std::string_view name = word.substr(0, word.find(':'));
  if (name.size() < word.size() && (name.ends_with(".log") || name.find(".log.") != name.npos)) {
    return LinePrefix::kName;
  }
  // A container is its service with a number.
  const std::size_t mark = word.find_last_not_of(kDigits);
  const bool is_container =
      is_small(word[0]) && mark + 1 < word.size() && (word[mark] == '-' || word[mark] == '_');
  const std::string_view rest = without_leading(" ", line.substr(word.size()));
  return is_container && (rest == "|" || rest.starts_with("| ")) ? LinePrefix::kTwoWords
                                                                 : LinePrefix::kNone;
}

}  // namespace rowsort::format

#include "format/aligned/screen.h"

#include <algorithm>

#include "base/text.h"

namespace rowsort::format {

std::size_t width_of(std::string_view text, Measure measure) {
  if (measure == Measure::kDisplay) return display_width(text);
  if (measure == Measure::kBytes) return text.size();
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

bool is_narrow_text(std::string_view text) {
  std::uint8_t others = 0;  // with no branch, the loop is vectorized
  for (const char c : text) others |= static_cast<std::int8_t>(c) < ' ' ? 1 : 0;
  return others == 0;
}

void split_words(std::string_view line, Measure measure, std::vector<Word>& words) {
  constexpr std::size_t kTabStop = 8;
  words.clear();
  std::size_t position = 0;
  for (std::size_t at = 0; at < line.size();) {
    if (is_blank(line[at])) {
      position += line[at++] == '\t' ? kTabStop - position % kTabStop : 1;
      continue;
    }
    std::string_view text = line.substr(at);
    text = words.size() + 1 == kMaxWords
               ? trim(text)
               : std::string_view(text.begin(), std::ranges::find_if(text, is_blank));
    words.push_back({text, position, position + width_of(text, measure)});
    position = words.back().end;
    at += text.size();
  }
}

}  // namespace rowsort::format

#include "format/log/levels.h"

#include <array>
#include <utility>

#include "base/text.h"
#include "format/log/words.h"
#include "values/word_table.h"

namespace rowsort::format {
namespace {

constexpr values::WordTable kLevelWords(std::to_array<values::WordEntry<std::string_view>>({
    {"trace trac trc verbose vrb v finest finer", "trace"},
    {"debug debu dbug dbg d fine config", "debug"},
    {"info information inf i log note", "info"},
    {"notice success", "notice"},
    {"warn warning wrn w", "warn"},
    {"error erro eror err e severe", "error"},
    {"critical crit dpanic", "critical"},
    {"alert", "alert"},
    {"fatal fata ftl f emerg emergency panic", "fatal"},
}));

// By the low three bits of a syslog priority.
constexpr auto kSeverities = std::to_array<std::string_view>(
    {"fatal", "alert", "critical", "error", "warn", "notice", "info", "debug"});

bool is_among(char c, std::string_view some) { return some.find(c) != std::string_view::npos; }

// "error" is a level in `[error]`, `error:`, `level=error` and as the first word, but not in
// "no error here" or "/var/error.txt".
bool stands_as_level(std::string_view word, char before, char after, bool is_first) {
  const bool is_enclosed = is_among(before, "[<(|:") && is_among(after, "]>)|");
  if (word.size() == 1) return is_enclosed && is_upper_case(word);
  const bool is_celerys = after == '/' && before == ' ' && is_upper_case(word);
  if (is_among(before, "/_@=") || (is_among(after, "/_@=.") && !is_celerys)) return false;
  const bool is_plain_word =
      word.size() == 3 || equal_without_case(word, "config") || equal_without_case(word, "success");
  if (is_plain_word && !is_upper_case(word) && !equal_without_case(word, "err")) return false;
  return is_enclosed || is_first || is_upper_case(word) || (after == ':' && before != '.');
}

Level level_of_pair(std::string_view name, std::string_view value) {
  if (std::ranges::count(kLevelNames, name) == 0) return {};
  value = leading_letters(value.substr(value.starts_with('"') ? 1 : 0));
  return {value, level_named(value)};
}

// Looks in the first few words. The bytes on both sides of `text` can be read, unless `opens_line`.
Level find_level_in(std::string_view text, bool opens_line) {
  constexpr int kMaxWords = 7;
  bool is_first = true;
  int words = 0;
  for (std::size_t at = 0; at < text.size() && words <= kMaxWords;) {
    if (const std::size_t colour = colour_size(text.substr(at)); colour != 0) {
      at += colour;
      continue;
    }
    const std::size_t begin = at;
    while (at < text.size() && is_letter(text[at])) ++at;
    if (at == begin) {
      if (is_blank(text[at++]) && at < text.size() && !is_blank(text[at])) ++words;
      continue;
    }
    const std::string_view word = text.substr(begin, at - begin);
    const char before = begin == 0 && opens_line ? ' ' : *(word.data() - 1);
    const char after = *(word.data() + word.size());
    const Level paired =
        after == '=' ? level_of_pair(word, text.substr(std::min(at + 1, text.size()))) : Level();
    if (!paired.written.empty()) return paired;
    const std::string_view name = level_named(word);
    if (!name.empty() && !is_digit(before) && stands_as_level(word, before, after, is_first)) {
      return {word, name};
    }
    is_first = false;
  }
  return {};
}

Level labelled(std::string_view word) {
  return is_level_label(word) ? Level{word, level_named(word)} : Level();
}

// `I0305 08:30:00` of glog, `I, [` of Ruby, `[I ` of Tornado, and `<34>` of syslog.
Level opening_level(std::string_view prefix) {
  if (prefix.size() == 1 || prefix.substr(std::min<std::size_t>(prefix.size(), 1)) == ", [") {
    return labelled(prefix.substr(0, 1));
  }
  if (prefix.size() == 3 && prefix[0] == '[') return labelled(prefix.substr(1, 1));
  const std::size_t close = prefix.find('>');
  if (!prefix.starts_with('<') || close > 4 || !is_digits(prefix.substr(1, close - 1))) return {};
  return {prefix.substr(0, close + 1), level_of_priority(value_of(prefix.substr(1, close - 1)))};
}

// `1702 2395 D Tag:` and `D/Tag(1702):`.
Level logcat_level(std::string_view rest) {
  std::string_view word = take_word(rest);
  if (word.size() > 1 && word[1] == '/') return labelled(word.substr(0, 1));
  if (!is_digits(word)) return {};
  while (is_digits(word)) word = take_word(rest);
  return word.size() == 1 ? labelled(word) : Level();
}

}  // namespace

std::string_view level_named(std::string_view word) {
  const std::string_view* const name = kLevelWords.find(word);
  return name != nullptr ? *name : std::string_view();
}

std::string_view level_of_priority(std::uint64_t priority) {
  return kSeverities[priority % kSeverities.size()];
}

bool is_level_label(std::string_view word) {
  return is_upper_case(word) && !level_named(word).empty();
}

std::string_view Level::cell(std::string_view type, char*& to) const {
  if (name.empty() || type != kLevelType) return written;
  char* const begin = std::exchange(to, std::ranges::copy(name, to).out);
  return {begin, to};
}

Level find_level(std::string_view entry, const LogStamp& stamp) {
  const std::string_view prefix(entry.data(), stamp.begin);
  const std::string_view rest(stamp.end, entry.data() + entry.size());
  const std::string_view line(rest.begin(), std::ranges::find_if(rest, is_line_end));
  Level level = opening_level(prefix);
  if (level.written.empty()) level = find_level_in(prefix, true);
  if (level.written.empty()) level = logcat_level(line);
  if (level.written.empty()) level = find_level_in(line, false);
  if (!level.written.empty()) return level;

  // java.util.logging starts the second line with it.
  const std::string_view below = without_leading("\r\n", rest.substr(line.size()));
  const std::string_view word = leading_letters(below);
  return word.size() > 3 && below.substr(word.size()).starts_with(": ") ? labelled(word) : Level();
}

}  // namespace rowsort::format

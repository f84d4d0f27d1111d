#include "format/log/stamp_search.h"

#include <array>
#include <utility>

#include "base/text.h"
#include "format/json/members.h"
#include "format/log/levels.h"
#include "format/log/named_fields.h"
#include "format/log/words.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kStampReach = 160;
constexpr int kMaxWordsBeforeStamp = 6;

// `text` holds the stamp.
bool is_before_level(const LogStamp& stamp, std::string_view text) {
  const std::string_view word =
      leading_letters(without_leading(" \t[]|:-", {stamp.end, text.end()}));
  return word.size() > 2 && is_level_label(word);
}

bool read_one_of(StampForms forms, std::string_view text, LogStamp& stamp) {
  return read_stamp(text, stamp) && (stamp.is_among(forms) || (stamp.is_among(kWeakDatedForms) &&
                                                               is_before_level(stamp, text)));
}

// The size of the tag that `text` starts with, or 0.
std::size_t tag_size(std::string_view text) {
  const auto through = [&](char last) { return text.find(last) + 1; };
  if (text[0] == '[' && text.size() > 3 && text[2] == ' ' && is_upper_case(text.substr(1, 1)) &&
      is_digit(text[3])) {
    return 3;  // Tornado's level, which shares its brackets with the stamp
  }
  if (text[0] == '[') return through(']');
  if (text[0] == '\x1B') return colour_size(text);
  if (text[0] == '<') {  // <34>, or <34>1 with syslog's version
    const std::size_t size = through('>');
    if (size < 3 || !is_digits(text.substr(1, size - 2))) return 0;
    return text.substr(size, 2) == "1 " ? size + 2 : size;
  }
  if (is_digit(text[0])) {  // Redis's process and role, as in 812:M
    const std::size_t size = through(' ');
    return size > 3 && is_digits(text.substr(0, size - 3)) && text[size - 3] == ':' ? size : 0;
  }
  if (const std::size_t name = pair_name_size(text); name != 0) {
    if (std::ranges::count(kTimeNames, text.substr(0, name)) > 0)
      return name + (text.substr(name, 2) == "=\"" ? 2 : 1);
    std::string_view rest = text;
    take_pair(rest);
    return text.size() - rest.size();
  }
  const std::string_view word = leading_letters(text);
  if (word.size() == 1) return text.substr(1, 3) == ", [" ? 3 : 0;  // Ruby's
  return is_level_label(word) ? word.size() : 0;
}

bool read_after_tags(std::string_view line, StampForms forms, LogStamp& stamp) {
  std::string_view text = line.substr(0, kStampReach);
  if (text.size() > 1 && std::string_view("IWEF").find(text[0]) != std::string_view::npos &&
      is_digit(text[1])) {
    return read_glog_stamp(line.substr(1), stamp) || read_one_of(forms, line.substr(1), stamp);
  }
  while (!text.empty()) {
    const std::string_view rest(text.data() + (text[0] == '[' ? 1 : 0), line.data() + line.size());
    if (read_one_of(forms, rest, stamp)) return true;
    if (text[0] == '[' && (forms & bit_of(StampForm::kUptime)) != 0 && read_uptime(rest, stamp)) {
      return true;
    }
    const std::size_t tag = tag_size(text);
    if (tag == 0) break;
    text.remove_prefix(std::min(text.find_first_not_of(" \t:|-", tag), text.size()));
  }
  return false;
}

// Tries each word, and what follows a mark inside it.
StampPlace read_after_words(std::string_view line, StampForms forms, LogStamp& stamp) {
  const std::string_view text = line.substr(0, kStampReach);
  if (forms == 0 && !may_have_clock(text)) return StampPlace::kNone;
  int words = 0;
  bool may_be_quoted = false;  // as after "Caused by:"
  char before = ' ';
  for (const char& c : text) {
    if (is_blank(before) && !is_blank(c) && words++ > kMaxWordsBeforeStamp) break;
    const bool may_start = is_blank(before) || before == '[' || before == '(' || before == '"' ||
                           before == '=' || before == '|' || before == ':' || before == '*';
    const bool may_count = forms != 0 || before == '[' || (is_blank(before) && !may_be_quoted);
    if (may_start && may_count && read_stamp({&c, line.data() + line.size()}, stamp)) {
      const bool is_access = stamp.form == StampForm::kDated && before == '[' &&
                             !read_access_line(line, stamp).ip.empty();
      if (is_access) return StampPlace::kAfterTags;
      const bool has_level =
          !may_be_quoted && stamp.is_among(kSureForms) && is_before_level(stamp, line);
      if (stamp.is_among(forms) || has_level) return StampPlace::kAfterWords;
    }
    may_be_quoted |= before == ':' && is_blank(c);
    before = c;
  }
  return StampPlace::kNone;
}

// Takes off a space that pads a day, the NULs that a crash leaves, or the spaces that make a level
// as wide as the longest.
std::string_view without_padding(std::string_view line) {
  constexpr std::size_t kMaxSpaces = 4;
  if (line.size() > 2 && line[0] == ' ' && is_digit(line[1]) && line[2] == ' ')
    return line.substr(1);
  if (line.starts_with('\0')) return without_leading({"\0", 1}, line);
  const std::size_t spaces = line.starts_with(' ') ? line.find_first_not_of(' ') : SIZE_MAX;
  if (spaces > kMaxSpaces) return line;
  const std::string_view word = leading_letters(line.substr(spaces));
  return word.size() > 2 && is_level_label(word) ? line.substr(spaces) : line;
}

bool has_clock_near_start(std::string_view line) {
  constexpr std::size_t kClockReach = 64;
  line = line.substr(0, kClockReach);
  if (line.empty() || is_blank(line[0])) return false;
  for (std::size_t at = line.find(':', 1); at < line.size(); at = line.find(':', at + 1)) {
    if (at + 5 < line.size() && is_digit(line[at - 1]) && is_digits(line.substr(at + 1, 2)) &&
        line[at + 3] == ':' && is_digits(line.substr(at + 4, 2))) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool may_have_clock(std::string_view text) {
  for (std::size_t at = text.find(':'); at < text.size(); at = text.find(':', at + 1)) {
    if (at + 3 < text.size() && is_digit(text[at + 1]) && text[at + 3] == ':') return true;
  }
  return false;
}

StampPlace find_stamp(std::string_view line, const StampPlaces& places, LogStamp& stamp) {
  // A shortcut for the commonest lines, which start with their stamp or a client's address.
  if (!line.empty() && is_digit(line[0])) {
    if (read_one_of(places.after_tags, line, stamp)) return StampPlace::kAfterTags;
    if (tag_size(line.substr(0, kStampReach)) == 0)
      return read_after_words(line, places.after_words, stamp);
  }
  line = without_padding(without_bom(line));
  if (!line.empty() && is_blank(line[0])) {
    const bool is_found =
        places.indented != 0 && read_after_words(line, places.indented, stamp) != StampPlace::kNone;
    return is_found ? StampPlace::kIndented : StampPlace::kNone;
  }
  if (read_after_tags(line, places.after_tags, stamp)) return StampPlace::kAfterTags;
  return read_after_words(line, places.after_words, stamp);
}

AccessLine read_access_line(std::string_view line, const LogStamp& stamp) {
  std::string_view prefix(line.data(), stamp.begin);
  const std::string_view rest(stamp.end, line.data() + line.size());
  if (!prefix.ends_with(" [") || !rest.starts_with("] ")) return {};
  prefix.remove_suffix(2);
  // The last three words are the client, its identity and the user. A host or proxies may precede.
  std::array<std::string_view, 3> words;
  for (std::string_view word; (word = take_word(prefix)).data() != nullptr;) {
    words = {words[1], words[2], word};
  }
  if (words[0].empty() || (words[1] != "-" && !rest.starts_with("] \""))) return {};
  return {words[0], words[2], rest.substr(2)};
}

// A message may hold a time, but seldom starts a line with one or has it on two lines in a row.
bool UnreadStamps::is_one(std::string_view line) {
  const bool opens_as_stamp = !line.empty() && (is_digit(line[0]) || line[0] == '[');
  LogStamp stamp;
  const bool is_weak = opens_as_stamp && read_stamp(line.substr(line[0] == '[' ? 1 : 0), stamp) &&
                       stamp.is_among(kWeakDatedForms);
  if (is_weak) {
    run_ = std::exchange(form_, bit_of(stamp.form)) == bit_of(stamp.form) ? run_ + 1 : 1;
  } else if (!line.empty() && !is_blank(line[0])) {
    run_ = 0;
  }
  const bool has_clock =
      is_weak || (starts_object(line) ? !find_time(Syntax::kJson, line, "", stamp).empty()
                                      : has_clock_near_start(line));
  return (std::exchange(follows_clock_, has_clock) || opens_as_stamp) && has_clock;
}

}  // namespace rowsort::format

#include "format/log/log_signs.h"

#include <algorithm>
#include <array>

#include "format/log/words.h"

namespace rowsort::format {
namespace {

constexpr std::string_view kCellMarks = "\t,;|";

std::size_t count_words(std::string_view text) { return split_at(text, " \t").size(); }

bool has_level(const EntryLine& line) { return !line.level(line.text.end()).name.empty(); }

bool is_sure(const EntryLine& line) {
  return line.place == StampPlace::kAfterTags &&
         (line.stamp.is_among(kSureForms) || !line.has_time());
}

// stern's "shop-7d4b9-x2k4p shop": a pod is named after its container, or has a suffix of two
// parts.
bool follows_pod(const EntryLine& line) {
  const std::vector<std::string> words = split_at({line.text.data(), line.body.data()}, " ");
  if (words.size() < 2 || line.after().empty()) return false;
  const std::string& pod = words[words.size() - 2];
  const auto hyphens = std::ranges::count(pod, '-');
  return is_small(pod[0]) && hyphens > (pod.find(words.back()) == std::string::npos ? 1 : 0);
}

// A level, brackets round the stamp, MySQL's label, or a program's name and a colon or bar: what
// tables seldom have.
bool has_sign_of_log(const EntryLine& line) {
  if (line.before().ends_with('[') || line.before().ends_with(" | ") ||
      line.before() == "# Time: " ||
      std::string_view(line.text.data(), line.body.data()).ends_with(" | ") || has_level(line) ||
      follows_pod(line))
    return true;
  std::string_view rest = line.after();
  for (int words = 0; words < 3; ++words) {
    if (take_word(rest).ends_with(':')) return true;
  }
  return false;
}

// The delimiter, if the stamp is a whole cell of a delimited row; or 0.
char delimiter_beside_stamp(const EntryLine& line) {
  const std::string_view left = line.before().substr(0, line.before().find_last_not_of(" \"") + 1);
  if (line.syntax != Syntax::kText) return 0;
  // The comma before milliseconds may be a delimiter too.
  if (line.after().empty() && left.empty() && !is_digits(line.text) &&
      line.text[line.text.find_last_not_of(kDigits)] == ',')
    return ',';
  const std::string_view right = without_leading(" \"", line.after());
  const char mark = right.empty() ? (left.empty() ? '\0' : left.back()) : right.front();
  if (kCellMarks.find(mark) == std::string_view::npos) return 0;
  if (!left.empty() && left.back() != mark) return 0;
  // Windows writes "08:30:00, Info    CBS".
  const bool is_prose =
      right.starts_with(", ") && has_level(line) && right.find("  ") < right.find(',', 1);
  return is_prose ? '\0' : mark;
}

template <class Test>
bool most_entries(const LogSample& sample, Test test) {
  return 2 * std::ranges::count_if(sample.entries, test) > std::ssize(sample.entries);
}

// Prose has a blank after its commas.
std::size_t count_marks(std::string_view line, char mark) {
  std::size_t count = 0;
  for (std::size_t at = line.find(mark); at < line.size(); at = line.find(mark, at + 1)) {
    if (mark == '\t' || line.substr(at + 1, 1) != " ") ++count;
  }
  return count;
}

// A day with no time, as a list of dates may have among its stamps.
bool starts_as_date(std::string_view line) {
  return line.size() >= 10 && is_digits(line.substr(0, 4)) && line[4] == '-' && line[7] == '-';
}

// Unlike a banner or the end of a stack trace.
bool is_heading(std::string_view line) {
  return !trim(line).empty() && line.find_first_of(":=*") == std::string_view::npos &&
         !line.starts_with("--") && !line.ends_with('.') && !trim(line).starts_with("at ");
}

bool top_names_keys(const LogSample& sample, const Hints& hints) {
  return hints.names > 0 && std::ranges::any_of(sample.top, [&](std::string_view line) {
           return (line.starts_with('#') || is_heading(line)) &&
                  (hints.count_names(split_at(line, " \t,;|")) == hints.names ||
                   hints.count_names(split_at(line, kCellMarks)) == hints.names);
         });
}

bool has_word_header(const LogSample& sample, bool has_signs) {
  const auto is_text = [](std::string_view line) { return std::ranges::any_of(line, is_letter); };
  const auto last = std::find_if(sample.top.rbegin(), sample.top.rend(), is_text);
  if (last == sample.top.rend() || !is_heading(*last) || last->starts_with('#')) return false;
  const std::vector<std::string> words = split_at(*last, " \t");
  constexpr auto kTimeWords =
      std::to_array<std::string_view>({"time", "timestamp", "ts", "date", "datetime", "when"});
  if (std::ranges::find_first_of(words, kTimeWords, equal_without_case) != words.end()) return true;
  if (words.size() > 1 && is_upper_case(*last)) return true;
  return !has_signs && most_entries(sample, [&](const EntryLine& line) {
    return words.size() == count_words(line.text) ||
           words.size() == count_words(line.before()) + 1 + count_words(line.after());
  });
}

// Delimited lines that a logger wrote: a table would reorder their ties, or tear a trace.
bool is_no_table(const LogSample& sample) {
  const auto has_colon_fraction = [](const EntryLine& line) {
    return line.stamp.clock.nanos != 0 && std::count(line.stamp.begin, line.stamp.end, ':') == 3 &&
           !line.stamp.zone.is_explicit;
  };
  const auto is_logurus = [](const EntryLine& line) {
    return line.before().empty() && line.after().starts_with(" | ") && has_level(line);
  };
  if (most_entries(sample, has_colon_fraction) || most_entries(sample, is_logurus)) return true;
  const bool is_quoted = std::ranges::any_of(sample.entries, [](const EntryLine& line) {
    return std::ranges::count(line.text, '"') % 2 != 0;
  });
  const auto opens_with_stamp = [](const EntryLine& line) { return line.before().empty(); };
  return !is_quoted && most_entries(sample, has_level) &&
         (sample.others.size() > 1 || most_entries(sample, opens_with_stamp));
}

// One column, which the table reads well unless a stamp is several words.
bool is_list_of_stamps(const LogSample& sample) {
  return most_entries(sample, [](const EntryLine& line) { return trim(line.after()).empty(); }) &&
         sample.others.size() < sample.entries.size() &&
         (!sample.others.empty() || count_words(sample.entries[0].text) == 1);
}

bool has_regular_marks(const LogSample& sample) {
  return sample.others.empty() && std::ranges::any_of(kCellMarks, [&](char mark) {
           const std::size_t count = count_marks(sample.entries[0].after(), mark);
           return count > 0 && std::ranges::all_of(sample.entries, [&](const EntryLine& line) {
                    return count_marks(line.after(), mark) == count;
                  });
         });
}

bool is_indented(const EntryLine& line) { return line.place == StampPlace::kIndented; }

// Lines of pairs need only a time.
bool has_fields_of_log(const EntryLine& line) {
  if (!line.has_time() || line.syntax != Syntax::kJson) return line.has_time();
  std::string unescaped(line.body.size(), ' ');
  char* to = unescaped.data();
  return line.level(nullptr).written.data() != nullptr ||
         find_message(line.syntax, line.body, to).data() != nullptr;
}

bool is_under_evident_prefix(const LogSample& sample) {
  return sample.rules.is_prefix_evident && sample.delimiter == 0 && !has_delimited_header(sample) &&
         most_entries(sample, [](const EntryLine& line) { return line.has_time(); });
}

}  // namespace

char usual_delimiter(const LogSample& sample) {
  for (const char mark : kCellMarks) {
    if (most_entries(sample,
                     [&](const EntryLine& line) { return delimiter_beside_stamp(line) == mark; }))
      return mark;
  }
  return 0;
}

bool looks_like_log(const LogSample& sample, bool has_log_name,
                    std::span<const std::string> columns, const Hints& hints) {
  const std::size_t entries = sample.entries.size();
  if (entries == 0) return false;
  if (!sample.fields.empty() || is_under_evident_prefix(sample)) return true;
  if (sample.rules.body.syntax != Syntax::kText) {
    return !has_delimited_header(sample) && most_entries(sample, has_fields_of_log);
  }
  if (has_delimited_header(sample) || top_names_keys(sample, hints)) return false;
  const bool has_log_keys = hints.names > 0 && hints.count_names(columns) == hints.names;
  if (sample.delimiter != 0) {
    return has_log_keys || (hints.last_position == 0 &&
                            (has_log_name || (hints.names == 0 && is_no_table(sample))));
  }
  const bool has_signs = most_entries(sample, has_sign_of_log);
  const bool has_top = !sample.top.empty();
  if (has_word_header(sample, has_signs)) return false;
  if (has_log_name || (has_log_keys && !has_top)) return true;
  // As `uniq -c` writes them, for one.
  if (most_entries(sample, is_indented)) return false;
  const auto is_flush = [](std::string_view line) { return !is_blank(line[0]); };
  const std::size_t below = has_top ? std::ranges::count_if(sample.others, is_flush) : 0;
  const std::size_t prose = sample.top.size() + below;
  if (has_signs) return 10 * entries >= (entries > 1 && !hints.has_keys() ? below : prose);
  // Nothing but the stamps speaks for a log.
  return most_entries(sample, is_sure) && (hints.names == 0 || !has_top) && entries >= prose &&
         !is_list_of_stamps(sample) && !has_regular_marks(sample) &&
         std::ranges::none_of(sample.others, starts_as_date);
}

bool may_join_logs(const LogSample& sample) {
  const std::string_view first = trim(sample.lines.all()[0]);
  return !has_delimited_header(sample) && first != "[" && !first.starts_with("[{\"");
}

bool has_delimited_header(const LogSample& sample) {
  const std::vector<std::string_view>& top = sample.top;
  if (top.empty() || sample.entries.empty()) return false;
  if (sample.rules.body.syntax != Syntax::kText && sample.rules.prefix == LinePrefix::kNone)
    return false;
  if (const char mark = sample.delimiter; mark != 0) {
    return std::ranges::any_of(top,
                               [&](std::string_view line) { return line.find(mark) != line.npos; });
  }
  // The stamps may lie in a quoted cell, or share one with something else.
  const std::string_view second = top.size() > 1 ? top[1] : sample.entries[0].text;
  return is_heading(top[0]) && !is_blank(top[0][0]) &&
         std::ranges::any_of(kCellMarks, [&](char mark) {
           const std::size_t count = count_marks(top[0], mark);
           return count > 0 && count <= count_marks(second, mark);
         });
}

// As in git's log: what stands above the first stamp stands above each of the others too.
bool entries_start_above_stamps(const LogSample& sample) {
  const std::vector<EntryLine>& entries = sample.entries;
  if (sample.top.empty() || entries.size() < 2 || entries[0].place != StampPlace::kAfterWords)
    return false;
  const auto prefix_of = [](std::string_view line) { return line.substr(0, line.find(' ')); };
  const std::string_view prefix = prefix_of(sample.top[0]);
  return !prefix.empty() &&
         std::ranges::count(sample.others, prefix, prefix_of) + 1 >= std::ssize(entries);
}

}  // namespace rowsort::format

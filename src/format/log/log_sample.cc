#include "format/log/log_sample.h"

#include <algorithm>
#include <array>
#include <map>

#include "format/log/levels.h"
#include "format/log/words.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

constexpr std::string_view kCellMarks = "\t,;|";

std::vector<std::string> split_at(std::string_view line, std::string_view marks) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < line.size();) {
    const std::size_t end = std::min(line.find_first_of(marks, at), line.size());
    std::string_view part = trim(line.substr(at, end - at));
    if (part.size() > 1 && part.front() == '"' && part.back() == '"') {
      part = part.substr(1, part.size() - 2);
    }
    if (!part.empty()) parts.emplace_back(part);
    at = end + 1;
  }
  return parts;
}

std::size_t count_words(std::string_view text) { return split_at(text, " \t").size(); }

// Also before others, as in app.log.1 and app.log-20240305.gz.
bool has_extension(std::string_view file_name, std::string_view extension) {
  file_name.remove_prefix(file_name.rfind('/') + 1);
  const std::vector<std::string> parts = split_at(file_name, ".");
  return std::any_of(parts.begin() + (parts.empty() ? 0 : 1), parts.end(),
                     [&](const std::string& part) {
                       return equal_without_case(part.substr(0, part.find('-')), extension);
                     });
}

bool has_level(const StampedLine& line) { return !find_level(line.text, line.stamp).name.empty(); }

bool is_sure(const StampedLine& line) {
  return line.place == StampPlace::kAfterTags && (bit_of(line.stamp.form) & kSureForms) != 0;
}

// Sure forms after tags always count. Anything else does if it is on more lines than those are, or
// on several lines in a row that have levels, as where another log was appended.
StampPlaces learn_places(std::span<const std::string_view> lines) {
  constexpr StampPlaces kLikely{UINT16_MAX, kSureForms, kSureForms};
  constexpr StampPlaces kLastResort{0, bit_of(StampForm::kEpoch), 0};
  constexpr int kLinesInARow = 3;
  StampPlaces places;
  const auto learn = [&](StampPlace place, StampForm form) {
    (place == StampPlace::kAfterTags    ? places.after_tags
     : place == StampPlace::kAfterWords ? places.after_words
                                        : places.indented) |= bit_of(form);
  };
  std::map<std::pair<StampPlace, StampForm>, std::size_t> counts;
  std::size_t sure = 0;
  int run = 0;
  for (const std::string_view text : lines) {
    StampedLine line{text};
    line.place = find_stamp(text, kLikely, line.stamp);
    if (line.place == StampPlace::kNone) line.place = find_stamp(text, kLastResort, line.stamp);
    if (is_sure(line)) ++sure;
    if (!is_sure(line) && line.place != StampPlace::kNone) ++counts[{line.place, line.stamp.form}];
    run = line.place == StampPlace::kAfterWords && has_level(line) ? run + 1 : 0;
    if (run >= kLinesInARow) learn(line.place, line.stamp.form);
  }
  // Messages hold dates too, and may list many.
  if (sure > 0) {
    std::erase_if(counts, [&](const auto& count) {
      return count.first.first == StampPlace::kIndented || count.second <= 4 * sure + 4;
    });
  }
  const auto best = std::ranges::max_element(counts, {}, [](const auto& count) {
    return std::pair(count.first.first != StampPlace::kIndented, count.second);
  });
  if (best != counts.end()) learn(best->first.first, best->first.second);
  return places;
}

std::vector<std::string> declared_fields(const FirstLines& lines) {
  constexpr std::string_view kDirective = "#Fields: ";
  for (const std::string_view line : lines.all()) {
    if (!line.starts_with('#')) break;
    if (line.starts_with(kDirective) && is_utf8(line))
      return split_at(line.substr(kDirective.size()), " ");
  }
  return {};
}

// A level, brackets round the stamp, or a program's name and a colon or bar: what tables seldom
// have.
bool has_sign_of_log(const StampedLine& line) {
  if (line.before().ends_with('[') || line.before().ends_with(" | ") || has_level(line))
    return true;
  std::string_view rest = line.after();
  for (int words = 0; words < 3; ++words) {
    if (take_word(rest).ends_with(':')) return true;
  }
  return false;
}

// The delimiter, if the stamp is a whole cell of a delimited row; or 0.
char delimiter_beside_stamp(const StampedLine& line) {
  const std::string_view left = line.before().substr(0, line.before().find_last_not_of(" \"") + 1);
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

// That of most entries, or 0.
char usual_delimiter(const LogSample& sample) {
  for (const char mark : kCellMarks) {
    if (most_entries(sample,
                     [&](const StampedLine& line) { return delimiter_beside_stamp(line) == mark; }))
      return mark;
  }
  return 0;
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
  return !has_signs && most_entries(sample, [&](const StampedLine& line) {
    return words.size() == count_words(line.text) ||
           words.size() == count_words(line.before()) + 1 + count_words(line.after());
  });
}

// Delimited lines that the table would not sort by time, or would tear apart.
bool is_no_table(const LogSample& sample) {
  const auto has_colon_fraction = [](const StampedLine& line) {
    return line.stamp.clock.nanos != 0 && std::count(line.stamp.begin, line.stamp.end, ':') == 3 &&
           !line.stamp.zone.is_explicit;
  };
  const auto is_logurus = [](const StampedLine& line) {
    return line.before().empty() && line.after().starts_with(" | ") && has_level(line);
  };
  if (most_entries(sample, has_colon_fraction) || most_entries(sample, is_logurus)) return true;
  const bool is_quoted = std::ranges::any_of(sample.entries, [](const StampedLine& line) {
    return std::ranges::count(line.text, '"') % 2 != 0;
  });
  return sample.others.size() > 1 && !is_quoted && most_entries(sample, has_level);
}

// One column, which the table reads well unless a stamp is several words.
bool is_list_of_stamps(const LogSample& sample) {
  return most_entries(sample, [](const StampedLine& line) { return trim(line.after()).empty(); }) &&
         sample.others.size() < sample.entries.size() &&
         (!sample.others.empty() || count_words(sample.entries[0].text) == 1);
}

bool has_regular_marks(const LogSample& sample) {
  return sample.others.empty() && std::ranges::any_of(kCellMarks, [&](char mark) {
           const std::size_t count = count_marks(sample.entries[0].after(), mark);
           return count > 0 && std::ranges::all_of(sample.entries, [&](const StampedLine& line) {
                    return count_marks(line.after(), mark) == count;
                  });
         });
}

}  // namespace

FirstLines::FirstLines(const Dialect& dialect, const Extent& input, const Hints& hints,
                       std::size_t max_lines) {
  constexpr std::size_t kMaxLineBytes = 8 * kKiB;
  constexpr std::uint64_t kEnoughBytes = 512 * kKiB;
  std::vector<std::size_t> ends;
  // A line that cannot be read is reported when the data is read.
  try_rows([&] {
    RowCursor line(dialect, input, hints.row_limit);
    line.leave_faults_unplaced();
    while (ends.size() < max_lines && line.next() && line.begin() - input.begin < kEnoughBytes) {
      text_.append(line.text().substr(0, kMaxLineBytes));
      ends.push_back(text_.size());
      text_.push_back('\n');
    }
  });
  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    lines_.emplace_back(text_.data() + begin, end - begin);
    begin = end + 1;
  }
  header_rows_ = std::min<std::uint64_t>(hints.header_rows.value_or(0), lines_.size());
}

LogSample::LogSample(const Dialect& dialect, const Extent& input, const Hints& hints,
                     std::size_t max_lines, std::optional<StampPlaces> known)
    : lines(dialect, input, hints, max_lines),
      places(known ? *known : learn_places(lines.body())),
      fields(declared_fields(lines)),
      top(lines.all().begin(), lines.body().begin()) {
  for (const std::string_view text : lines.body()) {
    StampedLine line{text};
    line.place = find_stamp(text, places, line.stamp);
    if (line.place != StampPlace::kNone) {
      entries.push_back(line);
    } else if (!trim(text).empty()) {
      (entries.empty() ? top : others).push_back(text);
    }
  }
}

bool is_named_as_log(std::string_view file_name) { return has_extension(file_name, "log"); }

bool is_plainly_no_log(const Dialect& dialect, const Extent& input, const Hints& hints) {
  const std::string& name = input.input->name();
  if (has_extension(name, "csv") || has_extension(name, "tsv")) return true;
  if (is_named_as_log(name)) return false;
  const LogSample sample(dialect, input, hints, kRowsCompared);
  return sample.entries.empty() || has_delimited_header(sample);
}

bool looks_like_log(const LogSample& sample, bool has_log_name,
                    std::span<const std::string> columns, const Hints& hints) {
  const std::size_t entries = sample.entries.size();
  if (entries == 0) return false;
  if (!sample.fields.empty()) return true;
  if (has_delimited_header(sample) || top_names_keys(sample, hints)) return false;
  const bool has_log_keys = hints.names > 0 && hints.count_names(columns) == hints.names;
  if (usual_delimiter(sample) != 0) {
    return has_log_keys || (hints.last_position == 0 &&
                            (has_log_name || (hints.names == 0 && is_no_table(sample))));
  }
  const bool has_signs = most_entries(sample, has_sign_of_log);
  const bool has_top = !sample.top.empty();
  if (has_word_header(sample, has_signs)) return false;
  if (has_log_name || (has_log_keys && !has_top)) return true;
  // As `uniq -c` writes them, for one.
  const auto is_indented = [](const StampedLine& line) {
    return line.place == StampPlace::kIndented;
  };
  if (most_entries(sample, is_indented)) return false;
  const auto is_flush = [](std::string_view line) { return !is_blank(line[0]); };
  const std::size_t prose =
      has_top ? sample.top.size() + std::ranges::count_if(sample.others, is_flush) : 0;
  if (has_signs) return 10 * entries >= prose;
  // Nothing but the stamps speaks for a log.
  return most_entries(sample, is_sure) && (hints.names == 0 || !has_top) && entries >= prose &&
         !is_list_of_stamps(sample) && !has_regular_marks(sample) &&
         std::ranges::none_of(sample.others, starts_as_date);
}

bool has_delimited_header(const LogSample& sample) {
  const std::vector<std::string_view>& top = sample.top;
  if (top.empty() || sample.entries.empty()) return false;
  if (const char mark = usual_delimiter(sample); mark != 0) {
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
  const std::vector<StampedLine>& entries = sample.entries;
  if (sample.top.empty() || entries.size() < 2 || entries[0].place != StampPlace::kAfterWords)
    return false;
  const auto prefix_of = [](std::string_view line) { return line.substr(0, line.find(' ')); };
  const std::string_view prefix = prefix_of(sample.top[0]);
  return !prefix.empty() &&
         std::ranges::count(sample.others, prefix, prefix_of) + 1 >= std::ssize(entries);
}

}  // namespace rowsort::format

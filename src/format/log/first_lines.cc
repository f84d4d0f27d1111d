#include "format/log/first_lines.h"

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

struct StampedLine {
  std::string_view text;
  LogStamp stamp;
  StampPlace place = StampPlace::kNone;

  [[nodiscard]] std::string_view before() const { return {text.data(), stamp.begin}; }
  [[nodiscard]] std::string_view after() const { return {stamp.end, text.data() + text.size()}; }

  [[nodiscard]] bool has_level() const { return !find_level(text, stamp).name.empty(); }

  // A level, brackets round the stamp, or a program's name and a colon or bar: what tables seldom
  // have.
  [[nodiscard]] bool has_sign_of_log() const {
    if (before().ends_with('[') || before().ends_with(" | ") || has_level()) return true;
    std::string_view rest = after();
    for (int words = 0; words < 3; ++words) {
      if (take_word(rest).ends_with(':')) return true;
    }
    return false;
  }

  // The delimiter, if the stamp is a whole cell of a delimited row; or 0.
  [[nodiscard]] char delimiter() const {
    const std::string_view left = before().substr(0, before().find_last_not_of(" \"") + 1);
    std::string_view right = after();
    // The comma before milliseconds may be a delimiter too.
    if (right.empty() && left.empty() && !is_digits(text) &&
        text[text.find_last_not_of("0123456789")] == ',')
      return ',';
    right.remove_prefix(std::min(right.find_first_not_of(" \""), right.size()));
    const char mark = right.empty() ? (left.empty() ? '\0' : left.back()) : right.front();
    if (kCellMarks.find(mark) == std::string_view::npos) return 0;
    if (!left.empty() && left.back() != mark) return 0;
    // Windows writes "08:30:00, Info    CBS".
    const bool is_prose =
        right.starts_with(", ") && has_level() && right.find("  ") < right.find(',', 1);
    return is_prose ? '\0' : mark;
  }
};

class LogSigns {
 public:
  LogSigns(const FirstLines& lines, const StampPlaces& places) {
    top_.assign(lines.all().begin(), lines.body().begin());
    for (const std::string_view text : lines.body()) {
      StampedLine line{text, {}};
      line.place = find_stamp(text, places, line.stamp);
      if (line.place != StampPlace::kNone) {
        entries_.push_back(line);
      } else if (!trim(text).empty()) {
        (entries_.empty() ? top_ : others_).push_back(text);
      }
    }
    for (const char mark : kCellMarks) {
      if (most([&](const StampedLine& line) { return line.delimiter() == mark; }))
        delimiter_ = mark;
    }
  }

  [[nodiscard]] bool has_entries() const { return !entries_.empty(); }

  // As in git's log: what stands above the first stamp stands above each of the others too.
  [[nodiscard]] bool entries_start_above_stamps() const {
    if (top_.empty() || entries_.size() < 2 || entries_[0].place != StampPlace::kAfterWords) {
      return false;
    }
    const auto first_word = [](std::string_view line) { return line.substr(0, line.find(' ')); };
    const std::string_view opening = first_word(top_[0]);
    return !opening.empty() &&
           std::ranges::count(others_, opening, first_word) + 1 >= std::ssize(entries_);
  }

  [[nodiscard]] bool has_delimited_header() const {
    const auto holds = [](char mark) {
      return [mark](std::string_view line) { return line.find(mark) != std::string_view::npos; };
    };
    if (delimiter_ != 0) return std::ranges::any_of(top_, holds(delimiter_));
    // The stamps may lie in a quoted cell, or share one with something else.
    if (top_.empty() || entries_.empty()) return false;
    const std::string_view second = top_.size() > 1 ? top_[1] : entries_[0].text;
    return std::ranges::any_of(kCellMarks, [&](char mark) {
      return !is_blank(top_[0][0]) && count_marks(top_[0], mark) > 0 &&
             count_marks(top_[0], mark) <= count_marks(second, mark) && is_heading(top_[0]);
    });
  }

  [[nodiscard]] bool is_log(bool has_log_name, std::span<const std::string> columns,
                            const Hints& hints) const {
    if (entries_.empty() || has_delimited_header() || top_names_keys(hints)) return false;
    const bool has_log_keys = hints.names > 0 && hints.count_names(columns) == hints.names;
    const bool has_levels = most(&StampedLine::has_level);
    if (delimiter_ != 0) {
      return has_log_keys || (hints.last_position == 0 && (has_log_name || is_no_table(hints)));
    }
    const bool has_signs = has_levels || most(&StampedLine::has_sign_of_log);
    if (has_word_header(has_signs)) return false;
    if (has_log_name || (has_log_keys && top_.empty())) return true;
    // As `uniq -c` writes them, for one.
    if (most([](const StampedLine& line) { return line.place == StampPlace::kIndented; }))
      return false;
    const auto is_flush = [](std::string_view line) { return !is_blank(line[0]); };
    const auto flush = static_cast<std::size_t>(std::ranges::count_if(others_, is_flush));
    if (has_signs) return top_.empty() || 10 * entries_.size() >= top_.size() + flush;
    // Nothing but the stamps speaks for a log.
    const auto opens_line = [](const StampedLine& line) {
      return line.place == StampPlace::kAfterTags && (bit_of(line.stamp.form) & kSureForms) != 0;
    };
    return most(opens_line) && (hints.names == 0 || top_.empty()) && !is_list_of_stamps() &&
           !has_regular_marks() && (top_.empty() || entries_.size() >= top_.size() + flush) &&
           std::ranges::none_of(others_,
                                [](std::string_view line) { return starts_as_date(line); });
  }

 private:
  template <class Test>
  [[nodiscard]] bool most(Test test) const {
    return 2 * static_cast<std::size_t>(std::ranges::count_if(entries_, test)) > entries_.size();
  }

  // Prose has a blank after its commas.
  static std::size_t count_marks(std::string_view line, char mark) {
    std::size_t count = 0;
    for (std::size_t at = line.find(mark); at < line.size(); at = line.find(mark, at + 1)) {
      if (mark == '\t' || line.substr(at + 1, 1) != " ") ++count;
    }
    return count;
  }

  // A day with no time, as a list of dates may have among its stamps.
  static bool starts_as_date(std::string_view line) {
    return line.size() >= 10 && is_digits(line.substr(0, 4)) && line[4] == '-' && line[7] == '-';
  }

  // Unlike a banner or the end of a stack trace.
  static bool is_heading(std::string_view line) {
    return !trim(line).empty() && line.find_first_of(":=*") == std::string_view::npos &&
           !line.starts_with("--") && !line.ends_with('.') && !trim(line).starts_with("at ");
  }

  [[nodiscard]] bool top_names_keys(const Hints& hints) const {
    return hints.names > 0 && std::ranges::any_of(top_, [&](std::string_view line) {
             return (line.starts_with('#') || is_heading(line)) &&
                    (hints.count_names(split_at(line, " \t,;|")) == hints.names ||
                     hints.count_names(split_at(line, kCellMarks)) == hints.names);
           });
  }

  [[nodiscard]] bool has_word_header(bool has_signs) const {
    const auto is_text = [](std::string_view line) { return std::ranges::any_of(line, is_letter); };
    const auto last = std::find_if(top_.rbegin(), top_.rend(), is_text);
    if (last == top_.rend() || !is_heading(*last) || last->starts_with('#')) return false;
    const std::vector<std::string> words = split_at(*last, " \t");
    const auto is_time_word = [](std::string_view word) {
      return std::ranges::any_of(
          std::to_array<std::string_view>({"time", "timestamp", "ts", "date", "datetime", "when"}),
          [&](std::string_view known) { return equal_without_case(word, known); });
    };
    if (std::ranges::any_of(words, is_time_word) || (words.size() > 1 && is_upper_case(*last))) {
      return true;
    }
    return !has_signs && most([&](const StampedLine& line) {
      return words.size() == count_words(line.text) ||
             words.size() == count_words(line.before()) + 1 + count_words(line.after());
    });
  }

  // Delimited lines that the table would not sort by time, or would tear apart.
  [[nodiscard]] bool is_no_table(const Hints& hints) const {
    const auto has_colon_fraction = [](const StampedLine& line) {
      return line.stamp.clock.nanos != 0 &&
             std::count(line.stamp.begin, line.stamp.end, ':') == 3 && !line.stamp.zone.is_explicit;
    };
    if (hints.names > 0) return false;
    const auto is_logurus = [](const StampedLine& line) {
      return line.before().empty() && line.after().starts_with(" | ") && line.has_level();
    };
    if (most(has_colon_fraction) || most(is_logurus)) return true;
    const bool is_quoted = std::ranges::any_of(entries_, [](const StampedLine& line) {
      return std::ranges::count(line.text, '"') % 2 != 0;
    });
    return others_.size() > 1 && !is_quoted && most(&StampedLine::has_level);
  }

  // One column, which the table reads well unless a stamp is several words.
  [[nodiscard]] bool is_list_of_stamps() const {
    if (!most([](const StampedLine& line) { return trim(line.after()).empty(); })) return false;
    return others_.size() < entries_.size() &&
           (!others_.empty() || count_words(entries_[0].text) == 1);
  }

  [[nodiscard]] bool has_regular_marks() const {
    return others_.empty() && std::ranges::any_of(kCellMarks, [&](char mark) {
             const std::size_t count = count_marks(entries_[0].after(), mark);
             return count > 0 && std::ranges::all_of(entries_, [&](const StampedLine& line) {
                      return count_marks(line.after(), mark) == count;
                    });
           });
  }

  std::vector<std::string_view> top_;  // above the first entry
  std::vector<StampedLine> entries_;
  std::vector<std::string_view> others_;
  char delimiter_ = 0;
};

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
    StampedLine line{text, {}};
    line.place = find_stamp(text, kLikely, line.stamp);
    if (line.place == StampPlace::kNone) line.place = find_stamp(text, kLastResort, line.stamp);
    const bool is_sure =
        line.place == StampPlace::kAfterTags && (bit_of(line.stamp.form) & kSureForms) != 0;
    if (is_sure) ++sure;
    if (!is_sure && line.place != StampPlace::kNone) ++counts[{line.place, line.stamp.form}];
    run = line.place == StampPlace::kAfterWords && line.has_level() ? run + 1 : 0;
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

void add_pair_names(std::string_view line, std::vector<std::string>& names) {
  constexpr std::size_t kMaxNames = 200;
  for (Pair pair; names.size() < kMaxNames && (pair = take_pair(line)).value.data() != nullptr;) {
    if (!pair.name.empty() && is_utf8(pair.name) && std::ranges::count(names, pair.name) == 0) {
      names.emplace_back(pair.name);
    }
  }
}

bool is_named_as_log(std::string_view file_name) { return has_extension(file_name, "log"); }

bool is_plainly_no_log(const Dialect& dialect, const Extent& input, const Hints& hints) {
  constexpr std::size_t kQuickLines = 100;
  const std::string& name = input.input->name();
  if (has_extension(name, "csv") || has_extension(name, "tsv")) return true;
  if (is_named_as_log(name)) return false;
  const FirstLines lines(dialect, input, hints, kQuickLines);
  const LogSigns signs(lines, learn_places(lines.body()));
  return !signs.has_entries() || signs.has_delimited_header();
}

bool looks_like_log(const FirstLines& lines, const StampPlaces& places, std::string_view file_name,
                    std::span<const std::string> columns, const Hints& hints) {
  const LogSigns signs(lines, places);
  if (signs.has_entries() && !declared_fields(lines).empty()) return true;
  return signs.is_log(is_named_as_log(file_name), columns, hints);
}

bool entries_start_above_stamps(const FirstLines& lines, const StampPlaces& places) {
  return LogSigns(lines, places).entries_start_above_stamps();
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

bool has_delimited_header(const FirstLines& lines, const StampPlaces& places) {
  return LogSigns(lines, places).has_delimited_header();
}

}  // namespace rowsort::format

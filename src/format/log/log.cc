#include "format/log/log.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "format/entries/entry_format.h"
#include "format/formats.h"
#include "format/log/first_lines.h"
#include "format/log/levels.h"
#include "format/log/log_cutter.h"
#include "format/log/log_facts.h"
#include "format/log/words.h"
#include "format/text/row_cursor.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kLogLinesJudged = 1000;

constexpr std::string_view kUnreadAdvice = "To say how entries start, use --pattern.";

// The columns that the first lines of some inputs show.
class LogColumns {
 public:
  void add(const FirstLines& lines, const StampPlaces& places) {
    const std::vector<std::string> fields = declared_fields(lines);
    if (fields_.value_or(fields) != fields) fields_.emplace();
    if (!fields_) fields_ = fields;
    for (const std::string_view line : lines.body()) {
      LogStamp stamp;
      if (find_stamp(line, places, stamp) == StampPlace::kNone) continue;
      const bool is_access = !read_access_line(line, stamp).ip.empty();
      has_access_ = has_access_ || is_access;
      add_pair_names(line, pairs_);
      std::size_t words = 0;
      for (std::string_view rest = line; !take_word(rest).empty();) ++words;
      ++widths_[words];
    }
  }

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> names(kLogColumns.begin(), kLogColumns.end());
    if (has_access_) names.insert(names.end(), kAccessColumns.begin(), kAccessColumns.end());
    for (const std::string& pair : pairs_) {
      const auto is_same = [&](std::string_view name) { return equal_without_case(name, pair); };
      if (std::ranges::none_of(names, is_same)) names.push_back(pair);
    }
    return names;
  }

  // The words come first, so that a position is a word's.
  void store_in(Head& head, const std::string& file_name, const Hints& hints) const {
    const std::size_t words = widths_.empty() ? hints.last_position : widths_.rbegin()->first;
    if (hints.last_position > words) {
      fail(kUsage, "{}: no column {}: the first entries have at most {}, counted from 1.",
           file_name, hints.last_position, counted(words, "word"));
    }
    const auto usual = std::max_element(widths_.rbegin(), widths_.rend(),
                                        [](auto a, auto b) { return a.second < b.second; });
    std::get<LogFacts>(head.facts).usual_words = usual == widths_.rend() ? 0 : usual->first;
    head.names = names();
    head.names.insert(head.names.begin(), std::min(words, kMaxColumns), "");
    for (std::size_t i = 0; i < std::min(words, fields_->size()); ++i) {
      if (std::ranges::count(head.names, (*fields_)[i]) == 0) head.names[i] = (*fields_)[i];
    }
    head.columns = head.widest = head.names.size();
    if (has_access_) head.types["status"] = head.types["bytes"] = "number";
  }

 private:
  bool has_access_ = false;
  std::vector<std::string> pairs_;
  std::optional<std::vector<std::string>> fields_;  // none, if the inputs declare different ones
  std::map<std::size_t, std::size_t> widths_;       // how many lines have each count of words
};

void count_stamp(std::string_view line, const StampPlaces& places, StampCensus& census) {
  LogStamp stamp;
  if (find_stamp(line, places, stamp) != StampPlace::kNone) census.add(stamp);
}

// Counts a few parts of a large input, unless this is the retry that their calendar led to. The
// parts do not depend on the budget.
void count_stamps(const Extent& input, const Dialect& dialect, const StampPlaces& places,
                  const Hints& hints, StampCensus& census) {
  constexpr std::uint64_t kParts = 32;
  constexpr std::uint64_t kPartBytes = 8 * kKiB;
  const bool is_whole = hints.is_retry || input.size() <= kParts * kPartBytes;
  census.start_input();
  const auto count_part = [&](std::uint64_t begin, std::uint64_t end) {
    RowCursor line(dialect, {input.input, begin, end}, hints.row_limit);
    if (begin > input.begin) line.try_next();
    while (line.try_next() && (line.end() < end || end == input.end)) {
      count_stamp(line.text(), places, census);
    }
  };
  if (is_whole) return count_part(input.begin, input.end);
  for (std::uint64_t part = 0; part < kParts; ++part) {
    const std::uint64_t begin = input.begin + (input.size() - kPartBytes) * part / (kParts - 1);
    count_part(begin, begin + kPartBytes);
  }
}

void store_calendar(const StampCensus& census, const Hints& hints, LogFacts& facts) {
  facts.calendar_doubts.clear();
  facts.calendar = census.calendar(facts.calendar_doubts);
  if (!hints.format.empty()) std::erase(facts.calendar_doubts, kOneDayDoubt);
}

// Where stamps lie, which columns there are and the years of the months depend on every input.
void survey_inputs(const Hints& hints, Head& head) {
  LogFacts& facts = std::get<LogFacts>(head.facts);
  facts.may_count_again = !hints.is_retry;
  if (hints.inputs.size() > 1) {
    LogColumns columns;
    for (const Extent& input : hints.inputs) {
      const FirstLines lines(head.dialect, input, hints, kLogLinesJudged);
      const StampPlaces places = learn_places(lines.body());
      facts.places.add(places);
      columns.add(lines, places);
    }
    columns.store_in(head, hints.inputs[0].input->name(), hints);
  }
  StampCensus census;
  for (const Extent& input : hints.inputs) {
    count_stamps(input, head.dialect, facts.places, hints, census);
  }
  store_calendar(census, hints, facts);
}

class LogFormat : public EntryFormat {
 public:
  using EntryFormat::EntryFormat;

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    const std::uint64_t begin = EntryFormat::find_rows(input, hints, first_name)->begin;
    if (begin > input.begin && hints.format.empty() &&
        has_delimited_header(FirstLines(head().dialect, input, hints, kLogLinesJudged),
                             facts_.places)) {
      return std::nullopt;
    }
    if (const auto line = find_unread_in_top(input, begin, hints)) {
      fail(kInput, "{}: this line seems to have a stamp, but it cannot be read. {}",
           locate(*input.input, *line, head().dialect.row_ends), kUnreadAdvice);
    }
    return LaterRows{begin};
  }

  [[nodiscard]] std::optional<std::uint64_t> find_unread_in_top(const Extent& input,
                                                                std::uint64_t top_end,
                                                                const Hints& hints) const {
    UnreadStamps unread;
    RowCursor line(head().dialect, {input.input, input.begin, top_end}, hints.row_limit);
    for (std::uint64_t index = 0; line.next(); ++index) {
      if (index < hints.header_rows.value_or(0) || line.text().starts_with('#')) continue;
      if (unread.is_one(line.text())) return line.begin();
    }
    return std::nullopt;
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return make_log_cutter(head(), std::move(wanted));
  }

  void describe(const Findings& found) const override {
    std::erase(found.report.column_names, "");
    found.report.columns = found.report.column_names.size();
    found.warn(found[kUnreadStamp],
               fmt::format("this line seems to have a stamp, but it cannot be read, so the line "
                           "stays with the entry above ({} in all). {}",
                           counted(found[kUnreadStamp].count, "such line"), kUnreadAdvice));
    if (found[kWithoutZone].count > 0 && found[kInOtherZone].count > 0) {
      found.warn(found[kWithoutZone],
                 fmt::format("this stamp has no zone and is taken for UTC, but the one at {} is in "
                             "another zone. If both are local time, their entries are out of step.",
                             found.locate(found[kInOtherZone].first_offset)));
    }
    Anomaly timed = found[kWithoutZone];
    timed.add(found[kInUtc]);
    timed.add(found[kInOtherZone]);
    for (const std::string& doubt : facts_.calendar_doubts) found.warn(timed, doubt);
  }

 private:
  [[nodiscard]] EntryTest test() const override {
    return [places = facts_.places](std::string_view line) {
      LogStamp stamp;
      return find_stamp(line, places, stamp) != StampPlace::kNone;
    };
  }

  [[nodiscard]] std::string lack_of_entries() const override {
    return fmt::format("no line has a stamp near its start, so it cannot be sorted as a log. {}",
                       kUnreadAdvice);
  }

  const LogFacts& facts_ = std::get<LogFacts>(head().facts);
};

// For what is named as a log: warns if, with no option, it is read as words or lines.
void doubt_log_without_stamps(const Extent& input, const Hints& hints, Head& winner) {
  if (!hints.format.empty() || !may_be_log(hints) || hints.header_rows || hints.has_keys() ||
      winner.header || winner.dialect.has_delimiter()) {
    return;
  }
  winner.doubts.push_back(
      {input.begin,
       fmt::format("it is named as a log, but is sorted as a list, since its lines do not start as "
                   "entries with stamps. {} Use -H to confirm.",
                   kUnreadAdvice)});
}

std::optional<Head> detect_log(const Extent& input, const Hints& hints) {
  return read_log(input, hints, !hints.format.empty());
}

}  // namespace

bool may_be_log(const Hints& hints) { return !hints.has_dialect() && !hints.indented; }

std::optional<Head> read_log(const Extent& input, const Hints& hints, bool is_insisted) {
  if (!is_insisted && !may_be_log(hints)) return std::nullopt;
  Head head = start_entry_head(input, hints);
  if (!is_insisted && is_plainly_no_log(head.dialect, input, hints)) return std::nullopt;
  const FirstLines lines(head.dialect, input, hints, std::min(hints.max_rows, kLogLinesJudged));
  LogFacts& facts = head.facts.emplace<LogFacts>();
  facts.places = learn_places(lines.body());
  LogColumns columns;
  columns.add(lines, facts.places);
  if (!is_insisted &&
      !looks_like_log(lines, facts.places, input.input->name(), columns.names(), hints)) {
    return std::nullopt;
  }

  head.format = kLogType.name;
  head.description = "a log";
  head.default_keys = {"time"};
  head.types = {{"time", "date"}, {"level", std::string(kLevelType)}};
  columns.store_in(head, input.input->name(), hints);
  StampCensus census;
  for (const std::string_view line : lines.body()) count_stamp(line, facts.places, census);
  store_calendar(census, hints, facts);

  const LogFormat format(head);
  Head measured = format.measured(input, hints);
  if (const auto line = format.find_unread_in_top(input, measured.data_begin, hints)) {
    measured.doubts.push_back(
        {*line, fmt::format("this line seems to have a stamp, but it cannot be read, so the line "
                            "stays on top. {}",
                            kUnreadAdvice)});
  }
  if (!is_insisted && entries_start_above_stamps(lines, facts.places)) {
    measured.doubts.push_back(
        {measured.data_begin,
         fmt::format("entries are taken to start at their stamps, but seem to start above them. {} "
                     "To confirm, use --format log.",
                     kUnreadAdvice)});
  }
  if (!hints.inputs.empty()) survey_inputs(hints, measured);
  return measured;
}

constexpr FormatType kLogType{
    "log",           Signature::kRows,        propose_signed<detect_log>, open_as<LogFormat>,
    is_named_as_log, doubt_log_without_stamps};

}  // namespace rowsort::format

#include "format/log/log.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "format/entries/entry_format.h"
#include "format/formats.h"
#include "format/log/levels.h"
#include "format/log/log_cutter.h"
#include "format/log/log_facts.h"
#include "format/log/log_sample.h"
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
  void add(const LogSample& sample) {
    fields_ = !fields_ || fields_ == sample.fields ? sample.fields : std::vector<std::string>();
    for (const StampedLine& line : sample.entries) {
      has_access_ |= !read_access_line(line.text, line.stamp).ip.empty();
      add_pair_names(line.text, pairs_);
      std::size_t words = 0;
      for (std::string_view rest = line.text; !take_word(rest).empty();) ++words;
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

// Counts a few parts of a large input, unless this is the retry that their calendar led to. The
// parts do not depend on the budget.
void count_stamps(const Extent& input, const Dialect& dialect, const StampPlaces& places,
                  const Hints& hints, StampCensus& census) {
  constexpr std::uint64_t kParts = 32;
  constexpr std::uint64_t kPartBytes = 8 * kKiB;
  census.start_input();
  const auto count_part = [&](std::uint64_t begin, std::uint64_t end) {
    RowCursor line(dialect, {input.input, begin, end}, hints.row_limit);
    if (begin > input.begin) line.try_next();
    while (line.try_next() && (line.end() < end || end == input.end)) {
      LogStamp stamp;
      if (find_stamp(line.text(), places, stamp) != StampPlace::kNone) census.add(stamp);
    }
  };
  if (hints.is_retry || input.size() <= kParts * kPartBytes)
    return count_part(input.begin, input.end);
  for (std::uint64_t part = 0; part < kParts; ++part) {
    const std::uint64_t begin = input.begin + (input.size() - kPartBytes) * part / (kParts - 1);
    count_part(begin, begin + kPartBytes);
  }
}

// Where stamps lie, which columns there are and the years of the months depend on every input. If
// they are not at hand, the first one's sample must do.
void survey_inputs(const LogSample& first, const Hints& hints, Head& head) {
  LogFacts& facts = std::get<LogFacts>(head.facts);
  if (hints.inputs.size() > 1) {
    LogColumns columns;
    for (const Extent& input : hints.inputs) {
      const LogSample sample(head.dialect, input, hints, kLogLinesJudged);
      facts.places.add(sample.places);
      columns.add(sample);
    }
    columns.store_in(head, hints.inputs[0].input->name(), hints);
  }
  StampCensus census;
  if (hints.inputs.empty()) {
    for (const StampedLine& line : first.entries) census.add(line.stamp);
  }
  for (const Extent& input : hints.inputs) {
    count_stamps(input, head.dialect, facts.places, hints, census);
  }
  facts.calendar = census.calendar(!hints.format.empty());
  facts.may_count_again = !hints.inputs.empty() && !hints.is_retry;
}

// The offset of the first line above `top_end` that seems to have a stamp.
std::optional<std::uint64_t> find_unread_in_top(const Dialect& dialect, const Extent& input,
                                                std::uint64_t top_end, const Hints& hints) {
  UnreadStamps unread;
  RowCursor line(dialect, {input.input, input.begin, top_end}, hints.row_limit);
  for (std::uint64_t index = 0; line.next(); ++index) {
    if (index < hints.header_rows.value_or(0) || line.text().starts_with('#')) continue;
    if (unread.is_one(line.text())) return line.begin();
  }
  return std::nullopt;
}

class LogFormat : public EntryFormat {
 public:
  using EntryFormat::EntryFormat;

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    const std::uint64_t begin = EntryFormat::find_rows(input, hints, first_name)->begin;
    if (begin > input.begin && hints.format.empty() &&
        has_delimited_header(
            LogSample(head().dialect, input, hints, kLogLinesJudged, facts_.places))) {
      return std::nullopt;
    }
    if (const auto line = find_unread_in_top(head().dialect, input, begin, hints)) {
      fail(kInput, "{}: this line seems to have a stamp, but it cannot be read. {}",
           locate(*input.input, *line, head().dialect.row_ends), kUnreadAdvice);
    }
    return LaterRows{begin};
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
    for (const std::string& doubt : facts_.calendar.doubts) found.warn(timed, doubt);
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
  const std::string& name = input.input->name();
  const LogSample sample(head.dialect, input, hints, std::min(hints.max_rows, kLogLinesJudged));
  LogColumns columns;
  columns.add(sample);
  if (!is_insisted && !looks_like_log(sample, is_named_as_log(name), columns.names(), hints))
    return std::nullopt;

  head.facts.emplace<LogFacts>().places = sample.places;
  head.format = kLogType.name;
  head.description = "a log";
  head.default_keys = {"time"};
  head.types = {{"time", "date"}, {"level", std::string(kLevelType)}};
  columns.store_in(head, name, hints);
  head = LogFormat(head).measured(input, hints);
  if (const auto line = find_unread_in_top(head.dialect, input, head.data_begin, hints)) {
    head.doubts.push_back(
        {*line, fmt::format("this line seems to have a stamp, but it cannot be read, so the line "
                            "stays on top. {}",
                            kUnreadAdvice)});
  }
  if (!is_insisted && entries_start_above_stamps(sample)) {
    head.doubts.push_back(
        {head.data_begin,
         fmt::format("entries are taken to start at their stamps, but seem to start above them. {} "
                     "To confirm, use --format log.",
                     kUnreadAdvice)});
  }
  survey_inputs(sample, hints, head);
  return head;
}

constexpr FormatType kLogType{
    "log",           Signature::kRows,        propose_signed<detect_log>, open_as<LogFormat>,
    is_named_as_log, doubt_log_without_stamps};

}  // namespace rowsort::format

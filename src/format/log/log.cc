#include "format/log/log.h"

#include <algorithm>

#include "base/fail.h"
#include "format/entries/entry_format.h"
#include "format/formats.h"
#include "format/log/log_appender.h"
#include "format/log/log_columns.h"
#include "format/log/log_cutter.h"
#include "format/log/log_report.h"
#include "format/log/log_signs.h"
#include "format/log/timeline.h"
#include "format/text/line_format.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

// All but where the rows lie. `head` is from start_entry_head().
Head with_columns(Head head, const LogSample& sample, const Hints& hints) {
  const Syntax syntax = sample.rules.body.syntax;
  LogFacts& facts = head.facts.emplace<LogFacts>();
  facts.rules = sample.rules;
  facts.has_pairs = syntax == Syntax::kPairs;
  if (sample.delimiter == ',' || sample.delimiter == ';') facts.separator = sample.delimiter;
  const bool is_named_apart =
      hints.format != kLogType.name && sample.rules.prefix == LinePrefix::kNone;
  const FormatType& type = syntax == Syntax::kText || !is_named_apart ? kLogType
                           : syntax == Syntax::kJson                  ? kJsonLinesType
                                                                      : kLogfmtType;
  head.format = type.name;
  head.description = "a log";
  head.reads_inputs_apart = true;
  learn_columns(sample, hints, head);
  return head;
}

// Adds the top, and the doubts about it.
Head with_rows(Head head, const Extent& input, const LogSample& sample, const Hints& hints);

class LogFormat : public EntryFormat {
 public:
  using EntryFormat::EntryFormat;

  [[nodiscard]] std::optional<LaterRows> find_rows(
      const Extent& input, const Hints& hints, const std::string& /*first_name*/) const override {
    Head own = start_entry_head(input, hints);
    const LogSample sample = sample_log(own.dialect, input, hints, /*must=*/true).value();
    if (hints.format.empty() && !sample.entries.empty() &&
        (is_named_as_table(input.input->name()) || !may_join_logs(sample))) {
      return std::nullopt;
    }
    own = with_rows(with_columns(std::move(own), sample, hints), input, sample, hints);
    drop_spare_names(head(), hints, own);
    return LaterRows{own.data_begin, std::move(own)};
  }

  [[nodiscard]] std::optional<Head> survey(const Extent& rows, const Hints& hints) const override {
    Head surveyed = head();
    survey_stamps(rows, head().dialect, hints, std::get<LogFacts>(surveyed.facts));
    return surveyed;
  }

  [[nodiscard]] std::optional<UnitedHeads> unite(const Margins& margins,
                                                 const Hints& hints) const override {
    std::vector<Head> inputs;
    std::vector<LogFacts*> facts;
    inputs.reserve(margins.top_heads.size());
    facts.reserve(margins.top_heads.size());
    for (const Head* own : margins.top_heads) {
      Head& copy = inputs.emplace_back(*own);
      copy.names = std::vector<std::string>();  // so that a key keeps its column in the table
      facts.push_back(&std::get<LogFacts>(copy.facts));
    }
    settle_timeline(facts, hints);
    Head table = inputs[0];
    unite_columns(margins.top_heads, margins.tops[0].input->name(), hints, table);
    table.doubts.clear();  // each input has its own
    table.has_banners = inputs.size() > 1 && !hints.header_rows;
    if (table.has_banners) table.top_rows = 0;
    for (const Head& own : inputs) {
      if (own.format != table.format) table.format = kLogType.name;
    }
    return UnitedHeads{std::move(table), std::move(inputs)};
  }

  void complete(TimeBound& bound) const override { complete_bound(facts_, bound); }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return make_log_cutter(head(), std::move(wanted));
  }

  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override {
    return make_log_appender(head(), names, end_of_first_line());
  }

  void describe(const Findings& found) const override { describe_logs(head(), found); }

  [[nodiscard]] std::optional<InputReport> explain(const Extent& rows,
                                                   std::uint64_t row_limit) const override {
    return explain_log(head(), rows, row_limit);
  }

 private:
  [[nodiscard]] EntryTest test() const override {
    return [rules = &facts_.rules](std::string_view line) { return starts_entry(line, *rules); };
  }

  [[nodiscard]] std::string lack_of_entries() const override {
    return fmt::format(
        "no line has a stamp near its start, so it cannot be sorted as a log. If it is none, leave "
        "it out. {}",
        kUnreadAdvice);
  }

  const LogFacts& facts_ = std::get<LogFacts>(head().facts);
};

// The offset of the first line of the top that seems to have a stamp.
std::optional<std::uint64_t> find_unread_in_top(const Head& head, const Extent& input,
                                                const Hints& hints) {
  const LinePrefix prefix = std::get<LogFacts>(head.facts).rules.prefix;
  UnreadStamps unread;
  RowCursor line(head.dialect, {input.input, input.begin, head.data_begin}, hints.row_limit);
  for (std::uint64_t index = 0; line.next(); ++index) {
    if (index < hints.header_rows.value_or(0) || line.text().starts_with('#')) continue;
    if (unread.is_one(without_prefix(line.text(), prefix))) return line.begin();
  }
  return std::nullopt;
}

Head with_rows(Head head, const Extent& input, const LogSample& sample, const Hints& hints) {
  head = LogFormat(std::move(head)).measured(input, hints);
  if (const auto line = find_unread_in_top(head, input, hints)) {
    head.doubts.push_back(
        {*line, fmt::format("this line seems to have a stamp, but it cannot be read, so the line "
                            "stays above the first entry. {}",
                            kUnreadAdvice)});
  }
  if (hints.format.empty() && entries_start_above_stamps(sample)) {
    head.doubts.push_back(
        {head.data_begin,
         fmt::format("entries are taken to start at their stamps, but seem to start above them. {} "
                     "To confirm, use --format log.",
                     kUnreadAdvice)});
  }
  return head;
}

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

bool is_log_alone(const Extent& input, const Hints& hints) {
  const auto sample = sample_log(whole_lines(input, hints), input, hints, /*must=*/false);
  return sample && looks_like_log(*sample, is_named_as_log(input.input->name()), {}, {});
}

// The order of the inputs must not decide whether they are logs.
bool stands_beside_logs(const LogSample& sample, const Hints& hints) {
  Hints brief = hints;
  brief.max_rows = kRowsCompared;
  return hints.any_later_input && std::ranges::any_of(sample.entries, &EntryLine::has_time) &&
         may_join_logs(sample) &&
         hints.any_later_input([&](const Extent& later) { return is_log_alone(later, brief); });
}

}  // namespace

bool may_be_log(const Hints& hints) {
  return !hints.has_dialect() && !hints.indented && !hints.zero_terminated;
}

std::optional<Head> detect_log(const Extent& input, const Hints& hints) {
  const bool is_insisted = hints.format == kLogType.name;
  if (!is_insisted && !may_be_log(hints)) return std::nullopt;
  Head head = start_entry_head(input, hints);
  const std::optional<LogSample> sample = sample_log(head.dialect, input, hints, is_insisted);
  if (!sample) return std::nullopt;
  head = with_columns(std::move(head), *sample, hints);
  const bool has_log_name = is_named_as_log(input.input->name());
  if (!is_insisted && !looks_like_log(*sample, has_log_name, head.names, hints) &&
      !stands_beside_logs(*sample, hints)) {
    return std::nullopt;
  }
  head = with_rows(std::move(head), input, *sample, hints);
  if (hints.format.empty() && !has_log_name && !hints.header_rows &&
      head.top_rows > 10 * sample->entries.size() && 2 * head.data_begin > input.end) {
    head.doubts.push_back(
        {head.data_begin,
         fmt::format("it is read as a log that starts here, so the {} above are not sorted. Use "
                     "--format lines if they are a list, or --format log to confirm.",
                     counted(head.top_rows, "line"))});
  }
  return head;
}

std::unique_ptr<const Format> open_log(Head head) { return open_as<LogFormat>(std::move(head)); }

constexpr FormatType kLogType{"log",    Signature::kRows, propose_signed<detect_log>,
                              open_log, is_named_as_log,  doubt_log_without_stamps};

}  // namespace rowsort::format

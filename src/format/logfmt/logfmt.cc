// logfmt: an entry is a line of name=value pairs, and any other lines below it. Beside other logs,
// it is read as a log.
#include <algorithm>

#include "base/fail.h"
#include "format/entries/entry_format.h"
#include "format/formats.h"
#include "format/log/levels.h"
#include "format/log/log.h"
#include "format/log/log_sample.h"
#include "format/log/words.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kPairLinesJudged = 200;

// Programs differ in what they call the time, so each name for it stands in for the others.
std::string_view find_field(std::string_view line, std::string_view name) {
  line = without_bom(line);
  const std::string_view value = find_value(line, name);
  if (value.data() != nullptr || (name != "time" && name != "ts")) return value;
  return find_value(line, name == "time" ? "ts" : "time");
}

class PairCutter : public EntryCutter {
 public:
  using EntryCutter::EntryCutter;

  std::span<const std::string_view> cut(std::size_t index) override {
    const Wanted& wanted = wanted_[index];
    const bool is_level = wanted.type == kLevelType;
    return cut_each(index, [&](std::size_t row, char*& to) {
      const std::string_view value = unquote_word(find_field(first_line(row), wanted.name), to);
      return is_level ? Level{value, level_named(value)}.cell(wanted.type, to) : value;
    });
  }

  [[nodiscard]] bool has_column(std::size_t index) const override {
    for (std::size_t row = 0; row < batch_->size(); ++row) {
      if (find_field(first_line(row), wanted_[index].name).data() != nullptr) return true;
    }
    return false;
  }

  void find_anomalies(std::uint64_t offset, Anomalies& found) const override {
    for (std::size_t row = 0; row < batch_->size(); ++row) {
      if (batch_->width(row) == 1) continue;
      const std::uint32_t below = batch_->marks[batch_->row_marks[row] + 1] + 1;
      if (UnreadStamps().is_one(batch_->cell(row, 1))) found[0].add({1, offset + below});
    }
  }
};

// The first line has several pairs, and most lines that are not indented are mostly pairs.
bool looks_like_logfmt(std::span<const std::string_view> lines) {
  std::size_t of_pairs = 0;
  std::size_t others = 0;
  for (std::string_view line : lines) {
    if (trim(line).empty() || line[0] == '#') continue;
    const bool opens_with_pair = pair_name_size(line) > 0;
    // A log that has its stamp first has been joined to it.
    if (!opens_with_pair && UnreadStamps().is_one(line)) return false;
    std::size_t pairs = 0;
    std::size_t words = 0;
    for (; const auto pair = take_pair(line); ++words) {
      if (!pair->name.empty()) ++pairs;
    }
    const bool is_of_pairs = opens_with_pair && pairs >= 2 && 2 * pairs > words;
    if (!is_of_pairs && of_pairs == 0) return false;
    if (is_of_pairs) ++of_pairs;
    if (!is_of_pairs && opens_with_pair) ++others;
  }
  return of_pairs > others;
}

bool has_named_levels(std::span<const std::string_view> lines, std::string_view name) {
  return std::ranges::any_of(lines, [&](std::string_view line) {
    std::string_view value = find_value(line, name);
    if (value.size() > 2 && value[0] == '"') value = value.substr(1, value.size() - 2);
    return !level_named(value).empty();
  });
}

bool stands_beside_other_logs(const Dialect& dialect, const Hints& hints) {
  Hints alone = hints;
  alone.inputs = {};
  alone.max_rows = kRowsCompared;
  const auto is_other_log = [&](const Extent& input) {
    return !looks_like_logfmt(FirstLines(dialect, input, hints, kRowsCompared).body()) &&
           read_log(input, alone, false);
  };
  return hints.inputs.size() > 1 && std::ranges::any_of(hints.inputs.subspan(1), is_other_log);
}

class LogfmtFormat : public EntryFormat {
 public:
  using EntryFormat::EntryFormat;

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return std::make_unique<PairCutter>(std::move(wanted));
  }

  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override {
    for (const std::string& name : names) {
      if (pair_name_size(name + '=') == name.size()) continue;
      fail(kUsage, "a new pair cannot be called {}. Give a name of letters and digits.",
           in_quotes(name));
    }
    return std::make_unique<LineAppender>(names.size(), ' ' + names.front() + '=',
                                          ' ' + names.back() + '=', end_of_first_line());
  }

  void describe(const Findings& found) const override {
    found.warn(
        found[0],
        "this line is not name=value pairs, so it stays with the entry above, though it seems to "
        "have a stamp. If it starts an entry, use --format log.");
  }

 private:
  [[nodiscard]] EntryTest test() const override {
    return [](std::string_view line) { return pair_name_size(without_bom(line)) > 0; };
  }

  [[nodiscard]] std::string lack_of_entries() const override {
    return "no line starts with a name=value pair, so it cannot be sorted as logfmt.";
  }
};

std::optional<Head> detect_logfmt(const Extent& input, const Hints& hints) {
  const bool is_insisted = !hints.format.empty();
  if (!is_insisted && (!may_be_log(hints) || hints.last_position > 0)) return std::nullopt;
  Head head = start_entry_head(input, hints);
  const FirstLines lines(head.dialect, input, hints, std::min(hints.max_rows, kPairLinesJudged));
  if (!is_insisted && !looks_like_logfmt(lines.body())) return std::nullopt;

  head.description = "logfmt";
  for (const std::string_view line : lines.body()) {
    if (pair_name_size(line) == 0) continue;
    add_pair_names(line, head.names);
    if (head.default_keys.empty()) head.default_keys = head.names;
  }
  const auto* const time = std::ranges::find_first_of(kTimeNames, head.names);
  const bool has_time = time != kTimeNames.end();
  if (has_time) head.default_keys = {std::string(*time)};
  if (has_time && *time == "time" && head.names[0] == "date") head.default_keys = {"date", "time"};
  // With no time and no key, -H asks for a table of words, and unlike first names make a list.
  const auto starts_otherwise = [&](std::string_view line) {
    return pair_name_size(line) > 0 && !line.starts_with(head.names[0] + '=');
  };
  if (!has_time && !is_insisted && hints.names == 0 &&
      (hints.header_rows || std::ranges::any_of(lines.body(), starts_otherwise))) {
    return std::nullopt;
  }
  if (!is_insisted && stands_beside_other_logs(head.dialect, hints))
    return read_log(input, hints, true);
  for (const std::string_view name : kLevelNames) {
    if (has_named_levels(lines.body(), name)) head.types[std::string(name)] = kLevelType;
  }
  return LogfmtFormat(std::move(head)).measured(input, hints);
}

}  // namespace

constexpr FormatType kLogfmtType{"logfmt", Signature::kStart, propose_signed<detect_logfmt>,
                                 open_as<LogfmtFormat>};

}  // namespace rowsort::format

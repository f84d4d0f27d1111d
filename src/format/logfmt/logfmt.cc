// logfmt: an entry is a line of name=value pairs, and any other lines below it. If they have times,
// it is a log.
#include <algorithm>

#include "base/fail.h"
#include "format/entries/entry_format.h"
#include "format/formats.h"
#include "format/log/levels.h"
#include "format/log/log.h"
#include "format/log/log_appender.h"
#include "format/log/log_sample.h"
#include "format/log/pair_cells.h"
#include "format/log/words.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kPairLinesJudged = 200;

class PairCutter : public EntryCutter {
 public:
  using EntryCutter::EntryCutter;

  void prepare() override { pairs_.start(batch_->size()); }

  std::span<const std::string_view> cut(std::size_t index) override {
    return cut_each(index, [&](std::size_t row, char*& to) {
      return pairs_.cell(row, without_bom(first_line(row)), index, to);
    });
  }

  [[nodiscard]] bool has_column(std::size_t /*index*/) const override { return has_cut_any(); }

  void find_anomalies(std::uint64_t offset, Anomalies& found) const override {
    for (std::size_t row = 0; row < batch_->size(); ++row) {
      if (batch_->width(row) == 1) continue;
      const std::uint32_t below = batch_->marks[batch_->row_marks[row] + 1] + 1;
      if (UnreadStamps().is_one(batch_->cell(row, 1))) found[0].add({1, offset + below});
    }
  }

 private:
  PairCells pairs_{wanted_};
};

// Unless a log that has its stamp first has been joined to it.
bool looks_like_logfmt(std::span<const std::string_view> lines) {
  return are_mostly_pairs(lines) && std::ranges::none_of(lines, [](std::string_view line) {
           return pair_name_size(line) == 0 && UnreadStamps().is_one(line);
         });
}

// Whether the lines have that pair, and never with a level of the scale.
bool has_other_levels(std::span<const std::string_view> lines, std::string_view name) {
  bool has_any = false;
  for (const std::string_view line : lines) {
    std::string_view value = find_value(line, name);
    if (value.size() > 2 && value[0] == '"') value = value.substr(1, value.size() - 2);
    if (!level_named(value).empty()) return false;
    has_any |= !value.empty();
  }
  return has_any;
}

class LogfmtFormat : public EntryFormat {
 public:
  using EntryFormat::EntryFormat;

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return std::make_unique<PairCutter>(std::move(wanted));
  }

  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override {
    return make_pair_appender(names, end_of_first_line());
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
  if (std::optional<Head> log = detect_log(input, hints)) return log;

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
  for (const std::string_view name : kLevelNames) {
    if (!has_other_levels(lines.body(), name)) head.types[std::string(name)] = kLevelType;
  }
  return LogfmtFormat(std::move(head)).measured(input, hints);
}

}  // namespace

constexpr FormatType kLogfmtType{"logfmt", Signature::kStart, propose_signed<detect_logfmt>,
                                 open_log_or<open_as<LogfmtFormat>>};

}  // namespace rowsort::format

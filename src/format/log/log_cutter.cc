#include "format/log/log_cutter.h"

#include <algorithm>
#include <functional>

#include "base/fail.h"
#include "format/entries/entry_format.h"
#include "format/json/fields.h"
#include "format/log/pair_cells.h"
#include "format/log/timeline.h"
#include "format/log/words.h"

namespace rowsort::format {
namespace {

// In the order of kAccessColumns.
enum class AccessColumn { kIp, kUser, kMethod, kPath, kStatus, kBytes, kReferer, kAgent };

std::string_view access_cell(const AccessLine& line, AccessColumn column, char*& to) {
  using enum AccessColumn;
  if (column <= kUser) return column == kIp ? line.ip : line.user;
  std::string_view rest = line.rest;
  std::string_view word = take_word(rest);
  if (column <= kPath) {
    std::string_view request = unquote_word(word, to);
    const std::size_t blank = request.find(' ');
    if (blank == std::string_view::npos) return {};
    if (column == kMethod) return request.substr(0, blank);
    request.remove_prefix(blank + 1);
    return request.substr(0, request.rfind(" HTTP/"));
  }
  for (int i = static_cast<int>(kPath); i < static_cast<int>(column); ++i) word = take_word(rest);
  return unquote_word(word, to);
}

// Any other type gets the stamp as it is written.
bool reads_any_date(const Wanted& wanted) {
  return wanted.type.empty() ||
         (wanted.type.starts_with("date") && wanted.type.find('%') == std::string::npos);
}

// Whether a line of JSON has it at a path.
bool is_path(const Wanted& wanted) {
  return !wanted.name.empty() && std::ranges::count(kLogColumns, wanted.name) == 0;
}

std::vector<Wanted> paths_among(std::vector<Wanted> wanted) {
  std::erase_if(wanted, std::not_fn(is_path));
  return wanted;
}

class LogCutter : public EntryCutter {
 public:
  LogCutter(const Head& head, std::vector<Wanted> wanted)
      : EntryCutter(std::move(wanted)),
        row_ends_(head.dialect.row_ends),
        facts_(std::get<LogFacts>(head.facts)),
        wants_time_(std::ranges::count(wanted_, "time", &Wanted::name) > 0),
        paths_(paths_among(wanted_)),
        picker_(paths_, "Mend the line, or sort by time, level or message alone"),
        pairs_(wanted_, is_path) {
    for (const Wanted& each : wanted_) placers_.emplace_back(head, each.type);
  }

  void prepare() override {
    lines_.resize(batch_->size());
    const bool needs_stamps = wants_time_ || std::ranges::count(wanted_, "", &Wanted::name) > 0;
    const auto read = needs_stamps ? read_entry_line : read_entry_line_untimed;
    for (std::size_t row = 0; row < lines_.size(); ++row) {
      if (read(first_line(row), facts_.rules, lines_[row])) continue;
      throw BadRow(kInput, window_->locate(batch_->begin(row)) + ": this line has no stamp.");
    }
    if (!paths_.empty()) pick_paths();
    pairs_.start(lines_.size());
  }

  std::span<const std::string_view> cut(std::size_t index) override {
    const Wanted& wanted = wanted_[index];
    if (wanted.name == "time") {
      const bool as_date = reads_any_date(wanted);
      return cut_each(index,
                      [&](std::size_t row, char*& to) { return time(row, index, as_date, to); });
    }
    if (wanted.name == "level")
      return cut_each(index, [&](std::size_t row, char*& to) { return level(row, wanted, to); });
    if (wanted.name == "message")
      return cut_each(index, [&](std::size_t row, char*& to) { return message(row, to); });
    const auto field = std::ranges::find(facts_.fields, wanted.name);
    if (wanted.name.empty() || field != facts_.fields.end()) {
      const auto named = static_cast<std::size_t>(field - facts_.fields.begin());
      const std::size_t position = wanted.name.empty() ? wanted.column : named;
      return cut_each(index,
                      [&](std::size_t row, char*& to) { return word(row, index, position, to); });
    }
    const std::size_t path = std::ranges::count_if(std::span(wanted_).first(index), is_path);
    const auto* const access = std::ranges::find(kAccessColumns, wanted.name);
    return cut_each(index, [&](std::size_t row, char*& to) {
      const EntryLine& line = lines_[row];
      if (line.syntax == Syntax::kJson) return picked_[row * paths_.size() + path];
      if (access != kAccessColumns.end()) {
        const AccessLine read = read_access_line(line.body, line.stamp);
        const auto column = static_cast<AccessColumn>(access - kAccessColumns.begin());
        if (!read.ip.empty()) return access_cell(read, column, to);
      }
      return pairs_.cell(row, line.body, index, to);
    });
  }

  // A position has been checked against the first lines.
  [[nodiscard]] bool has_column(std::size_t index) const override {
    return wanted_[index].name.empty() || has_cut_any();
  }

  void find_anomalies(std::uint64_t offset, Anomalies& found) const override {
    for (std::size_t row = 0; row < lines_.size(); ++row) {
      if (batch_->width(row) > 1) examine_lines_below(row, offset, found);
      if (!wants_time_) continue;
      const EntryLine& line = lines_[row];
      const LogAnomaly kind = !line.has_time()               ? kWithoutTime
                              : has_zone(line.stamp, facts_) ? kWithZone
                                                             : kWithoutZone;
      found[kind].add({1, offset + batch_->begin(row)});
    }
  }

  void shrink() override {
    EntryCutter::shrink();
    picker_.shrink();
  }

 private:
  void pick_paths() {
    const auto is_json = [](const EntryLine& line) { return line.syntax == Syntax::kJson; };
    if (std::ranges::none_of(lines_, is_json)) return;
    picked_.resize(lines_.size() * paths_.size());
    picker_.start(*window_, *batch_);
    for (std::size_t row = 0; row < lines_.size(); ++row) {
      if (is_json(lines_[row]))
        picker_.pick(lines_[row].body, {&picked_[row * paths_.size()], paths_.size()});
    }
  }

  std::string_view time(std::size_t row, std::size_t index, bool as_date, char*& to) {
    const EntryLine& line = lines_[row];
    if (!as_date) return as_written(line, "time", {line.stamp.begin, line.stamp.end}, to);
    if (!line.has_time()) return line.body.substr(0, 0);
    LogStamp stamp = line.stamp;
    placers_[index].place(stamp,
                          {window_->input(), window_->offset(batch_->begin(row)), line.text});
    char* const begin = std::exchange(to, write_stamp(stamp, to));
    return {begin, to};
  }

  std::string_view level(std::size_t row, const Wanted& wanted, char*& to) const {
    const Level found = lines_[row].level(batch_->row(row).end());
    return wanted.type == kLevelType ? found.cell(wanted.type, to)
                                     : as_written(lines_[row], "level", found.written, to);
  }

  // Under a type of the user's, a field of that very name comes before its kin.
  static std::string_view as_written(const EntryLine& line, std::string_view name,
                                     std::string_view kin, char*& to) {
    const std::string_view own = line.syntax == Syntax::kText
                                     ? std::string_view()
                                     : find_field(line.syntax, line.body, name, to);
    return own.data() != nullptr ? own : kin;
  }

  std::string_view message(std::size_t row, char*& to) const {
    const EntryLine& line = lines_[row];
    if (line.syntax != Syntax::kText) return find_message(line.syntax, line.body, to);
    return without_leading("]\":,| \t", {line.stamp.end, batch_->row(row).end()});
  }

  std::string_view word(std::size_t row, std::size_t index, std::size_t position, char*& to) {
    std::string_view rest = wanted_[index].name.empty() ? lines_[row].text : lines_[row].body;
    std::string_view found = take_word(rest);
    for (std::size_t i = 0; i < position && !found.empty(); ++i) found = take_word(rest);
    if (found.starts_with('[') && found.data() + 1 == lines_[row].stamp.begin) {
      return time(row, index, reads_any_date(wanted_[index]), to);
    }
    // As in a table of words, the last column takes any that are left over.
    if (position + 1 == facts_.usual_words && !found.empty() && !trim(rest).empty()) {
      return {found.data(), rest.data() + rest.size()};
    }
    return unquote_word(found, to);
  }

  void examine_lines_below(std::size_t row, std::uint64_t offset, Anomalies& found) const {
    const std::string_view text(batch_->text, batch_->begin(row + 1));
    const LineRules& rules = facts_.rules;
    UnreadStamps unread;
    for (std::uint32_t at = batch_->marks[batch_->row_marks[row] + 1] + 1; at < text.size();) {
      const LineSpan span = find_line(text, at, row_ends_);
      const std::string_view line = text.substr(at, span.end - at);
      if (unread.is_one(without_prefix(line, rules.prefix))) {
        found[kUnreadStamp].add({1, offset + at});
        if (unread.form_of_long_run() != 0 && facts_.may_count_again) throw Misread();
      }
      if (rules.prefix != LinePrefix::kNone && is_of_other_writer(line, lines_[row].text))
        found[kOtherWriter].add({1, offset + at});
      at = span.next;
    }
  }

  [[nodiscard]] bool is_of_other_writer(std::string_view line, std::string_view first) const {
    const LineRules& rules = facts_.rules;
    const std::string_view writer = writer_of(line, rules.prefix);
    return !first.starts_with(writer) &&
           (rules.writers.contains(writer) || evident_prefix(line) == rules.prefix);
  }

  RowEnds row_ends_;
  const LogFacts& facts_;
  bool wants_time_;
  std::vector<StampPlacer> placers_;  // for each that is wanted
  Buffer<EntryLine> lines_;

  std::vector<Wanted> paths_;
  FieldPicker picker_;
  Buffer<std::string_view> picked_;  // row by row
  PairCells pairs_;
};

}  // namespace

std::unique_ptr<CellCutter> make_log_cutter(const Head& head, std::vector<Wanted> wanted) {
  return std::make_unique<LogCutter>(head, std::move(wanted));
}

}  // namespace rowsort::format

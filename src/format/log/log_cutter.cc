#include "format/log/log_cutter.h"

#include <algorithm>

#include "base/fail.h"
#include "format/entries/entry_format.h"
#include "format/log/levels.h"
#include "format/log/log_facts.h"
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

class LogCutter : public EntryCutter {
 public:
  LogCutter(const Head& head, std::vector<Wanted> wanted)
      : EntryCutter(std::move(wanted)),
        row_ends_(head.dialect.row_ends),
        facts_(std::get<LogFacts>(head.facts)),
        words_(std::ranges::find(head.names, kLogColumns[0]) - head.names.begin()),
        wants_time_(std::ranges::count(wanted_, "time", &Wanted::name) > 0) {}

  void prepare() override {
    const RowBatch& batch = *batch_;
    stamps_.resize(batch.size());
    for (std::size_t row = 0; row < batch.size(); ++row) {
      const std::string_view line = first_line(row);
      if (find_stamp(line, facts_.places, stamps_[row]) != StampPlace::kNone) continue;
      throw BadRow(kInput, window_->locate(batch.begin(row)) + ": this line has no stamp.");
    }
  }

  std::span<const std::string_view> cut(std::size_t index) override {
    const Wanted& wanted = wanted_[index];
    if (wanted.column < words_) {
      return cut_each(index, [&](std::size_t row, char*& to) { return word(row, wanted, to); });
    }
    if (wanted.name == "time") {
      const bool as_date = reads_any_date(wanted);
      return cut_each(index, [&](std::size_t row, char*& to) { return time(row, as_date, to); });
    }
    if (wanted.name == "level") {
      return cut_each(index, [&](std::size_t row, char*& to) {
        return find_level(batch_->row(row), stamps_[row]).cell(wanted.type, to);
      });
    }
    if (wanted.name == "message") {
      return cut_each(index, [&](std::size_t row, char*&) { return message(row); });
    }
    const auto* const access = std::ranges::find(kAccessColumns, wanted.name);
    return cut_each(index, [&](std::size_t row, char*& to) {
      if (access != kAccessColumns.end()) {
        const AccessLine line = read_access_line(first_line(row), stamps_[row]);
        const auto column = static_cast<AccessColumn>(access - kAccessColumns.begin());
        if (!line.ip.empty()) return access_cell(line, column, to);
      }
      return unquote_word(find_value(first_line(row), wanted.name), to);
    });
  }

  // A log may have no levels at all.
  [[nodiscard]] bool has_column(std::size_t index) const override {
    if (wanted_[index].name != "level") return true;
    for (std::size_t row = 0; row < batch_->size(); ++row) {
      if (!find_level(batch_->row(row), stamps_[row]).written.empty()) return true;
    }
    return false;
  }

  void find_anomalies(std::uint64_t offset, Anomalies& found) const override {
    for (std::size_t row = 0; row < batch_->size(); ++row) {
      if (batch_->width(row) > 1) find_unread_stamps(row, offset, found[kUnreadStamp]);
      if (!wants_time_) continue;
      const values::Zone& zone = stamps_[row].zone;
      const LogAnomaly kind = zone.is_explicit    ? (zone.offset == 0 ? kInUtc : kInOtherZone)
                              : zone.name.empty() ? kWithoutZone
                                                  : kInOtherZone;
      found[kind].add({1, offset + batch_->begin(row)});
    }
  }

 private:
  // Any other type gets the stamp as it is written.
  static bool reads_any_date(const Wanted& wanted) {
    return wanted.type.empty() ||
           (wanted.type.starts_with("date") && wanted.type.find('%') == std::string::npos);
  }

  std::string_view time(std::size_t row, bool as_date, char*& to) const {
    LogStamp stamp = stamps_[row];
    if (!as_date) return {stamp.begin, stamp.end};
    if (!facts_.calendar.place(stamp)) refuse_unplaced(row);
    char* const begin = std::exchange(to, write_stamp(stamp, to));
    return {begin, to};
  }

  [[noreturn]] void refuse_unplaced(std::size_t row) const {
    if (facts_.may_count_again) throw Misread();
    fail(
        kUsage,
        "{}: the first lines do not show how the stamp {} is placed among those with no year. That "
        "takes reading the inputs beforehand, which is not supported on Spark or in a stream.",
        window_->input().name(), in_quotes({stamps_[row].begin, stamps_[row].end}));
  }

  std::string_view word(std::size_t row, const Wanted& wanted, char*& to) const {
    std::string_view rest = first_line(row);
    std::string_view found = take_word(rest);
    for (std::size_t i = 0; i < wanted.column && !found.empty(); ++i) found = take_word(rest);
    if (found.starts_with('[') && found.data() + 1 == stamps_[row].begin) {
      return time(row, reads_any_date(wanted), to);
    }
    // As in a table of words, the last column takes any that are left over.
    if (wanted.column + 1 == facts_.usual_words && !found.empty() && !trim(rest).empty()) {
      return {found.data(), rest.data() + rest.size()};
    }
    return unquote_word(found, to);
  }

  [[nodiscard]] std::string_view message(std::size_t row) const {
    const std::string_view entry = batch_->row(row);
    return without_leading("]\":,| \t", {stamps_[row].end, entry.data() + entry.size()});
  }

  void find_unread_stamps(std::size_t row, std::uint64_t offset, Anomaly& found) const {
    const std::string_view text(batch_->text, batch_->begin(row + 1));
    UnreadStamps unread;
    for (std::uint32_t at = batch_->marks[batch_->row_marks[row] + 1] + 1; at < text.size();) {
      const LineSpan line = find_line(text, at, row_ends_);
      if (unread.is_one(text.substr(at, line.end - at))) found.add({1, offset + at});
      at = line.next;
    }
  }

  RowEnds row_ends_;
  const LogFacts& facts_;
  std::size_t words_;  // the columns that come before those of every log
  bool wants_time_;
  Buffer<LogStamp> stamps_;
};

}  // namespace

std::unique_ptr<CellCutter> make_log_cutter(const Head& head, std::vector<Wanted> wanted) {
  return std::make_unique<LogCutter>(head, std::move(wanted));
}

}  // namespace rowsort::format

#include "format/pattern/pattern.h"

#include <algorithm>
#include <deque>
#include <mutex>

#include "base/fail.h"
#include "base/regex.h"
#include "format/entries/entry_cutter.h"
#include "format/entries/entry_format.h"
#include "format/text/line_format.h"

namespace rowsort::format {
namespace {

class MatchTest : public EntryTest {
 public:
  explicit MatchTest(Regex regex) : regex_(std::move(regex)) {}
  bool starts_entry(std::string_view line) override { return regex_.find(line); }

 private:
  Regex regex_;
};

class GroupCutter : public EntryCutter {
 public:
  GroupCutter(std::vector<Wanted> wanted, Regex regex)
      : EntryCutter(std::move(wanted)), regex_(std::move(regex)) {
    // With no group, the one column is the whole match.
    for (const Wanted& each : wanted_) {
      groups_.push_back(regex_.group_count() == 0 ? 0 : each.column + 1);
      match_.resize(std::max(match_.size(), groups_.back() + 1));
    }
  }

  void start(const Window& window, const RowBatch& batch) override {
    EntryCutter::start(window, batch);
    found_.clear();
    for (std::size_t row = 0; row < batch.size(); ++row) {
      const bool matches = regex_.find(first_line(row), match_);
      for (const std::size_t group : groups_) {
        found_.push_back(matches && !match_[group].empty() ? match_[group] : std::string_view());
      }
    }
  }

  std::span<const std::string_view> cut(std::size_t index) override {
    return cut_each(index,
                    [&](std::size_t row, char*&) { return found_[row * groups_.size() + index]; });
  }

 private:
  Regex regex_;
  std::vector<std::size_t> groups_;  // one for each wanted column
  std::vector<std::string_view> match_;
  Buffer<std::string_view> found_;  // row by row
};

[[noreturn]] void refuse_unmatched(const Extent& input, std::string_view pattern) {
  fail(kInput, "{}: no line matches the pattern {}. Check --pattern.", input.input->name(),
       in_quotes(pattern));
}

// The head's details are the pattern and its memory.
class PatternFormat : public EntryFormat {
 public:
  explicit PatternFormat(Head head)
      : EntryFormat(std::move(head)),
        regex_(pattern(), "--pattern", std::stoull(this->head().details.at(1))) {}

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    require_same_row_ends(head(), input, hints, first_name);
    const Top top = find_top(input, hints);
    if (top.lacks_entry) refuse_unmatched(input, pattern());
    return LaterRows{top.end};
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return std::make_unique<GroupCutter>(std::move(wanted), regex_);
  }

  void describe(const Anomalies& /*found*/, const Locate& /*locate*/,
                Report& report) const override {
    report.column_names = head().names;
  }

 private:
  [[nodiscard]] const std::string& pattern() const { return head().details.at(0); }

  // A regex learns as it matches, so each is lent again and again.
  [[nodiscard]] std::shared_ptr<EntryTest> test() const override {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) {
      idle_.reserve(tests_.size() + 1);  // so that giving one back cannot fail
      idle_.push_back(&tests_.emplace_back(regex_));
    }
    EntryTest* const lent = idle_.back();
    idle_.pop_back();
    return {lent, [this](EntryTest* returned) {
              const std::lock_guard again(mutex_);
              idle_.push_back(returned);
            }};
  }

  Regex regex_;
  mutable std::mutex mutex_;
  mutable std::deque<MatchTest> tests_;
  mutable std::vector<EntryTest*> idle_;
};

}  // namespace

std::optional<Head> detect_pattern(const Extent& input, const Hints& hints,
                                   std::size_t /*max_rows*/) {
  if (hints.format.empty()) return std::nullopt;
  Head head = start_entry_head(input, hints);
  head.description = "lines under --pattern";
  head.details = {hints.pattern, std::to_string(hints.pattern_memory)};
  head.names = Regex(hints.pattern, "--pattern").group_names();
  head.columns = head.widest = std::max<std::size_t>(head.names.size(), 1);
  std::optional<Head> measured = PatternFormat(std::move(head)).measured(input, hints);
  if (!measured) refuse_unmatched(input, hints.pattern);
  return measured;
}

std::unique_ptr<const Format> open_pattern(Head head) {
  return std::make_unique<PatternFormat>(std::move(head));
}

}  // namespace rowsort::format

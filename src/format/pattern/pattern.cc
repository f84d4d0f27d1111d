#include "format/pattern/pattern.h"

#include <algorithm>
#include <deque>
#include <memory>
#include <mutex>

#include "base/fail.h"
#include "base/regex.h"
#include "format/entries/entry_format.h"
#include "format/formats.h"

namespace rowsort::format {
namespace {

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

  void prepare() override {
    found_.clear();
    for (std::size_t row = 0; row < batch_->size(); ++row) {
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

class PatternFormat : public EntryFormat {
 public:
  using EntryFormat::EntryFormat;

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return std::make_unique<GroupCutter>(std::move(wanted), regex_);
  }

 private:
  // A regex learns as it matches, so each is lent again and again.
  [[nodiscard]] EntryTest test() const override {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      idle_.reserve(copies_.size() + 1);  // so that giving one back cannot fail
      idle_.push_back(&copies_.emplace_back(regex_));
    }
    Regex* const idle = idle_.back();
    idle_.pop_back();
    lock.unlock();  // a failure below gives it back
    const std::shared_ptr<Regex> lent(idle, [this](Regex* returned) {
      const std::lock_guard again(mutex_);
      idle_.push_back(returned);
    });
    return [lent](std::string_view line) { return lent->find(line); };
  }

  [[nodiscard]] std::string lack_of_entries() const override {
    return fmt::format("no line matches the pattern {}. Check --pattern.",
                       in_quotes(facts_.pattern));
  }

  const PatternFacts& facts_ = std::get<PatternFacts>(head().facts);
  Regex regex_{facts_.pattern, "--pattern", facts_.memory};
  mutable std::mutex mutex_;
  mutable std::deque<Regex> copies_;
  mutable std::vector<Regex*> idle_;
};

std::optional<Head> detect_pattern(const Extent& input, const Hints& hints) {
  if (hints.format.empty()) return std::nullopt;
  Head head = start_entry_head(input, hints);
  head.description = "lines under --pattern";
  head.facts = PatternFacts{hints.pattern, hints.pattern_memory};
  head.names = Regex(hints.pattern, "--pattern").group_names();
  head.columns = head.widest = std::max<std::size_t>(head.names.size(), 1);
  return PatternFormat(std::move(head)).measured(input, hints);
}

}  // namespace

constexpr FormatType kPatternType{"pattern", Signature::kStart, propose_signed<detect_pattern>,
                                  open_as<PatternFormat>};

}  // namespace rowsort::format

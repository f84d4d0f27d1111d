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
    for (const Wanted& each : wanted_) needed_ = std::max(needed_, group_of(each) + 1);
  }

  void prepare() override {
    groups_.assign(batch_->size() * needed_, {});
    for (std::size_t row = 0; row < batch_->size(); ++row) {
      regex_.find(first_line(row), {groups_.data() + row * needed_, needed_});
    }
  }

  std::span<const std::string_view> cut(std::size_t index) override {
    const std::size_t group = group_of(wanted_[index]);
    return cut_each(index, [&](std::size_t row, char*&) { return groups_[row * needed_ + group]; });
  }

 private:
  // With no group, the one column is the whole match.
  [[nodiscard]] std::size_t group_of(const Wanted& wanted) const {
    return regex_.group_count() == 0 ? 0 : wanted.column + 1;
  }

  Regex regex_;
  std::size_t needed_ = 0;
  Buffer<std::string_view> groups_;  // row by row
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

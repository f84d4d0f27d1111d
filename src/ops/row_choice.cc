#include "ops/row_choice.h"

#include <algorithm>
#include <string>
#include <vector>

namespace rowsort::ops {
namespace {

// The first two rows that are out of order, and the ends of each block.
class FirstInversion : public RowChoice {
 public:
  explicit FirstInversion(bool unique) : unique_(unique) {}

  void mark(const sorting::KeyedBatch& rows, std::span<std::uint8_t> is_kept) override {
    if (is_found_) return;
    is_kept.front() = is_kept.back() = 1;
    for (std::size_t i = 1; i < rows.size && !is_found_; ++i) {
      is_found_ = rows.key(i - 1).compare(rows.key(i)) >= (unique_ ? 0 : 1);
      if (is_found_) is_kept[i - 1] = is_kept[i] = 1;
    }
  }

 private:
  bool unique_;
  bool is_found_ = false;
};

// The rows that are among the first so far.
class FirstRows : public RowChoice {
 public:
  FirstRows(std::size_t limit, bool unique, bool with_ties)
      : limit_(std::max<std::size_t>(limit, 1)),
        unique_(unique),
        with_ties_(with_ties && !unique) {}

  void mark(const sorting::KeyedBatch& rows, std::span<std::uint8_t> is_kept) override {
    rivals_.clear();
    const bool is_full = best_.size() == limit_;
    const std::string_view last = is_full ? std::string_view(best_.back()) : "";
    for (std::size_t i = 0; i < rows.size; ++i) {
      if (!is_full || rows.key(i).compare(last) < (with_ties_ ? 1 : 0)) {
        rivals_.emplace_back(rows.key(i), i + 1);
      }
    }
    if (rivals_.empty()) return;
    for (const std::string& key : best_) rivals_.emplace_back(key, 0);

    if (unique_) {
      std::ranges::sort(rivals_);
      rivals_.erase(std::ranges::unique(rivals_, {}, &Rival::first).begin(), rivals_.end());
    }
    const std::size_t count = std::min(limit_, rivals_.size());
    std::ranges::nth_element(rivals_, rivals_.begin() + static_cast<std::ptrdiff_t>(count - 1));
    std::vector<std::string> best;
    held_bytes_ = 0;
    for (std::size_t i = 0; i < rivals_.size(); ++i) {
      const auto [key, row] = rivals_[i];
      if (i < count) held_bytes_ += sizeof(std::string) + best.emplace_back(key).size();
      if (row > 0 && (i < count || (with_ties_ && key == best.back()))) is_kept[row - 1] = 1;
    }
    best_ = std::move(best);
  }

  [[nodiscard]] std::uint64_t held_bytes() const override { return 2 * held_bytes_; }

 private:
  // A key, and its row from 1; or 0 for a row of an earlier block.
  using Rival = std::pair<std::string_view, std::size_t>;

  std::size_t limit_;
  bool unique_;
  bool with_ties_;
  std::vector<std::string> best_;  // the greatest is last
  std::uint64_t held_bytes_ = 0;
  std::vector<Rival> rivals_;
};

}  // namespace

std::unique_ptr<RowChoice> make_row_choice(const plan::Selection& selection) {
  // Each block costs a pass over the first rows.
  constexpr std::uint64_t kMaxLimit = 10'000;
  if (selection.compares_rows) return nullptr;
  if (!selection.limit) return std::make_unique<FirstInversion>(selection.unique);
  if (*selection.limit > kMaxLimit || selection.per > 0 || !selection.count.empty() ||
      selection.shuffle_seed) {
    return nullptr;
  }
  return std::make_unique<FirstRows>(*selection.limit, selection.unique, selection.with_ties);
}

}  // namespace rowsort::ops

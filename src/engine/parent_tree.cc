#include "engine/parent_tree.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "engine/order_check.h"
#include "keys/encoder.h"

namespace rowsort::engine {
namespace {

constexpr std::uint32_t kRankBytes = sizeof(std::uint32_t);

std::string missing_id(const Plan& plan) {
  const io::Bytes padded(0);
  const std::string_view cell = padded.view();
  const std::uint32_t begin = 0;
  keys::KeyBytes key;
  keys::Tally unused;
  keys::Encoder(plan.keys.back(), plan.readings.back(), plan.rules)
      .encode({{&cell, 1}, 0, &begin}, key, unused);
  return {key.bytes.data(), key.bounds[1]};
}

class Messages {
 public:
  Messages(const Nodes& nodes, const Plan& plan, const Layout& layout, std::uint64_t row_limit)
      : nodes_(nodes), plan_(plan), layout_(layout), row_limit_(row_limit) {}

  [[nodiscard]] std::string repeated(std::uint32_t row, std::uint32_t earlier) const {
    return fmt::format("{}: the id {} is repeated: {} has it too. Each row needs its own {}.",
                       where(row), cell(row, kId), where(earlier), label(kId));
  }

  [[nodiscard]] std::string orphans(const Links& links) const {
    return fmt::format(
        "{}: {} is {}, but no row has that id, so this row is a root{}. If it stands for "
        "no parent, name it with --missing.",
        where(links.first_orphan), label(kParent), cell(links.first_orphan, kParent),
        links.orphans == 1 ? "" : fmt::format(" ({} in all)", counted(links.orphans, "such row")));
  }

  [[nodiscard]] std::string cycle(const std::vector<std::uint32_t>& rows) const {
    constexpr std::size_t kMostShown = 6;
    std::string chain = cell(rows[0], kId);
    for (std::size_t i = 1; i < std::min(rows.size(), kMostShown); ++i) {
      chain += fmt::format(" -> {} ({})", cell(rows[i], kId), where(rows[i]));
    }
    if (rows.size() > kMostShown) chain += fmt::format(" -> {} more", rows.size() - kMostShown);
    return fmt::format(
        "{}: this row is its own ancestor; the parents form a cycle: {} -> {}. Empty the {} of one "
        "of them.",
        where(rows[0]), chain, cell(rows[0], kId), label(kParent));
  }

 private:
  enum Column { kId, kParent };

  [[nodiscard]] std::string where(std::uint32_t row) const {
    return layout_.locate(nodes_.place(row));
  }
  [[nodiscard]] std::string label(Column column) const {
    return keys::label(plan_.keys[plan_.sort_keys + column]);
  }
  [[nodiscard]] std::string cell(std::uint32_t row, Column column) const {
    const auto parts = explain_row(plan_, layout_, nodes_.place(row), row_limit_);
    return in_quotes(parts[plan_.sort_keys + column].cell);
  }

  const Nodes& nodes_;
  const Plan& plan_;
  const Layout& layout_;
  std::uint64_t row_limit_;
};

}  // namespace

ParentTree::ParentTree(Nodes& nodes, const Plan& plan, const Layout& layout,
                       std::uint64_t row_limit, Report& report) {
  const Messages messages(nodes, plan, layout, row_limit);
  const Links links = link_rows(nodes, missing_id(plan));
  if (links.repeated) {
    throw Error(kInput, messages.repeated(links.repeated->first, links.repeated->second));
  }
  Ranking ranking = rank_rows(nodes, links.parents, plan.selection.limit.value_or(0));
  ranks_ = std::move(ranking.ranks);
  const auto row_with = [&](std::uint32_t rank) {
    return static_cast<std::uint32_t>(std::ranges::find(ranks_, rank) - ranks_.begin());
  };
  if (const std::uint32_t row = row_with(kNoRow); row < nodes.size()) {
    throw Error(kInput, messages.cycle(find_cycle(links.parents, row)));
  }
  if (links.orphans > 0) report.warnings.push_back(messages.orphans(links));
  if (plan.selection.limit) selection_.limit = ranking.limited_rows;

  std::uint32_t in_place = 0;
  while (in_place < nodes.size() && ranks_[in_place] == in_place) ++in_place;
  if (in_place < nodes.size()) {
    const std::uint32_t due = row_with(in_place);
    inversion_ = {nodes.place(in_place), nodes.place(due)};
    inverts_siblings_ = links.parents[due] == links.parents[in_place];
  }
  places_ = nodes.take_places();
}

std::optional<Disorder> ParentTree::disorder(const Plan& plan, const Layout& layout,
                                             std::uint64_t row_limit) const {
  if (!inversion_) return std::nullopt;
  return inverts_siblings_ ? describe_disorder(plan, layout, *inversion_, row_limit)
                           : describe_misplaced(layout, *inversion_);
}

std::uint64_t ParentTree::resident_bytes() const {
  return places_.size() * (sizeof(std::uint64_t) + kRankBytes);
}

// Ranks are spread evenly, so there is no need to look at the rows.
Forecast ParentTree::forecast(std::size_t buckets, std::uint64_t table_bytes) const {
  const std::uint64_t rows = ranks_.size();
  const std::uint64_t step = rows / (4 * buckets) + 1;
  Forecast result;
  result.scale = static_cast<double>(step);
  result.stored_bytes = table_bytes + rows * stored::size(kRankBytes, 0);
  for (std::uint64_t rank = 0; rank < rows; rank += step) {
    const auto key = std::bit_cast<std::array<char, kRankBytes>>(
        __builtin_bswap32(static_cast<std::uint32_t>(rank)));
    result.keys.add({key.data(), key.size()}, sorting_cost(kRankBytes, table_bytes / rows));
  }
  return result;
}

class ParentTree::Ranker : public Stage {
 public:
  Ranker(const ParentTree& tree, std::unique_ptr<Stage> next)
      : tree_(tree), next_(std::move(next)) {}

  void prepare(const KeyedRows& rows) override {
    const auto& places = tree_.places_;
    const std::size_t first = std::ranges::lower_bound(places, rows.place(0)) - places.begin();
    keys_.resize(rows.size);
    bounds_.resize(rows.size + 1);
    bounds_[0] = 0;
    for (std::size_t i = 0; i < rows.size; ++i) {
      // A wrong guess at the first row may find more rows than there are.
      keys_[i] = __builtin_bswap32(first + i < places.size() ? tree_.ranks_[first + i] : 0);
      bounds_[i + 1] = bounds_[i] + kRankBytes;
    }
    ranked_ = rows;
    ranked_.keys = reinterpret_cast<const char*>(keys_.data());
    ranked_.key_begins = bounds_.data();
    ranked_.key_ends = bounds_.data() + 1;
    next_->prepare(ranked_);
  }
  void accept(const KeyedRows& /*rows*/) override { next_->accept(ranked_); }
  void finish(const KeyedRows& /*rows*/) override { next_->finish(ranked_); }
  void make_room(std::uint64_t bytes) override { next_->make_room(bytes); }

 private:
  const ParentTree& tree_;
  std::unique_ptr<Stage> next_;
  io::Buffer<std::uint32_t> keys_;
  io::Buffer<std::uint32_t> bounds_;
  KeyedRows ranked_;
};

StageFactory ParentTree::ranked(const StageFactory& next) const {
  return [this, next](Crew& crew) { return std::make_unique<Ranker>(*this, next(crew)); };
}

}  // namespace rowsort::engine

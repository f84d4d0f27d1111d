#include "pipeline/parent_tree.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "pipeline/order_check.h"
#include "pipeline/sample.h"
#include "pipeline/scan.h"

namespace rowsort::pipeline {
namespace {

using sorting::KeyedBatch;

constexpr std::uint32_t kRankBytes = sizeof(std::uint32_t);

std::string missing_id(const keys::KeyPlan& plan) {
  const Bytes padded(0);
  const std::string_view cell = padded.view();
  const std::uint32_t begin = 0;
  keys::KeyBytes key;
  keys::ColumnStats unused;
  keys::Encoder(plan.keys[plan.sort_keys + 1], plan.types[plan.sort_keys + 1], plan.rules)
      .encode({{&cell, 1}, 0, &begin}, key, unused);
  return {key.bytes.data(), key.bounds[1]};
}

class Messages {
 public:
  Messages(const Nodes& nodes, const RowSet& rows, Monitor& monitor)
      : nodes_(nodes), rows_(rows), monitor_(monitor) {}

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
    constexpr std::size_t kMaxShown = 6;
    std::string chain = cell(rows[0], kId);
    for (std::size_t i = 1; i < std::min(rows.size(), kMaxShown); ++i) {
      chain += fmt::format(" -> {} ({})", cell(rows[i], kId), where(rows[i]));
    }
    if (rows.size() > kMaxShown) chain += fmt::format(" -> {} more", rows.size() - kMaxShown);
    return fmt::format(
        "{}: this row is its own ancestor; the parents form a cycle: {} -> {}. Empty the {} of one "
        "of them.",
        where(rows[0]), chain, cell(rows[0], kId), label(kParent));
  }

 private:
  enum Link { kId, kParent };

  [[nodiscard]] std::string where(std::uint32_t row) const {
    return rows_.locate(nodes_.offset(row));
  }
  [[nodiscard]] std::string label(Link column) const {
    return keys::label(rows_.key.keys[rows_.key.sort_keys + column]);
  }
  [[nodiscard]] std::string cell(std::uint32_t row, Link column) const {
    const auto parts = explain_row(rows_, nodes_.offset(row), monitor_);
    return in_quotes(parts[rows_.key.sort_keys + column].cell);
  }

  const Nodes& nodes_;
  const RowSet& rows_;
  Monitor& monitor_;
};

}  // namespace

ParentTree::ParentTree(Nodes nodes, const RowSet& rows, std::uint64_t roots, Monitor& monitor)
    : rows_(rows), monitor_(monitor) {
  monitor.begin("linking", 0);
  const Messages messages(nodes, rows, monitor);
  const Links links = link_rows(nodes, missing_id(rows.key), rows.tuning);
  if (links.repeated) {
    throw Error(kInput, messages.repeated(links.repeated->first, links.repeated->second));
  }
  Ranking ranking = rank_rows(nodes, links.parents, roots, rows.tuning);
  ranks_ = std::move(ranking.ranks);
  const auto row_with = [&](std::uint32_t rank) {
    return static_cast<std::uint32_t>(std::ranges::find(ranks_, rank) - ranks_.begin());
  };
  if (const std::uint32_t row = row_with(kNoRow); row < nodes.size()) {
    throw Error(kInput, messages.cycle(find_cycle(links.parents, row)));
  }
  if (links.orphans > 0) warning_ = messages.orphans(links);
  limited_rows_ = ranking.limited_rows;

  std::uint32_t in_place = 0;
  while (in_place < nodes.size() && ranks_[in_place] == in_place) ++in_place;
  if (in_place < nodes.size()) {
    const std::uint32_t due = row_with(in_place);
    inversion_ = {nodes.offset(in_place), nodes.offset(due)};
    inverts_siblings_ = links.parents[due] == links.parents[in_place];
  }
  offsets_ = nodes.take_offsets();
}

std::optional<Disorder> ParentTree::disorder() const {
  if (!inversion_) return std::nullopt;
  return inverts_siblings_ ? describe_disorder(rows_, *inversion_, monitor_)
                           : describe_misplaced(rows_, *inversion_);
}

Tuning ParentTree::tuning() const {
  Tuning tuning = rows_.tuning;
  tuning.memory -=
      std::min(tuning.memory / 2, ranks_.size() * (sizeof(std::uint64_t) + kRankBytes));
  return tuning;
}

// Ranks are spread evenly, so there is no need to look at the rows.
sorting::Estimate ParentTree::estimate() const {
  const std::size_t buckets = likely_buckets(rows_);
  const std::uint64_t table_bytes = rows_.tuning.table_bytes;
  const std::uint64_t rows = ranks_.size();
  const std::uint64_t step = rows / (4 * buckets) + 1;
  sorting::Estimate result;
  result.scale = static_cast<double>(step);
  result.stored_bytes = table_bytes + rows * sorting::stored::size(kRankBytes, 0);
  for (std::uint64_t rank = 0; rank < rows; rank += step) {
    const auto key = std::bit_cast<std::array<char, kRankBytes>>(
        __builtin_bswap32(static_cast<std::uint32_t>(rank)));
    result.keys.add({key.data(), key.size()},
                    sorting::sorting_cost(kRankBytes, table_bytes / rows));
  }
  return result;
}

class ParentTree::Ranker : public sorting::BatchConsumer {
 public:
  Ranker(const ParentTree& tree, std::unique_ptr<BatchConsumer> next)
      : tree_(tree), next_(std::move(next)) {}

  void prepare(const KeyedBatch& rows) override {
    const auto& offsets = tree_.offsets_;
    const std::size_t first = std::ranges::lower_bound(offsets, rows.offset(0)) - offsets.begin();
    keys_.resize(rows.size);
    bounds_.resize(rows.size + 1);
    bounds_[0] = 0;
    for (std::size_t i = 0; i < rows.size; ++i) {
      // A wrong guess at the first row may find more rows than there are.
      keys_[i] = __builtin_bswap32(first + i < offsets.size() ? tree_.ranks_[first + i] : 0);
      bounds_[i + 1] = bounds_[i] + kRankBytes;
    }
    ranked_ = rows;
    ranked_.keys = reinterpret_cast<const char*>(keys_.data());
    ranked_.key_begins = bounds_.data();
    ranked_.key_ends = bounds_.data() + 1;
    next_->prepare(ranked_);
  }
  void accept(const KeyedBatch& /*rows*/) override { next_->accept(ranked_); }
  void finish(const KeyedBatch& /*rows*/) override { next_->finish(ranked_); }
  void make_room(std::uint64_t bytes) override { next_->make_room(bytes); }

 private:
  const ParentTree& tree_;
  std::unique_ptr<BatchConsumer> next_;
  Buffer<std::uint32_t> keys_;
  Buffer<std::uint32_t> bounds_;
  KeyedBatch ranked_;
};

sorting::Consumers ParentTree::ranked(const sorting::Consumers& next) const {
  return
      [this, next](WorkerGroup& workers) { return std::make_unique<Ranker>(*this, next(workers)); };
}

}  // namespace rowsort::pipeline

#include "ops/sinks.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace rowsort::ops {
namespace {

using sorting::Boundary;
using sorting::Sink;
using sorting::SortedRows;

// Takes the counts of rows off the ends of subtrees.
class SubtreeSink : public Sink {
 public:
  explicit SubtreeSink(Sink& next) : next_(next) {}

  void write(const SortedRows& rows) override {
    for (std::size_t i = 0; i < rows.size; ++i) {
      std::string_view subtree = rows.row(i);
      subtree.remove_suffix(sizeof(std::uint32_t));
      next_.write({load<std::uint32_t>(subtree.data() + subtree.size()), subtree});
    }
  }

 private:
  Sink& next_;
};

class RankSink : public Sink {
 public:
  RankSink(bool is_dense, Sink& next) : tie_step_(is_dense ? 0 : 1), next_(next) {}

  void write(const SortedRows& rows) override {
    // A step's rows stay in the cache from one pass over them to the next.
    constexpr std::uint32_t kStepBytes = 256 * kKiB;
    for (std::size_t first = 0; first < rows.size;) {
      const auto begin = static_cast<std::uint32_t>(rows.row(first).data() - rows.origin);
      const auto last = static_cast<std::size_t>(
          std::partition_point(rows.ends + first + 1, rows.ends + rows.size,
                               [&](std::uint32_t end) { return end - begin <= kStepBytes; }) -
          rows.ends);
      SortedRows step = rows.slice(std::exchange(first, last), last);
      step.numbers = rank(step);
      next_.write(step);
    }
  }

 private:
  // Each row's rank, after its count if it has one.
  const std::uint64_t* rank(const SortedRows& rows) {
    numbers_.resize(2 * rows.size);
    std::uint64_t* to = numbers_.data();
    const std::uint64_t* count = rows.numbers;
    std::uint64_t place = place_;
    std::uint64_t rank = rank_;
    for (const Boundary boundary : std::span(rows.boundaries, rows.size)) {
      if (count != nullptr) *to++ = *count++;
      const bool ties = boundary == Boundary::kTie;
      place = boundary == Boundary::kGroup ? 1 : place + (ties ? tie_step_ : 1);
      *to++ = rank = ties ? rank : place;
    }
    place_ = place;
    rank_ = rank;
    return numbers_.data();
  }

  std::uint64_t tie_step_;  // the places that a row takes which ties with the one before
  Sink& next_;
  std::uint64_t place_ = 0;  // of the last row in its group
  std::uint64_t rank_ = 0;
  Buffer<std::uint64_t> numbers_;
};

// Passes on the first of the rows that are the same, and if it `counts`, how many they are. Unlike
// rows that tie still do.
class DistinctSink : public Sink {
 public:
  DistinctSink(bool counts, RowContent content, const Budget& budget, Monitor& monitor, Sink& next)
      : counts_(counts), tie_(std::move(content), budget, monitor), next_(next) {}

  void write(const SortedRows& rows) override {
    for (std::size_t i = 0; i < rows.size; ++i) {
      if (rows.boundaries[i] != Boundary::kTie) {
        if (std::exchange(has_tie_, false)) tie_.end_tie(keep_);
        boundary_ = rows.boundaries[i];
        if (i + 1 < rows.size && rows.boundaries[i + 1] != Boundary::kTie) {
          keep(rows.row(i), 1);
          continue;
        }
      }
      has_tie_ = true;
      tie_.add(rows.row(i), ++places_);
    }
    if (!counts_) tie_.give_early(keep_);
    pass_on();
  }

  void end_ties() override {
    tie_.end_tie(keep_);
    pass_on();
    next_.end_ties();
  }

  [[nodiscard]] bool is_full() const override { return next_.is_full(); }

 private:
  void keep(std::string_view row, std::uint64_t count) {
    text_.append(row);
    ends_.push_back(static_cast<std::uint32_t>(text_.size()));
    boundaries_.push_back(std::exchange(boundary_, Boundary::kTie));
    if (counts_) counted_.push_back(count);
    if (text_.size() >= 128 * kKiB) pass_on();
  }

  void pass_on() {
    if (ends_.empty()) return;
    next_.write({ends_.size(), text_.view(), text_.data(), ends_.data(), boundaries_.data(),
                 counted_.data()});
    text_.clear();
    ends_.clear();
    boundaries_.clear();
    counted_.clear();
  }

  bool counts_;
  DistinctRows tie_;
  bool has_tie_ = false;
  std::uint64_t places_ = 0;
  Sink& next_;
  DistinctRows::Use keep_ = [this](std::string_view row, const DistinctRows::Tally& tally) {
    keep(row, tally.count);
  };
  Boundary boundary_ = Boundary::kKey;  // before the next row that is kept
  Bytes text_;
  Buffer<std::uint32_t> ends_;
  Buffer<Boundary> boundaries_;
  Buffer<std::uint64_t> counted_;
};

// Passes on the first row of each tie. The Sorter has left out most of the others.
class UniqueSink : public Sink {
 public:
  explicit UniqueSink(Sink& next) : next_(next) {}

  void write(const SortedRows& rows) override {
    const Boundary* const all = rows.boundaries;
    for (std::size_t begin = 0, end = 0; begin < rows.size; begin = end + 1) {
      end = std::find(all + begin, all + rows.size, Boundary::kTie) - all;
      if (begin < end) next_.write(rows.slice(begin, end));
    }
  }
  void end_ties() override { next_.end_ties(); }
  [[nodiscard]] bool is_full() const override { return next_.is_full(); }

 private:
  Sink& next_;
};

// Passes on the first `limit` rows, of each group if it is `per_group`; and `with_ties`, those that
// tie with the last.
class LimitSink : public Sink {
 public:
  LimitSink(std::uint64_t limit, bool per_group, bool with_ties, Sink& next)
      : limit_(limit), per_group_(per_group), with_ties_(with_ties), next_(next) {}

  void write(const SortedRows& rows) override {
    std::size_t begin = 0;  // of the rows that are kept and not yet passed on
    for (std::size_t i = 0; i < rows.size; ++i) {
      if (per_group_ && rows.boundaries[i] == Boundary::kGroup) seen_ = 0;
      if (!with_ties_ || rows.boundaries[i] != Boundary::kTie) is_past_ = seen_ >= limit_;
      ++seen_;
      if (!is_past_) continue;
      if (begin < i) next_.write(rows.slice(begin, i));
      begin = i + 1;
    }
    if (begin < rows.size) next_.write(rows.slice(begin, rows.size));
  }

  void end_ties() override {
    is_past_ = seen_ >= limit_;
    next_.end_ties();
  }

  [[nodiscard]] bool is_full() const override {
    const bool has_enough = with_ties_ ? is_past_ : seen_ >= limit_;
    return (!per_group_ && has_enough) || next_.is_full();
  }

 private:
  std::uint64_t limit_;
  bool per_group_;
  bool with_ties_;
  Sink& next_;
  std::uint64_t seen_ = 0;
  bool is_past_ = limit_ == 0;
};

// Otherwise all that --unique needs of a tie is its first row.
bool joins_repeats(const Selection& selection) {
  return selection.compares_rows || !selection.count.empty();
}

bool finishes_ties(const Selection& selection) {
  return selection.with_ties && (!selection.unique || selection.compares_rows);
}

}  // namespace

std::vector<Selection::AddedColumn> Selection::added_columns() const {
  std::vector<AddedColumn> added;
  if (!count.empty()) added.push_back({"count", count});
  if (!rank.empty()) added.push_back({is_rank_dense ? "dense-rank" : "rank", rank});
  return added;
}

sorting::Demand demand_of(const Selection& selection) {
  const bool needs_all = joins_repeats(selection);
  return {.boundaries = selection.heeds_ties() || selection.limit || selection.is_split(),
          .groups = selection.has_groups || selection.sorts_by_file,
          .rows_per_key = selection.unique && !needs_all ? 1 : UINT64_MAX,
          .rows_per_group = needs_all ? UINT64_MAX : selection.limit.value_or(UINT64_MAX),
          .whole_ties = finishes_ties(selection),
          .copies = !selection.unique || !selection.count.empty(),
          .orders_ties = selection.orders_ties};
}

template <class Kind, class... Arguments>
void SinkChain::put_first(Arguments&&... arguments) {
  sinks_.push_back(std::make_unique<Kind>(std::forward<Arguments>(arguments)..., *first_));
  first_ = sinks_.back().get();
}

SinkChain::SinkChain(const Selection& selection, RowContent content, bool counts_subtrees,
                     Monitor& monitor, Writer& writer)
    : first_(&writer) {
  if (counts_subtrees) put_first<SubtreeSink>();
  if (!selection.rank.empty()) put_first<RankSink>(selection.is_rank_dense);
  if (selection.limit) {
    put_first<LimitSink>(*selection.limit, selection.has_groups, finishes_ties(selection));
  }
  if (content && selection.marks_sources) {
    content = [of_row = std::move(content)](std::string_view marked) {
      return of_row(marked.substr(sizeof(SourceMark)));
    };
  }
  if (joins_repeats(selection)) {
    put_first<DistinctSink>(!selection.count.empty(), std::move(content), selection.repeats_budget,
                            monitor);
  } else if (selection.unique) {
    put_first<UniqueSink>();
  }
}

}  // namespace rowsort::ops

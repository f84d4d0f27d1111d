#include "ops/sinks.h"

#include <optional>
#include <string_view>

#include "ops/numbering.h"
#include "scan/shuffler.h"

namespace rowsort::ops {
namespace {

using sorting::Boundary;
using sorting::Sink;
using sorting::SortedRows;

class WriteSink : public Sink {
 public:
  WriteSink(io::Output& output, std::uint64_t& written) : output_(output), written_(written) {}

  void write(const SortedRows& rows) override {
    output_.write(rows.bytes);
    written_ += rows.size;
  }

 protected:
  io::Output& output_;
  std::uint64_t& written_;
};

class SubtreeSink : public WriteSink {
 public:
  using WriteSink::WriteSink;

  void write(const SortedRows& rows) override {
    for (std::size_t i = 0; i < rows.size; ++i) {
      std::string_view subtree = rows.row(i);
      subtree.remove_suffix(sizeof(std::uint32_t));
      output_.write(subtree);
      written_ += load<std::uint32_t>(subtree.data() + subtree.size());
    }
  }
};

// Passes on the first of the rows that are the same, and if it `counts`, how many they are. Unlike
// rows that tie still do.
class DistinctSink : public Sink {
 public:
  DistinctSink(bool counts, format::RowContent content, const Budget& budget, Monitor& monitor,
               std::unique_ptr<Sink> next)
      : counts_(counts), tie_(std::move(content), budget, monitor), next_(std::move(next)) {}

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
    next_->end_ties();
  }

  [[nodiscard]] bool is_full() const override { return next_->is_full(); }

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
    next_->write({ends_.size(), text_.view(), text_.data(), ends_.data(), boundaries_.data(),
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
  std::unique_ptr<Sink> next_;
  DistinctRows::Use keep_ = [this](std::string_view row, const DistinctRows::Tally& tally) {
    keep(row, tally.count);
  };
  Boundary boundary_ = Boundary::kKey;  // before the next row that is kept
  Bytes text_;
  Buffer<std::uint32_t> ends_;
  Buffer<Boundary> boundaries_;
  Buffer<std::uint64_t> counted_;
};

// Passes on the first `limit` rows after each `restart` boundary, or of them all if there is none;
// and `with_ties`, those that tie with the last.
class LimitSink : public Sink {
 public:
  LimitSink(std::uint64_t limit, std::optional<Boundary> restart, bool with_ties,
            std::unique_ptr<Sink> next)
      : limit_(limit), restart_(restart), with_ties_(with_ties), next_(std::move(next)) {}

  void write(const SortedRows& rows) override {
    std::size_t begin = 0;  // of the rows that are kept and not yet passed on
    for (std::size_t i = 0; i < rows.size; ++i) {
      if (restart_ && rows.boundaries[i] >= *restart_) seen_ = 0;
      if (!with_ties_ || rows.boundaries[i] != Boundary::kTie) is_past_ = seen_ >= limit_;
      ++seen_;
      if (!is_past_) continue;
      if (begin < i) next_->write(rows.slice(begin, i));
      begin = i + 1;
    }
    if (begin < rows.size) next_->write(rows.slice(begin, rows.size));
  }

  void end_ties() override {
    is_past_ = seen_ >= limit_;
    next_->end_ties();
  }

  [[nodiscard]] bool is_full() const override {
    const bool has_enough = with_ties_ ? is_past_ : seen_ >= limit_;
    return (!restart_ && has_enough) || next_->is_full();
  }

 private:
  std::uint64_t limit_;
  std::optional<Boundary> restart_;
  bool with_ties_;
  std::unique_ptr<Sink> next_;
  std::uint64_t seen_ = 0;
  bool is_past_ = false;
};

// Otherwise all that --unique needs of a tie is its first row.
bool joins_repeats(const plan::Selection& selection) {
  return selection.compares_rows || !selection.count.empty();
}

bool finishes_ties(const plan::Selection& selection) {
  return selection.with_ties && (!selection.unique || selection.compares_rows);
}

}  // namespace

sorting::Demand demand_of(const plan::Selection& selection) {
  const bool needs_all = joins_repeats(selection);
  const bool breaks_ties = selection.shuffle_seed && selection.heeds_ties();
  return {.boundaries = selection.heeds_ties() || selection.limit,
          .groups = selection.per > 0,
          .rows_per_key = selection.unique && !needs_all ? 1 : UINT64_MAX,
          .rows_per_group = needs_all ? UINT64_MAX : selection.limit.value_or(UINT64_MAX),
          .whole_ties = finishes_ties(selection),
          .copies = !selection.unique || !selection.count.empty(),
          .tie_breaker = breaks_ties ? scan::shuffled_bytes(selection.per > 0) : 0};
}

std::unique_ptr<Sink> make_sink(const plan::Selection& selection, RowHandling handling,
                                Monitor& monitor, io::Output& output, std::uint64_t& written) {
  std::unique_ptr<Sink> sink;
  if (handling.appender != nullptr) {
    sink = make_numbering_sink(selection, *handling.appender, output, written);
  } else if (handling.counts_subtrees) {
    sink = std::make_unique<SubtreeSink>(output, written);
  } else {
    sink = std::make_unique<WriteSink>(output, written);
  }
  if (selection.limit) {
    const auto restart = selection.per > 0 ? std::optional(Boundary::kGroup) : std::nullopt;
    sink = std::make_unique<LimitSink>(*selection.limit, restart, finishes_ties(selection),
                                       std::move(sink));
  }
  if (joins_repeats(selection)) {
    return std::make_unique<DistinctSink>(!selection.count.empty(), std::move(handling.content),
                                          selection.repeats_budget, monitor, std::move(sink));
  }
  if (!selection.unique) return sink;
  return std::make_unique<LimitSink>(1, Boundary::kKey, false, std::move(sink));
}

}  // namespace rowsort::ops

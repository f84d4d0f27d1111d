#include "pipeline/order_check.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "base/text.h"
#include "keys/infer/inference.h"
#include "pipeline/scan.h"

namespace rowsort::pipeline {
namespace {

Disorder disorder_at(const RowSet& rows, std::uint64_t offset) {
  Disorder disorder{rows.source_at(offset).name(), rows.line_at(offset), "", ""};
  disorder.message = rows.place(disorder.file, disorder.line) + ": ";
  return disorder;
}

// "line 3", or "other.csv:3".
std::string earlier_row(const RowSet& rows, Inversion inversion) {
  const std::uint64_t offset = inversion.earlier_offset;
  if (&rows.source_at(offset) != &rows.source_at(inversion.offset)) return rows.locate(offset);
  return fmt::format("{} {}", rows.traits().are_lines ? "line" : "row", rows.line_at(offset));
}

}  // namespace

class OrderCheck::Comparer : public sorting::BatchConsumer {
 public:
  explicit Comparer(OrderCheck& all) : all_(all) {}

  void prepare(const sorting::KeyedBatch& rows) override {
    found_.reset();
    for (std::size_t i = 1; i < rows.size && !found_; ++i) {
      if (is_inverted(rows.key(i - 1), rows.key(i))) found_ = {rows.offset(i - 1), rows.offset(i)};
    }
  }

  void accept(const sorting::KeyedBatch& rows) override {
    if (all_.last_offset_ && is_inverted(all_.last_key_, rows.key(0))) {
      found_ = {*all_.last_offset_, rows.offset(0)};
    }
    if (all_.tie_ && !all_.first_) all_.find_repeats(rows);
    keep_first(all_.first_, found_);
    all_.last_key_ = rows.key(rows.size - 1);
    all_.last_offset_ = rows.offset(rows.size - 1);
  }

 private:
  [[nodiscard]] bool is_inverted(std::string_view earlier, std::string_view key) const {
    if (!all_.refuses_ties_) return earlier > key;
    return all_.demand_.tying(earlier) >= all_.demand_.tying(key);
  }

  OrderCheck& all_;
  std::optional<Inversion> found_;
};

OrderCheck::OrderCheck(const ops::Selection& selection, ops::RowContent content, Monitor& monitor)
    : demand_(ops::demand_of(selection)),
      refuses_ties_(selection.unique && !selection.compares_rows) {
  if (selection.compares_rows) tie_.emplace(std::move(content), selection.repeats_budget, monitor);
}

sorting::Consumers OrderCheck::add() {
  return [this](WorkerGroup&) { return std::make_unique<Comparer>(*this); };
}

void OrderCheck::find_repeats(const sorting::KeyedBatch& rows) {
  bool ties = rows.key(0) == last_key_;
  for (std::size_t i = 0; i < rows.size; ++i) {
    if (!ties) end_tie();
    const bool next_may_tie = i + 1 == rows.size || rows.key(i + 1) == rows.key(i);
    if (ties || next_may_tie) tie_->add(rows.payload(i), rows.offset(i));
    ties = next_may_tie;
  }
}

void OrderCheck::end_tie() {
  tie_->end_tie([&](std::string_view, const ops::DistinctRows::Tally& tally) {
    if (tally.count > 1) keep_first(first_repeat_, Inversion{tally.first, tally.second});
  });
}

std::optional<Inversion> OrderCheck::finish() {
  if (tie_) end_tie();
  keep_first(first_, first_repeat_);
  return first_;
}

Disorder describe_disorder(const RowSet& rows, Inversion inversion, Monitor& monitor) {
  const keys::KeyPlan& plan = rows.key;
  Disorder disorder = disorder_at(rows, inversion.offset);
  const std::string other_row = earlier_row(rows, inversion);
  const auto earlier = explain_row(rows, inversion.earlier_offset, monitor);
  const auto later = explain_row(rows, inversion.offset, monitor);
  const auto bytes = &keys::RowEncoder::Part::bytes;
  const auto [theirs, ours] = std::ranges::mismatch(earlier, later, {}, bytes, bytes);
  if (ours == later.end() || ours->bytes > theirs->bytes) {
    disorder.message += "repeated: this row has the same keys as " + other_row;
    return disorder;
  }
  const keys::ColumnKey& key = plan.keys[ours->key];
  disorder.column = key.name.empty() ? std::to_string(key.column + 1) : key.name;
  disorder.message +=
      fmt::format("out of order by {} ({}, {}): {} should come before {} at {}", keys::label(key),
                  key.own_type.empty() ? plan.types[ours->key].type : key.own_type,
                  key.descending ? "descending" : "ascending", in_quotes(ours->cell),
                  in_quotes(theirs->cell), other_row);
  const bool is_spelling =
      std::ranges::find(later, ours->key, &keys::RowEncoder::Part::key) != ours;
  if (is_spelling) {
    disorder.message += fmt::format(". They are equal but spelt differently; to tie them, use {}",
                                    keys::spelling(key, plan.types[ours->key].type));
  }
  // Without `chrom`, 1, 2 and X would be numbers and not text.
  const bool are_numbers = is_digits(theirs->cell) && is_digits(ours->cell);
  if (keys::is_inferred_text(key, plan.types[ours->key]) &&
      !(are_numbers && plan.types[ours->key].type == "chrom") &&
      keys::rises_as_text(key, plan.rules_of(ours->key), theirs->cell, ours->cell)) {
    disorder.message +=
        ". These two are in text order, by code point; if all are, use --collate text";
  }
  return disorder;
}

Disorder describe_misplaced(const RowSet& rows, Inversion inversion) {
  Disorder disorder = disorder_at(rows, inversion.offset);
  disorder.message +=
      "out of order in the tree: this row should come before " + earlier_row(rows, inversion);
  return disorder;
}

}  // namespace rowsort::pipeline

#include "ops/order_check.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "base/text.h"
#include "format/text/lines.h"
#include "keys/infer/inference.h"
#include "ops/distinct_rows.h"

namespace rowsort::ops {
namespace {

using scan::Inversion;

std::uint64_t line_of(const plan::Layout& layout, const format::Extent& rows) {
  return format::line_at(*rows.input, rows.begin, layout.format->head().dialect.row_ends);
}

Disorder disorder_at(const plan::Layout& layout, std::uint64_t offset) {
  const format::Extent rows = layout.rows_at(offset);
  Disorder disorder{rows.input->name(), line_of(layout, rows), "", ""};
  disorder.message = fmt::format("{}:{}: ", disorder.file, disorder.line);
  return disorder;
}

// "line 3", or "other.csv:3".
std::string earlier_row(const plan::Layout& layout, Inversion inversion) {
  const format::Extent rows = layout.rows_at(inversion.earlier_offset);
  if (rows.input != layout.rows_at(inversion.offset).input) {
    return layout.locate(inversion.earlier_offset);
  }
  return fmt::format("line {}", line_of(layout, rows));
}

// Finds the first row that repeats one that it ties with.
class RepeatFinder {
 public:
  explicit RepeatFinder(const plan::Table& table)
      : tie_(content_to_compare(table.request(), table.layout()),
             table.request().selection.repeats_budget, table.monitor()) {}

  // `key_before` is that of the row before the batch.
  void take(const sorting::KeyedBatch& rows, std::string_view key_before) {
    bool ties = rows.key(0) == key_before;
    for (std::size_t i = 0; i < rows.size; ++i) {
      if (!ties) end_tie();
      const bool next_may_tie = i + 1 == rows.size || rows.key(i + 1) == rows.key(i);
      if (ties || next_may_tie) tie_.add(rows.payload(i), rows.offset(i));
      ties = next_may_tie;
    }
  }

  std::optional<Inversion> finish() {
    end_tie();
    return first_;
  }

 private:
  void end_tie() {
    tie_.end_tie([&](std::string_view, const DistinctRows::Tally& tally) {
      if (tally.count > 1) scan::keep_first(first_, Inversion{tally.first, tally.second});
    });
  }

  DistinctRows tie_;
  std::optional<Inversion> first_;
};

// What the comparers of one scan share.
struct Compared {
  std::unique_ptr<RepeatFinder> repeats;  // if rows that tie may differ
  std::optional<Inversion> first;
  std::string last_key;
  std::optional<std::uint64_t> last_offset;
};

class Comparer : public sorting::BatchConsumer {
 public:
  Comparer(bool unique, Compared& all) : unique_(unique), all_(all) {}

  void prepare(const sorting::KeyedBatch& rows) override {
    found_.reset();
    for (std::size_t i = 1; i < rows.size && !found_; ++i) {
      if (is_inverted(rows.key(i - 1), rows.key(i))) found_ = {rows.offset(i - 1), rows.offset(i)};
    }
  }

  void accept(const sorting::KeyedBatch& rows) override {
    if (all_.last_offset && is_inverted(all_.last_key, rows.key(0))) {
      found_ = {*all_.last_offset, rows.offset(0)};
    }
    if (all_.repeats && !all_.first) all_.repeats->take(rows, all_.last_key);
    scan::keep_first(all_.first, found_);
    all_.last_key = rows.key(rows.size - 1);
    all_.last_offset = rows.offset(rows.size - 1);
  }

 private:
  [[nodiscard]] bool is_inverted(std::string_view earlier, std::string_view key) const {
    return earlier.compare(key) >= (unique_ ? 0 : 1);
  }

  bool unique_;
  Compared& all_;
  std::optional<Inversion> found_;
};

}  // namespace

Report check_order(plan::Table& table) {
  Compared all;
  const plan::Selection& selection = table.request().selection;
  const bool unique = selection.unique && !selection.compares_rows;
  Report report = table.read([&](const sorting::Estimate&) {
    all = {};
    if (selection.compares_rows) all.repeats = std::make_unique<RepeatFinder>(table);
    return [&](WorkerGroup&) { return std::make_unique<Comparer>(unique, all); };
  });
  if (all.repeats) scan::keep_first(all.first, all.repeats->finish());
  scan::keep_first(all.first, table.stats().inversion);
  if (all.first) report.disorder = describe_disorder(table, *all.first);
  return report;
}

Disorder describe_disorder(const plan::Layout& layout, const keys::KeyPlan& plan,
                           const ExplainRow& explain, Inversion inversion) {
  Disorder disorder = disorder_at(layout, inversion.offset);
  const std::string other_row = earlier_row(layout, inversion);
  const auto earlier = explain(inversion.earlier_offset);
  const auto later = explain(inversion.offset);
  const auto bytes = &keys::RowEncoder::Part::bytes;
  const auto [theirs, ours] = std::ranges::mismatch(earlier, later, {}, bytes, bytes);
  if (ours == later.end()) {
    disorder.message += "repeated: this row has the same keys as " + other_row;
    return disorder;
  }
  const keys::ColumnKey& key = plan.keys[ours->key];
  disorder.column = key.name.empty() ? std::to_string(key.column + 1) : key.name;
  disorder.message +=
      fmt::format("out of order by {} ({}, {}): {} should come before {} at {}", keys::label(key),
                  plan.types[ours->key].type, key.descending ? "descending" : "ascending",
                  in_quotes(ours->cell), in_quotes(theirs->cell), other_row);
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

Disorder describe_misplaced(const plan::Layout& layout, Inversion inversion) {
  Disorder disorder = disorder_at(layout, inversion.offset);
  disorder.message +=
      "out of order in the tree: this row should come before " + earlier_row(layout, inversion);
  return disorder;
}

}  // namespace rowsort::ops

#include "engine/order_check.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "engine/chunk_reader.h"
#include "table/lines.h"

namespace rowsort::engine {
namespace {

void keep_first(std::optional<Inversion>& first, const std::optional<Inversion>& other) {
  if (other && (!first || other->place < first->place)) first = other;
}

Disorder disorder_at(const Layout& layout, std::uint64_t place) {
  const table::Extent rows = layout.rows_at(place);
  Disorder disorder{rows.input->name(), table::line_at(*rows.input, rows.begin), "", ""};
  disorder.message = fmt::format("{}:{}: ", disorder.file, disorder.line);
  return disorder;
}

// "line 3", or "other.csv:3".
std::string earlier_row(const Layout& layout, Inversion inversion) {
  const table::Extent rows = layout.rows_at(inversion.earlier_place);
  if (rows.input != layout.rows_at(inversion.place).input) {
    return layout.locate(inversion.earlier_place);
  }
  return fmt::format("line {}", table::line_at(*rows.input, rows.begin));
}

}  // namespace

class OrderCheck::Comparer : public Stage {
 public:
  explicit Comparer(OrderCheck& check) : check_(check) {}

  void prepare(const KeyedRows& rows) override {
    found_ = rows.inversion;
    for (std::size_t i = 1; i < rows.size; ++i) {
      if (is_inverted(rows.key(i - 1), rows.key(i))) {
        return keep_first(found_, Inversion{rows.place(i - 1), rows.place(i)});
      }
    }
  }

  void accept(const KeyedRows& rows) override {
    if (check_.last_place_ && is_inverted(check_.last_key_, rows.key(0))) {
      keep_first(found_, Inversion{*check_.last_place_, rows.place(0)});
    }
    keep_first(check_.first_, found_);
    check_.last_key_ = rows.key(rows.size - 1);
    check_.last_place_ = rows.place(rows.size - 1);
  }

 private:
  [[nodiscard]] bool is_inverted(std::string_view earlier, std::string_view key) const {
    return earlier.compare(key) >= (check_.unique_ ? 0 : 1);
  }

  OrderCheck& check_;
  std::optional<Inversion> found_;
};

std::unique_ptr<Stage> OrderCheck::stage() { return std::make_unique<Comparer>(*this); }

Disorder describe_disorder(const Plan& plan, const Layout& layout, Inversion inversion,
                           std::uint64_t row_limit) {
  Disorder disorder = disorder_at(layout, inversion.place);
  const auto earlier = explain_row(plan, layout, inversion.earlier_place, row_limit);
  const auto later = explain_row(plan, layout, inversion.place, row_limit);
  const auto [theirs, ours] =
      std::ranges::mismatch(earlier, later, {}, &KeyMaker::Part::bytes, &KeyMaker::Part::bytes);
  if (ours == later.end()) {
    disorder.message +=
        fmt::format("repeated: this row has the same keys as {}", earlier_row(layout, inversion));
    return disorder;
  }
  const keys::ColumnKey& key = plan.keys[ours->key];
  disorder.column = key.name.empty() ? std::to_string(key.column + 1) : key.name;
  disorder.message +=
      fmt::format("out of order by {} ({}, {}): {} should come before {} at {}", keys::label(key),
                  plan.readings[ours->key].type, key.descending ? "descending" : "ascending",
                  in_quotes(ours->cell), in_quotes(theirs->cell), earlier_row(layout, inversion));
  return disorder;
}

Disorder describe_misplaced(const Layout& layout, Inversion inversion) {
  Disorder disorder = disorder_at(layout, inversion.place);
  disorder.message += fmt::format("out of order in the tree: this row should come before {}",
                                  earlier_row(layout, inversion));
  return disorder;
}

}  // namespace rowsort::engine

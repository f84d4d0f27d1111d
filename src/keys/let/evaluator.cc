#include "keys/let/evaluator.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "base/regex.h"
#include "keys/encode/batch.h"
#include "keys/let/amount_keys.h"

namespace rowsort::keys {
namespace {

// One term's values in a batch, and what it takes to work them out.
struct TermState {
  Buffer<Amount> amounts;
  // Trimmed UTF-8, and padded even if they are empty, which is missing.
  Buffer<std::string_view> texts;
  Bytes storage;  // for texts that are no part of an argument's
  Amount constant;
  Regex* pattern = nullptr;
  std::optional<Encoder> encoder;
};

class TermEvaluator : public Evaluator {
 public:
  explicit TermEvaluator(const KeyPlan& plan)
      : plan_(plan), reader_(plan.rules), states_(plan.terms.size()) {
    for (std::size_t i = 0; i < states_.size(); ++i) {
      const Term& term = plan.terms[i];
      TermState& state = states_[i];
      if (term.op == Op::kNumber) state.constant = Amount::of_constant(term.text);
      if (term.op == Op::kMatch) {
        state.pattern =
            &patterns_.try_emplace(term.text, term.text, "match()", term.memory).first->second;
      }
      if (term.op == Op::kRead || term.op == Op::kPresent)
        state.encoder.emplace(plan.keys[term.key], plan.types[term.key], plan.rules_of(term.key));
    }
  }

  void start(Extractor& columns, const RowPlaces& rows, std::span<ColumnStats> stats) override {
    columns_ = &columns;
    rows_ = rows;
    stats_ = stats;
    for (std::size_t i = 0; i < states_.size(); ++i) {
      const Term& term = plan_.terms[i];
      if (term.is_text) {
        states_[i].texts.resize(rows.size);
        work_out_texts(term, states_[i]);
      } else if (!stats.empty()) {
        states_[i].amounts.resize(rows.size);
        work_out_amounts(term, states_[i]);
      }
    }
  }

  Cells extract(std::size_t key) override {
    const std::optional<std::uint32_t> term = plan_.keys[key].term;
    if (!term) return columns_->extract(key);
    TermState& state = states_[*term];
    if (!plan_.terms[*term].is_text) spell_amounts(state);
    return {state.texts, rows_.base, rows_.row_begins, rows_.zone};
  }

  bool encode_typed(std::size_t key, KeyBytes& out) override {
    const std::optional<std::uint32_t> term = plan_.keys[key].term;
    if (!term) return columns_->encode_typed(key, out);
    if (plan_.terms[*term].is_text) return false;
    const std::span<const Amount> amounts = states_[*term].amounts;
    const std::size_t missing = encode_amounts(amounts, plan_.keys[key], out);
    ColumnStats& stats = stats_[key];
    stats.values += amounts.size() - missing;
    stats.missing += missing;
    for (std::size_t row = 0; missing > 0 && row < amounts.size(); ++row) {
      if (amounts[row].form != Amount::kOutOfRange) continue;
      stats.note(CommonStat::kMisfit, Cells{{}, rows_.base, rows_.row_begins}.offset(row), "");
    }
    return true;
  }

  void shrink() override {
    for (TermState& state : states_) state.storage.release();
    operand_.bytes.release();
  }

 private:
  void work_out_texts(const Term& term, TermState& state) {
    const std::span<std::string_view> texts = state.texts;
    if (term.op == Op::kColumn) return copy_cells(columns_->extract(term.key).cells, state);
    if (term.op == Op::kString) {
      state.storage.clear();
      state.storage.append(term.text);
      std::ranges::fill(texts, state.storage.view());
      return;
    }
    std::ranges::copy(states_[term.arguments[0]].texts, texts.begin());
    if (term.op == Op::kMatch) {
      keep_matches(*state.pattern, texts);
    } else if (term.op == Op::kPresent) {
      encode_operand(term, state);
      const char missing = missing_byte(plan_.keys[term.key]);
      for (std::size_t row = 0; row < texts.size(); ++row) {
        if (operand_.bytes[operand_.bounds[row]] == missing) texts[row] = texts[row].substr(0, 0);
      }
    } else {
      for (const std::uint32_t later : std::span(term.arguments).subspan(1)) {
        for (std::size_t row = 0; row < texts.size(); ++row) {
          if (texts[row].empty()) texts[row] = states_[later].texts[row];
        }
      }
    }
  }

  // The cells last only until the next column is cut.
  void copy_cells(std::span<const std::string_view> cells, TermState& state) {
    state.storage.clear();
    state.storage.reserve(0);
    ends_.resize(cells.size());
    for (std::size_t row = 0; row < cells.size(); ++row) {
      const std::string_view cell = reader_.decode(cells[row]);
      if (!reader_.is_named_missing(cell)) {
        char* const to = state.storage.room(cell.size());
        copy_over<32>(to, cell.data(), cell.size());
        state.storage.end_at(to + cell.size());
      }
      ends_[row] = state.storage.size();
    }
    point_at_storage(state);
  }

  void point_at_storage(TermState& state) const {
    state.texts.resize(ends_.size());
    std::size_t begin = 0;
    for (std::size_t row = 0; row < ends_.size(); begin = ends_[row++])
      state.texts[row] = {state.storage.data() + begin, ends_[row] - begin};
  }

  static void keep_matches(Regex& pattern, std::span<std::string_view> texts) {
    std::array<std::string_view, 2> all_groups;
    const auto groups = std::span(all_groups).first(pattern.group_count() > 0 ? 2 : 1);
    for (std::string_view& text : texts) {
      const bool is_found = !text.empty() && pattern.find(text, groups) && !groups.back().empty();
      text = is_found ? trim(groups.back()) : text.substr(0, 0);
    }
  }

  // For messages. A profile has no amounts, and so sees no cells.
  void spell_amounts(TermState& state) {
    state.storage.clear();
    state.storage.reserve(0);
    ends_.clear();
    for (std::size_t row = 0; !stats_.empty() && row < rows_.size; ++row) {
      const Amount& amount = state.amounts[row];
      if (amount.has_value()) state.storage.append(AmountDigits(amount).spelling());
      ends_.push_back(state.storage.size());
    }
    point_at_storage(state);
  }

  void encode_operand(const Term& term, TermState& state) {
    if (stats_.empty()) unused_stats_ = {};
    state.encoder.value().encode(extract(term.key), operand_,
                                 stats_.empty() ? unused_stats_ : stats_[term.key]);
  }

  template <Amount (*Operation)(const Amount&, const Amount&)>
  void combine(const Term& term, std::span<Amount> results) const {
    const Amount* const left = states_[term.arguments[0]].amounts.data();
    const Amount* const right = states_[term.arguments[1]].amounts.data();
    for (std::size_t row = 0; row < results.size(); ++row)
      results[row] = Operation(left[row], right[row]);
  }

  void work_out_amounts(const Term& term, TermState& state) {
    const std::span<Amount> amounts = state.amounts;
    switch (term.op) {
      case Op::kRead:
        encode_operand(term, state);
        return read_amounts(plan_.types[term.key].type, operand_, amounts);
      case Op::kAdd:
        return combine<add>(term, amounts);
      case Op::kSubtract:
        return combine<subtract>(term, amounts);
      case Op::kMultiply:
        return combine<multiply>(term, amounts);
      case Op::kDivide:
        return combine<divide>(term, amounts);
      case Op::kNegate:
      case Op::kAbs:
        std::ranges::transform(states_[term.arguments[0]].amounts, amounts.begin(),
                               term.op == Op::kAbs ? absolute : negate);
        return;
      case Op::kLength:
        return count_code_points(term.arguments[0], amounts);
      case Op::kCoalesce:
        return keep_first_amounts(term, amounts);
      case Op::kRow:
        for (std::size_t row = 0; row < amounts.size(); ++row) {
          const std::uint64_t before = (rows_.rows_before + row) * rows_.row_step;
          amounts[row] = Amount::small(static_cast<std::int64_t>(before + 1));
        }
        return;
      default:
        std::ranges::fill(amounts, state.constant);
    }
  }

  void count_code_points(std::uint32_t argument, std::span<Amount> amounts) const {
    const Op op = plan_.terms[argument].op;
    const bool empty_is_value =
        op == Op::kString || (op == Op::kColumn && plan_.rules.nothing_is_missing);
    std::ranges::transform(states_[argument].texts, amounts.begin(), [&](std::string_view text) {
      if (text.empty() && !empty_is_value) return Amount::missing();
      if (swar::is_ascii(text)) return Amount::small(std::ssize(text));
      return Amount::small(std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
    });
  }

  void keep_first_amounts(const Term& term, std::span<Amount> amounts) const {
    std::ranges::fill(amounts, Amount::missing());
    for (const std::uint32_t argument : term.arguments) {
      for (std::size_t row = 0; row < amounts.size(); ++row) {
        if (amounts[row].form == Amount::kMissing) amounts[row] = states_[argument].amounts[row];
      }
    }
  }

  const KeyPlan& plan_;
  CellReader reader_;
  std::map<std::string_view, Regex> patterns_;
  std::vector<TermState> states_;
  Extractor* columns_ = nullptr;
  RowPlaces rows_;
  std::span<ColumnStats> stats_;
  ColumnStats unused_stats_;
  KeyBytes operand_;
  Buffer<std::size_t> ends_;
};

}  // namespace

std::unique_ptr<Evaluator> make_evaluator(const KeyPlan& plan) {
  return plan.terms.empty() ? nullptr : std::make_unique<TermEvaluator>(plan);
}

}  // namespace rowsort::keys

#include "format/text/totals.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "io/encoding.h"
#include "values/decimal.h"

namespace rowsort::format {
namespace {

// clang-format off
constexpr auto kTotalLabels = std::to_array<std::string_view>({
    "total", "totals", "grand total", "sub total", "sum", "subtotal", "sub-total", "average", "overall",
    "closing balance", "ending balance", "final balance", "total general", "total amount",
    "summe", "gesamt", "gesamtsumme", "insgesamt", "gesamtergebnis", "zusammen", "endsaldo",
    "totaux", "somme", "total général", "solde final", "totale", "totale complessivo", "totales",
    "suma", "total geral", "saldo final", "totaal", "eindtotaal", "totalt", "summa", "i alt",
    "yhteensä", "razem", "ogółem", "celkem", "spolu", "Összesen", "összesen", "ukupno", "toplam",
    "genel toplam", "jumlah", "Σύνολο", "ΣΥΝΟΛΟ", "Итого", "ИТОГО", "итого", "Всего", "ВСЕГО",
    "Общий итог", "Разом", "Всього", "合計", "総計", "總計", "合计", "总计", "합계", "총계",
    "المجموع", "الإجمالي", "कुल", "รวม", "Tổng cộng"});
// These speak for a total, but are also names.
constexpr auto kWholeWords = std::to_array<std::string_view>({"all", "net", "world"});
constexpr auto kStatisticLabels = std::to_array<std::string_view>({
    "min", "max", "minimum", "maximum", "mean", "median", "avg", "count", "std", "stdev", "std dev",
    "std. dev.", "standard deviation", "mittelwert", "durchschnitt", "moyenne", "promedio"});
constexpr auto kChargeWords = std::to_array<std::string_view>({
    "vat", "tax", "gst", "hst", "sales", "shipping", "delivery", "discount", "tip", "amount",
    "balance", "paid", "deposit", "mwst", "mwst.", "ust", "ust.", "tva", "iva", "btw", "moms"});
// clang-format on

// Emphasis and a colon are dropped.
std::string_view bare_label(std::string_view label) {
  label.remove_prefix(std::min(label.find_first_not_of('*'), label.size()));
  return trim(label.substr(0, label.find_last_not_of("*:") + 1));
}

bool is_among(std::span<const std::string_view> words, std::string_view text) {
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return equal_without_case(text, word); });
}

// From its first digit to its last, if they are digits and marks with little on either side. That
// may be any sign, currency or unit, in any encoding. Empty for a time, a word and the like.
std::string_view digits_of(std::string_view cell) {
  constexpr std::size_t kMaxAffix = 4;
  const std::size_t first = std::ranges::find_if(cell, is_digit) - cell.begin();
  if (first == cell.size() || first > kMaxAffix + 1) return {};
  const std::size_t end = cell.rend() - std::find_if(cell.rbegin(), cell.rend(), is_digit);
  const auto is_in_number = [](char c) {
    return is_digit(c) || c == '.' || c == ',' || c == ' ' || c == '\'' || !is_ascii(c);
  };
  const std::string_view digits = cell.substr(first, end - first);
  return cell.size() - end <= kMaxAffix && std::ranges::all_of(digits, is_in_number) ? digits : "";
}

// A number under both decimal marks, since the column's type is not known yet.
using Readings = std::array<double, 2>;

std::optional<Readings> readings_of(std::string_view cell) {
  std::string_view text = digits_of(cell);
  std::string decoded;
  if (!std::ranges::all_of(text, is_ascii)) text = decoded = io::CellDecoder().decode(text);
  Cursor at(text);
  values::Digits digits;
  if (!take_digits(at, digits) || !at.done()) return std::nullopt;
  const double sign =
      std::ranges::any_of(cell, [](char c) { return c == '-' || c == '('; }) ? -1 : 1;
  const double value = sign * approximate(digits.either());
  return Readings{value, digits.doubtful() ? sign * approximate(digits.under_comma) : value};
}

struct ColumnSum {
  std::array<double, 2> sum{};
  std::array<double, 2> magnitude{};
  std::size_t addends = 0;  // that are not zero
  std::size_t filled = 0;

  void add(std::string_view cell) {
    filled += cell.empty() ? 0 : 1;
    const std::optional<Readings> amount = readings_of(cell);
    if (!amount || (*amount)[0] == 0) return;
    ++addends;
    for (std::size_t mark = 0; mark < 2; ++mark) {
      sum[mark] += (*amount)[mark];
      magnitude[mark] += std::abs((*amount)[mark]);
    }
  }

  [[nodiscard]] bool equals(const Readings& total) const {
    const auto is_near = [&](std::size_t mark) {
      return std::abs(sum[mark] - total[mark]) <= 1e-11 * magnitude[mark];
    };
    return addends >= 2 && total[0] != 0 && (is_near(0) || is_near(1));
  }
  [[nodiscard]] bool may_grow_to(const Readings& total) const {
    const auto is_below = [&](std::size_t mark) {
      return magnitude[mark] <= std::abs(total[mark]) * (1 + 1e-11);
    };
    // The wrong mark inflates a decimal, so the smaller reading is the likelier.
    return addends >= 2 && is_below(magnitude[0] <= magnitude[1] ? 0 : 1);
  }
};

// The last of some rows, and the sums of those above it.
struct Summed {
  static constexpr std::size_t kMaxSummed = 64;
  using Columns = std::bitset<kMaxSummed>;

  std::vector<std::string> last;
  std::vector<ColumnSum> columns;
  std::size_t rows_above = 0;

  Summed(const Dialect& dialect, const Extent& rows, std::uint64_t row_limit,
         Columns summed = Columns().set()) {
    RowCursor row(dialect, rows, row_limit);
    row.leave_faults_unplaced();
    for (; row.next(); ++rows_above) {
      const std::size_t width = std::min(row.width(), kMaxSummed);
      columns.resize(std::max(columns.size(), width));
      if (row.end() == rows.end) {
        for (std::size_t i = 0; i < width; ++i) last.emplace_back(row.cell(i).substr(0, 100));
        break;
      }
      for (std::size_t i = 0; i < width; ++i) {
        if (summed[i]) columns[i].add(row.cell(i));
      }
    }
  }

  [[nodiscard]] Columns ending_in_amounts() const {
    Columns found;
    for (std::size_t i = 0; i < last.size(); ++i) found[i] = readings_of(last[i]).has_value();
    return found;
  }

  [[nodiscard]] bool has_blanks() const {
    for (std::size_t i = 0; i < last.size(); ++i) {
      if (last[i].empty() && rows_above > 0 && columns[i].filled == rows_above) return true;
    }
    return false;
  }

  template <class Test>
  [[nodiscard]] bool any_column(Test test, std::ptrdiff_t least_digits = 1) const {
    for (std::size_t i = 0; i < last.size(); ++i) {
      const std::optional<Readings> total = readings_of(last[i]);
      if (total && std::ranges::count_if(last[i], is_digit) >= least_digits &&
          test(columns[i], *total))
        return true;
    }
    return false;
  }
};

}  // namespace

bool is_total_label(std::string_view label) { return is_among(kTotalLabels, bare_label(label)); }

bool has_total_word(std::string_view label) {
  std::vector<std::string_view> words;
  split_at_blanks(label, words);
  return is_total_label(label) || std::ranges::any_of(words, is_total_label) ||
         (!words.empty() && is_among(kWholeWords, bare_label(words[0])));
}

bool names_statistic(std::string_view label) {
  return is_among(kStatisticLabels, bare_label(label));
}

bool names_charge(std::string_view label) {
  label = bare_label(label);
  return is_among(kChargeWords, label.substr(0, label.find_first_of(" (")));
}

bool starts_with_total(const Dialect& dialect, const Extent& rows, std::uint64_t row_limit) {
  constexpr std::size_t kRowsAdded = 200;
  constexpr std::size_t kColumnsAdded = 64;
  const io::CellDecoder decoder(rows.input->encoding());
  const auto is_total = [&](RowCursor& row) {
    return has_total_word(decoder.decode(row.cell(0).substr(0, 200)));
  };
  RowCursor row(dialect, rows, row_limit);
  row.leave_faults_unplaced();
  if (!row.next() || !is_total(row)) return false;
  std::vector<std::optional<Readings>> totals(std::min(row.width(), kColumnsAdded));
  for (std::size_t i = 0; i < totals.size(); ++i) totals[i] = readings_of(row.cell(i));
  std::vector<ColumnSum> sums(totals.size());
  std::size_t count = 0;
  for (; count < kRowsAdded && row.next(); ++count) {
    if (is_total(row)) return false;  // so it is one of the column's values
    for (std::size_t i = 0; i < std::min(row.width(), sums.size()); ++i) sums[i].add(row.cell(i));
  }
  for (std::size_t i = 0; i < totals.size(); ++i) {
    if (!totals[i]) continue;
    if (count < kRowsAdded ? sums[i].equals(*totals[i]) : sums[i].may_grow_to(*totals[i])) {
      return true;
    }
  }
  return false;
}

TotalSigns find_total_signs(const Dialect& dialect, const Extent& rows, std::uint64_t tail,
                            std::uint64_t row_limit) {
  const Summed end(dialect, {rows.input, tail, rows.end}, row_limit);
  if (end.ending_in_amounts().none()) return {};
  const io::CellDecoder decoder(rows.input->encoding());
  const auto label = std::ranges::find_if(
      end.last, [](const std::string& cell) { return !cell.empty() && digits_of(cell).empty(); });
  TotalSigns signs{.has_word = label != end.last.end() && has_total_word(decoder.decode(*label)),
                   .has_blanks = end.has_blanks()};
  if (signs.has_word == signs.has_blanks) return signs;
  // Amounts of both signs may sum to anything, but a long table is not read twice on that chance.
  constexpr std::uint64_t kShortTable = 256 * kKiB;
  const bool may_sum = end.any_column(std::mem_fn(&ColumnSum::may_grow_to));
  if (rows.input->has_gaps()) {
    signs.has_sum = may_sum;  // the rows that it would sum are gone, but it comes with a warning
  } else if (may_sum || rows.size() <= kShortTable) {
    // Under an ordinary label, a small number is a sum too often by chance.
    const int least_digits = signs.has_word || end.last[0].empty() ? 1 : 3;
    signs.has_sum = Summed(dialect, rows, row_limit, end.ending_in_amounts())
                        .any_column(std::mem_fn(&ColumnSum::equals), least_digits);
  }
  return signs;
}

}  // namespace rowsort::format

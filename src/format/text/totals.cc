#include "format/text/totals.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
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
  const std::string_view text = digits_of(cell);
  values::Digits digits;
  const auto take_all = [&](Cursor at) { return take_digits(at, digits) && at.done(); };
  std::string decoded;
  if (!take_all(Cursor(text))) {
    if (std::ranges::all_of(text, is_ascii)) return std::nullopt;
    decoded = io::CellDecoder().decode(text);
    if (!take_all(Cursor(decoded))) return std::nullopt;
  }
  const auto is_minus = [](char c) { return c == '-' || c == '('; };
  const double sign = text.size() < cell.size() && std::ranges::any_of(cell, is_minus) ? -1 : 1;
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

constexpr std::size_t kMaxSummed = 64;
using ColumnSet = std::bitset<kMaxSummed>;

// The cells of a row that may be a total, and the sums of the other rows.
struct Summed {
  std::vector<std::string> total;
  std::array<ColumnSum, kMaxSummed> columns{};
  std::size_t rows = 0;

  void take_total(RowCursor& row, std::size_t max_bytes = std::string_view::npos) {
    for (std::size_t i = 0; i < std::min(row.width(), kMaxSummed); ++i) {
      total.emplace_back(row.cell(i).substr(0, max_bytes));
    }
  }

  void add(RowCursor& row, ColumnSet summed) {
    ++rows;
    for (std::size_t i = 0, width = std::min(row.width(), kMaxSummed); i < width; ++i) {
      if (summed[i]) columns[i].add(row.cell(i));
    }
  }

  // Those in which the total has one.
  [[nodiscard]] ColumnSet with_amounts() const {
    ColumnSet found;
    for (std::size_t i = 0; i < total.size(); ++i) found[i] = readings_of(total[i]).has_value();
    return found;
  }

  [[nodiscard]] bool has_blanks() const {
    for (std::size_t i = 0; i < total.size(); ++i) {
      if (total[i].empty() && rows > 0 && columns[i].filled == rows) return true;
    }
    return false;
  }

  [[nodiscard]] bool any_column(bool (ColumnSum::*test)(const Readings&) const,
                                std::ptrdiff_t least_digits = 1) const {
    for (std::size_t i = 0; i < total.size(); ++i) {
      if (std::ranges::count_if(total[i], is_digit) < least_digits) continue;
      if (const auto amount = readings_of(total[i]); amount && (columns[i].*test)(*amount))
        return true;
    }
    return false;
  }
};

// The last row is the total.
Summed sum_rows(const Dialect& dialect, const Extent& rows, std::uint64_t row_limit,
                ColumnSet wanted) {
  Summed summed;
  RowCursor row(dialect, rows, row_limit);
  row.leave_faults_unplaced();
  while (row.next()) {
    if (row.end() == rows.end) {
      summed.take_total(row, 100);
      break;
    }
    summed.add(row, wanted);
  }
  return summed;
}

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
  const io::CellDecoder decoder(rows.input->encoding());
  const auto is_total = [&](RowCursor& row) {
    return has_total_word(decoder.decode(row.cell(0).substr(0, 200)));
  };
  RowCursor row(dialect, rows, row_limit);
  row.leave_faults_unplaced();
  if (!row.next() || !is_total(row)) return false;
  Summed summed;
  summed.take_total(row);
  for (const ColumnSet wanted = summed.with_amounts(); summed.rows < kRowsAdded && row.next();) {
    if (is_total(row)) return false;  // so it is one of the column's values
    summed.add(row, wanted);
  }
  return summed.any_column(summed.rows < kRowsAdded ? &ColumnSum::equals : &ColumnSum::may_grow_to);
}

TotalSigns find_total_signs(const Dialect& dialect, const Extent& rows, std::uint64_t tail,
                            std::uint64_t row_limit) {
  const Summed end = sum_rows(dialect, rows.from(tail), row_limit, ColumnSet().set());
  if (end.with_amounts().none()) return {};
  const io::CellDecoder decoder(rows.input->encoding());
  const auto label = std::ranges::find_if(
      end.total, [](const std::string& cell) { return !cell.empty() && digits_of(cell).empty(); });
  TotalSigns signs{.has_word = label != end.total.end() && has_total_word(decoder.decode(*label)),
                   .has_blanks = end.has_blanks()};
  if (signs.has_word == signs.has_blanks) return signs;
  // Amounts of both signs may sum to anything, but a long table is not read twice on that chance.
  constexpr std::uint64_t kShortTable = 256 * kKiB;
  const bool may_sum = end.any_column(&ColumnSum::may_grow_to);
  if (rows.input->has_gaps()) {
    signs.has_sum = may_sum;  // the rows that it would sum are gone, but it comes with a warning
  } else if (may_sum || rows.size() <= kShortTable) {
    // Under an ordinary label, a small number is a sum too often by chance.
    const int least_digits = signs.has_word || end.total[0].empty() ? 1 : 3;
    signs.has_sum = sum_rows(dialect, rows, row_limit, end.with_amounts())
                        .any_column(&ColumnSum::equals, least_digits);
  }
  return signs;
}

}  // namespace rowsort::format

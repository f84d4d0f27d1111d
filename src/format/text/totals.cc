#include "format/text/totals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "format/hints.h"
#include "format/text/column_sums.h"
#include "io/encoding.h"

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
constexpr auto kAverageWords = std::to_array<std::string_view>({
    "average", "averages", "avg", "avg.", "mean", "mittelwert", "durchschnitt", "schnitt", "Ø",
    "moyenne", "promedio", "media", "média", "gemiddelde", "medel", "średnia", "Średnia", "среднее",
    "Среднее", "平均", "평균"});
constexpr auto kChargeWords = std::to_array<std::string_view>({
    "vat", "tax", "gst", "hst", "sales", "shipping", "delivery", "discount", "tip", "amount",
    "balance", "paid", "deposit", "mwst", "mwst.", "ust", "ust.", "tva", "iva", "btw", "moms"});
// clang-format on

// Of a cell in a row that may be a total.
constexpr std::size_t kMaxCellBytes = 100;

// Emphasis and a colon are dropped.
std::string_view bare_label(std::string_view label) {
  label.remove_prefix(std::min(label.find_first_not_of('*'), label.size()));
  return trim(label.substr(0, label.find_last_not_of("*:") + 1));
}

bool is_among(std::span<const std::string_view> words, std::string_view text) {
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return equal_without_case(text, word); });
}

bool is_label(std::string_view cell) { return !cell.empty() && digits_of(cell).empty(); }

std::string_view first_label(RowCursor& row) {
  for (std::size_t i = 0; i < std::min(row.width(), kMaxSummed); ++i) {
    if (const std::string_view cell = row.cell(i).substr(0, kMaxCellBytes); is_label(cell))
      return cell;
  }
  return {};
}

bool has_average_word(std::string_view label) {
  std::vector<std::string_view> words;
  split_at_blanks(label, words);
  return std::ranges::any_of(words,
                             [](auto word) { return is_among(kAverageWords, bare_label(word)); });
}

// Whether `cell` shows the mean of `count` numbers, rounded to its last digit.
bool shows_mean(std::string_view cell, const ColumnSum& column, std::size_t count) {
  const std::optional<Readings> amount = readings_of(cell);
  if (!amount || column.addends < 2) return false;
  // The same number with 0s for its digits and a 1 for the last.
  std::string unit(digits_of(cell));
  std::ranges::replace_if(unit, is_digit, '0');
  unit.back() = '1';
  const Readings step = readings_of(unit).value_or(Readings{});
  return std::ranges::any_of(std::array{0, 1}, [&](int mark) {
    const double mean = column.sum[mark] / static_cast<double>(count);
    return std::abs(mean - (*amount)[mark]) <= step[mark] * 0.500001;
  });
}

// The cells of a row that may be a total, and the sums of the other rows.
struct Summed {
  std::vector<std::string> total;
  ColumnSums columns{};
  std::array<std::size_t, kMaxSummed> filled{};
  std::array<std::size_t, kMaxSummed> numbers{};
  std::size_t rows = 0;

  void take_total(RowCursor& row, std::size_t max_bytes = std::string_view::npos) {
    for (std::size_t i = 0; i < std::min(row.width(), kMaxSummed); ++i) {
      total.emplace_back(row.cell(i).substr(0, max_bytes));
    }
  }

  void add(RowCursor& row, ColumnSet summed) {
    ++rows;
    for (std::size_t i = 0, width = std::min(row.width(), kMaxSummed); i < width; ++i) {
      if (!summed[i]) continue;
      const std::string_view cell = row.cell(i);
      filled[i] += cell.empty() ? 0 : 1;
      numbers[i] += digits_of(cell).empty() ? 0 : 1;
      columns[i].add(cell);
    }
  }

  // Those in which the total has one.
  [[nodiscard]] ColumnSet with_amounts(std::ptrdiff_t least_digits = 1) const {
    ColumnSet found;
    for (std::size_t i = 0; i < total.size(); ++i) {
      found[i] = std::ranges::count_if(total[i], is_digit) >= least_digits && readings_of(total[i]);
    }
    return found;
  }

  [[nodiscard]] bool has_blanks() const {
    for (std::size_t i = 0; i < total.size(); ++i) {
      if (total[i].empty() && rows > 0 && filled[i] == rows) return true;
    }
    return false;
  }

  [[nodiscard]] bool has_mean() const {
    for (std::size_t i = 0; i < total.size(); ++i) {
      if (shows_mean(total[i], columns[i], numbers[i])) return true;
    }
    return false;
  }

  [[nodiscard]] ColumnSet passing(bool (ColumnSum::*test)(const Readings&) const) const {
    ColumnSet found;
    for (std::size_t i = 0; i < total.size(); ++i) {
      const std::optional<Readings> amount = readings_of(total[i]);
      found[i] = amount && (columns[i].*test)(*amount);
    }
    return found;
  }
};

// The last row is the total.
Summed sum_rows(const Dialect& dialect, const Extent& rows, std::uint64_t row_limit) {
  Summed summed;
  RowCursor row(dialect, rows, row_limit);
  row.leave_faults_unplaced();
  while (row.next()) {
    if (row.end() == rows.end) {
      summed.take_total(row, kMaxCellBytes);
      break;
    }
    summed.add(row, ColumnSet().set());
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
  return summed.passing(summed.rows < kRowsAdded ? &ColumnSum::equals : &ColumnSum::may_grow_to)
      .any();
}

TotalSigns find_total_signs(const Dialect& dialect, const Extent& rows, std::uint64_t tail,
                            std::uint64_t row_limit, unsigned threads) {
  const Summed end = sum_rows(dialect, rows.from(tail), row_limit);
  if (end.with_amounts().none()) return {};
  const io::CellDecoder decoder(rows.input->encoding());
  const auto label = std::ranges::find_if(end.total, is_label);
  const std::string words = label == end.total.end() ? "" : decoder.decode(*label);
  // A mean, or a sum of both signs, may be anything; a long table is not read twice on that chance.
  constexpr std::uint64_t kShortTable = 256 * kKiB;
  const bool is_short = rows.size() <= kShortTable && !rows.input->has_gaps();
  TotalSigns signs{.has_word = has_total_word(words),
                   .has_blanks = end.has_blanks(),
                   .is_average = is_short && has_average_word(words) &&
                                 sum_rows(dialect, rows, row_limit).has_mean()};
  if (signs.has_word == signs.has_blanks) return signs;
  const ColumnSet likely = end.passing(&ColumnSum::may_grow_to);
  const bool may_sum = likely.any();
  if (rows.input->has_gaps()) {
    signs.has_sum = may_sum;  // the rows that it would sum are gone, but it comes with a warning
  } else if (may_sum || is_short) {
    // Under an ordinary label, a small number is a sum too often by chance.
    const int least_digits = signs.has_word || end.total[0].empty() ? 1 : 3;
    const auto has_sum = [&](ColumnSet columns) {
      const Summing how{dialect, end.total.size(), columns, row_limit, threads};
      return columns.any() &&
             Summed{end.total, sum_above_last_row(rows, how)}.passing(&ColumnSum::equals).any();
    };
    // One column is proof enough, and a true total has it in the first that is likely.
    const ColumnSet wanted = end.with_amounts(least_digits);
    const std::uint64_t tried = (wanted & likely).to_ullong();
    const ColumnSet first(tried & -tried);
    signs.has_sum = has_sum(first) || has_sum(wanted & ~first);
  }
  return signs;
}

std::optional<std::uint64_t> find_subtotal(const Dialect& dialect, const Extent& rows,
                                           std::uint64_t row_limit) {
  constexpr std::size_t kMaxJudged = 16;
  if (rows.input->has_gaps()) return std::nullopt;
  const io::CellDecoder decoder(rows.input->encoding());
  RowCursor row(dialect, rows, row_limit);
  row.leave_faults_unplaced();
  std::uint64_t run = rows.begin;
  for (std::size_t read = 0, judged = 0; read < kHeadRows && judged < kMaxJudged && row.try_next();
       ++read) {
    if (!has_total_word(decoder.decode(first_label(row)))) continue;
    ++judged;
    if (run < row.begin() &&
        find_total_signs(dialect, {rows.input, run, row.end()}, run, row_limit, 1).suffice()) {
      return row.begin();
    }
    run = row.end();
  }
  return std::nullopt;
}

}  // namespace rowsort::format

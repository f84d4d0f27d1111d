#include "format/delimited/decimal_marks.h"

#include <algorithm>
#include <vector>

#include "base/text.h"
#include "format/hints.h"
#include "format/text/row_cursor.h"
#include "io/encoding.h"
#include "values/number.h"

namespace rowsort::format {
namespace {

constexpr bool is_decimal_mark(char c) { return c == '.' || c == ','; }

struct MarkReading {
  values::MarkFit fit{};
  bool is_doubtful = false;
};

// Of a cell that has a mark.
MarkReading read_marks(std::string_view cell) {
  constexpr std::size_t kMaxBytes = 200;
  const bool may_be_address =
      std::ranges::count(cell, '.') == 3 && cell.find(',') == std::string_view::npos;
  if (cell.size() > kMaxBytes || may_be_address || std::ranges::none_of(cell, is_digit)) return {};
  static const io::CellDecoder kDecoder;
  Bytes scratch;
  values::WrittenNumber number;
  if (!values::parse_number(kDecoder.decode(cell, scratch), number)) return {};
  return {number.digits.fit, number.digits.doubtful()};
}

// Of the cells that have a mark.
struct MarkCounts {
  std::size_t points = 0;
  std::size_t commas = 0;
  std::size_t doubtful = 0;
  std::size_t others = 0;

  void add(std::string_view cell) {
    const auto [fit, is_doubtful] = read_marks(cell);
    if (fit.point != fit.comma) {
      ++(fit.point ? points : commas);
    } else {
      ++(is_doubtful ? doubtful : others);
    }
  }
  [[nodiscard]] bool are_numbers() const { return others <= points + commas + doubtful; }
  [[nodiscard]] char use(char otherwise) const {
    if (points == commas) return otherwise;
    return points > commas ? MarkUse::kPoint : MarkUse::kComma;
  }
};

// Digits with one comma among them.
bool is_plain_with_comma(std::string_view cell) {
  const std::size_t comma = cell.find(',');
  return comma != std::string_view::npos && is_digits(cell.substr(comma + 1)) &&
         is_digits(cell.substr(0, comma).substr(cell.starts_with('-') ? 1 : 0));
}

}  // namespace

std::string find_decimal_marks(const Head& head, const Extent& rows, std::uint64_t row_limit) {
  constexpr std::uint64_t kEnoughBytes = 64 * kKiB;
  std::vector<MarkCounts> columns(head.columns);
  RowCursor row(head.dialect, rows, row_limit);
  for (std::size_t count = 0; count < kRowsCompared && row.try_next(); ++count) {
    for (std::size_t column = 0; column < std::min(row.width(), columns.size()); ++column) {
      const std::string_view cell = row.cell(column);
      if (std::ranges::any_of(cell, is_decimal_mark)) columns[column].add(cell);
    }
    if (row.end() - rows.begin >= kEnoughBytes) break;
  }
  MarkCounts all;
  for (const MarkCounts& column : columns) {
    all.points += column.are_numbers() ? column.points : 0;
    all.commas += column.are_numbers() ? column.commas : 0;
  }
  const bool has_semicolons = head.dialect.delimiter == ';';
  char otherwise = all.use(has_semicolons ? MarkUse::kLikelyComma : MarkUse::kUnknown);
  // Versions and codes have points too, so those in other columns leave a doubt.
  if (otherwise == MarkUse::kPoint && has_semicolons) otherwise = MarkUse::kUnknown;
  std::string marks;
  for (const MarkCounts& column : columns) {
    marks += column.are_numbers() ? column.use(otherwise) : MarkUse::kNone;
  }
  return marks;
}

bool has_doubtful_mark(std::string_view cell) {
  return std::ranges::any_of(cell, is_decimal_mark) && read_marks(cell).is_doubtful;
}

void respell_with_points(std::span<std::string_view> cells, char* scratch) {
  for (std::string_view& cell : cells) {
    if (std::ranges::none_of(cell, is_decimal_mark) ||
        !(is_plain_with_comma(cell) || read_marks(cell).fit.comma)) {
      continue;
    }
    for (std::size_t at = 0; at < cell.size(); ++at) {
      const char next = at + 1 < cell.size() ? cell[at + 1] : ' ';
      // Not the point of "Fr.12" or "5 Stk.".
      const bool is_among_digits = (is_digit(next) || next == '-') && is_decimal_mark(cell[at]) &&
                                   (at == 0 || !is_letter(cell[at - 1]));
      scratch[at] = is_among_digits ? static_cast<char>('.' + ',' - cell[at]) : cell[at];
    }
    cell = {scratch, cell.size()};
    scratch += cell.size();
  }
}

}  // namespace rowsort::format

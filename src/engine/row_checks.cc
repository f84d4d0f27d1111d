#include "engine/row_checks.h"

#include <algorithm>

#include "base/text.h"
#include "table/indent.h"

namespace rowsort::engine {
namespace {

// In output such as ps's, a word too many or too few is harmless while the keys lie under their
// names. With no names to go by, it is harmless while the row has its keys.
bool keys_are_in_place(const Plan& plan, const table::RowBatch& batch, std::size_t row) {
  if (plan.dialect.delimiter != table::Dialect::kBlanks) return false;
  const std::string_view text = batch.row(row);
  return std::ranges::all_of(plan.keys, [&](const keys::ColumnKey& key) {
    if (key.column >= batch.width(row)) return false;
    if (key.column >= plan.name_spans.size()) return plan.name_spans.empty();
    const std::string_view cell = trim(batch.cell(row, key.column));
    const auto begin = static_cast<std::size_t>(cell.data() - text.data());
    const std::size_t end = key.column + 1 == plan.width ? text.size() : begin + cell.size();
    const auto [name_begin, name_end] = plan.name_spans[key.column];
    return begin < name_end && name_begin < end;
  });
}

void check_width(const Plan& plan, const table::RowBatch& batch, std::size_t row,
                 std::uint64_t place, Findings& findings) {
  const std::size_t width = batch.width(row) - table::indent_cells(plan.dialect, batch.row(row));
  if (width == plan.width || trim(batch.row(row)).empty()) return;
  if (!keys_are_in_place(plan, batch, row)) findings.ragged.add({1, place, width});
}

}  // namespace

void check_rows(const Plan& plan, const table::RowBatch& batch, std::uint64_t text_place,
                Findings& findings) {
  const std::size_t rows = batch.size();
  findings.rows += rows;

  const auto width = static_cast<std::uint32_t>(plan.width);
  std::uint32_t differing = plan.dialect.indented ? 1 : 0;
  for (std::size_t row = 0; row < rows; ++row) differing |= batch.width(row) ^ width;
  for (std::size_t row = 0; differing != 0 && row < rows; ++row) {
    check_width(plan, batch, row, text_place + batch.begin(row), findings);
  }

  const std::string_view header = plan.header_text;
  if (header.empty()) return;
  // A row that repeats the header starts as it does, perhaps after a byte order mark.
  constexpr std::string_view kBom = "\xEF\xBB\xBF";
  std::uint64_t start = 0;
  std::uint64_t mask = 0;
  std::memcpy(&start, header.data(), std::min<std::size_t>(header.size(), 8));
  std::memset(&mask, 0xFF, std::min<std::size_t>(header.size(), 8));
  for (std::size_t row = 0; row < rows; ++row) {
    const auto word = load<std::uint64_t>(batch.text + batch.begin(row));
    if ((word & mask) != start && (word & 0xFFFFFF) != 0xBFBBEF) [[likely]] {
      continue;
    }
    std::string_view text = batch.row(row);
    if (text.starts_with(kBom)) text.remove_prefix(kBom.size());
    if (text == header) findings.repeated_headers.add({1, text_place + batch.begin(row)});
  }
}

}  // namespace rowsort::engine

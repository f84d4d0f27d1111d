#include "format/text/outline.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {

Outline outline_rows(const Dialect& dialect, const Extent& extent, std::uint64_t row_limit,
                     std::size_t max_rows) {
  // Very long rows would make detection slower than the sort.
  constexpr std::uint64_t kEnoughBytes = 8 * kMiB;
  constexpr std::size_t kMinRows = 4;
  Outline outline{dialect, {}, 0, nullptr};
  bool in_comments = true;  // if every row starts with #, they are data
  try {
    RowCursor row(dialect, extent, row_limit);
    while (outline.rows.size() < max_rows &&
           (outline.bytes < kEnoughBytes || outline.rows.size() < kMinRows) && row.next()) {
      const std::string_view text = trim(row.text());
      if (in_comments && !text.empty() && text[0] != '#') {
        in_comments = false;
        for (Outline::Row& comment : outline.rows) comment.is_plain = false;
      }
      outline.rows.push_back({row.begin(), static_cast<std::uint32_t>(row.width()), !text.empty(),
                              row.cell(row.width() - 1).empty(), text.starts_with('#')});
      outline.bytes = row.end() - extent.begin;
    }
  } catch (const BadRow& fault) {
    outline.is_too_wide = dynamic_cast<const TooWide*>(&fault) != nullptr;
    outline.error = std::current_exception();
  } catch (const Misread&) {
    Dialect unquoted = dialect;
    unquoted.quote = 0;
    unquoted.quote_is_tentative = false;
    return outline_rows(unquoted, extent, row_limit, max_rows);
  }
  return outline;
}

Widths::Widths(std::span<const Outline::Row> rows) {
  std::map<std::size_t, std::size_t> counts;
  auto last = counts.end();
  for (const Outline::Row& row : rows) {
    if (!row.is_plain) continue;
    if (last == counts.end() || last->first != row.width)
      last = counts.try_emplace(row.width).first;
    ++last->second;
    ++rows_;
  }
  counts_.assign(counts.begin(), counts.end());
}

std::size_t Widths::count(std::size_t width) const {
  const auto found = std::ranges::find(counts_, width, [](auto entry) { return entry.first; });
  return found == counts_.end() ? 0 : found->second;
}

std::size_t Widths::usual(std::size_t least) const {
  std::size_t best = 0;
  std::size_t best_count = 0;
  for (const auto& [width, count] : counts_) {
    if (width < least || count < best_count) continue;
    best = width;
    best_count = count;
  }
  return best;
}

}  // namespace rowsort::format

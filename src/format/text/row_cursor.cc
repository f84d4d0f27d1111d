#include "format/text/row_cursor.h"

#include <algorithm>

#include "base/text.h"
#include "format/text/quoting.h"

namespace rowsort::format {

RowCursor::RowCursor(const Dialect& dialect, const Extent& extent, std::uint64_t row_limit)
    : dialect_(dialect), extent_(extent), row_limit_(row_limit) {}

void RowCursor::scan_from(std::uint32_t index) {
  constexpr std::uint32_t kBatchRows = 256;
  window_.scan(dialect_, {window_.text(), index, UINT32_MAX, kBatchRows}, batch_);
  row_ = 0;
}

bool RowCursor::next() {
  if (started_) {
    if (++row_ < batch_.size()) return true;
    const std::uint64_t last_size = batch_.end() - batch_.begin(row_ - 1);
    extent_.begin = window_.offset(batch_.end());
    scan_from(batch_.end());
    if (batch_.size() > 0) return true;
    starts_in_quotes_ = false;
    window_size_ = std::max<std::uint64_t>(128 * kKiB, last_size + last_size / 4);
  }
  if (extent_.size() == 0) return false;
  started_ = true;
  for (;; window_size_ *= 4) {
    const char last = terminator(dialect_.row_ends);
    window_.load(extent_, std::min(window_size_, row_limit_), {&last, 1}, dialect_.row_ends);
    if (starts_in_quotes_) window_.open_quote(dialect_.quote);
    scan_from(0);
    if (batch_.size() > 0) return true;
    if (window_.reaches_end() || window_size_ >= row_limit_) {
      if (!places_faults_) throw BadRow(Error::Kind::kInput, "a row does not end");
      window_.refuse_row(dialect_, 0, row_limit_);
    }
  }
}

bool RowCursor::try_next() {
  leave_faults_unplaced();
  if (!is_over_ && try_rows([&] { is_over_ = !next(); }) != nullptr) is_over_ = true;
  return !is_over_;
}

std::string_view RowCursor::line_end() const {
  return {text().data() + text().size(), batch_.text + batch_.begin(row_ + 1)};
}

std::string_view RowCursor::cell(std::size_t column) {
  const std::string_view raw = raw_cell(column);
  // Most cells have nothing to take off, and a total is checked against every row's.
  if (const auto bare = trim(raw); dialect_.escape == 0 && !bare.starts_with(dialect_.quote))
    return bare;
  char* scratch = scratch_.room(raw.size());
  return trim(unquote(dialect_, raw, scratch));
}

std::size_t RowCursor::filled(std::size_t enough) {
  std::size_t count = 0;
  for (std::size_t column = 0; column < width() && count < enough; ++column) {
    if (!cell(column).empty()) ++count;
  }
  return count;
}

Outline outline_rows(const Dialect& dialect, const Extent& extent, std::uint64_t row_limit,
                     std::size_t max_rows) {
  // Very long rows would make detection slower than the sort.
  constexpr std::uint64_t kEnoughBytes = 8 * kMiB;
  constexpr std::size_t kMinRows = 4;
  Outline outline{dialect};
  outline.rows.reserve(std::min<std::uint64_t>({max_rows, extent.size(), 10'000}));
  bool in_comments = true;  // if every row starts with #, they are data
  try {
    RowCursor row(dialect, extent, row_limit);
    while (outline.rows.size() < max_rows &&
           (outline.bytes < kEnoughBytes || outline.rows.size() < kMinRows) && row.next()) {
      const std::string_view text = trim(row.text());
      if (in_comments && !text.empty() && text[0] != '#') {
        in_comments = false;
        for (RowShape& comment : outline.rows) comment.is_plain = false;
      }
      outline.rows.push_back({row.begin(), static_cast<std::uint32_t>(row.width()), !text.empty(),
                              row.cell(row.width() - 1).empty(), text.starts_with('#')});
      outline.bytes = row.end() - extent.begin;
    }
  } catch (const BadRow& fault) {
    outline.is_too_wide = dynamic_cast<const TooWide*>(&fault) != nullptr;
    outline.error = std::current_exception();
  } catch (const Misread&) {
    return outline_rows(dialect.unquoted(), extent, row_limit, max_rows);
  }
  outline.widths = Widths(outline.rows);
  return outline;
}

Widths::Widths(std::span<const RowShape> rows) {
  for (auto row = rows.begin(); row != rows.end();) {
    const auto first =
        std::exchange(row, std::find_if(row, rows.end(), [&](const RowShape& next) {
                        return next.width != row->width || next.is_plain != row->is_plain;
                      }));
    if (!first->is_plain) continue;
    counts_[first->width] += row - first;
    rows_ += row - first;
  }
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

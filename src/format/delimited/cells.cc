#include "format/delimited/cells.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "base/fail.h"
#include "base/text.h"
#include "format/text/lines.h"
#include "format/text/quoting.h"

namespace rowsort::format {

void try_spark_escapes(const Head& head, std::string_view text) {
  RowBatch scratch;
  const std::size_t size =
      regular_row_size(with_spark_escapes(head.dialect), text, head.width, scratch);
  if (text.substr(0, size).find("\\\"") != std::string_view::npos) {
    throw Misread{"Use --escape '\\' if quotes are escaped in this table"};
  }
}

std::string quote_advice(const Dialect& dialect) {
  return fmt::format(
      "Close it, or use {}--quote none if quotes are ordinary characters in this table.",
      dialect.escape == 0 ? "--escape '\\' if they are escaped, or " : "");
}

DelimitedCutter::DelimitedCutter(const Head& head, std::vector<Wanted> wanted)
    : head_(head), wanted_(std::move(wanted)) {
  if (!head.doubts_repeated_header) return;
  constexpr std::size_t kCellsCompared = 64;
  Bytes text;
  text.append(head.header->text + '\n');
  RowBatch header;
  scan(head.dialect, {text.view(), 0, 1, 1}, header);
  for (std::size_t i = 0;
       header.size() > 0 && i < std::min<std::size_t>(header.width(0), kCellsCompared); ++i) {
    char* scratch = scratch_.room(header.cell(0, i).size());
    header_cells_.emplace_back(trim(unquote(head.dialect, header.cell(0, i), scratch)));
  }
  if (header_cells_.empty()) return;
  const std::string delimiter(header.width(0) > 1 ? 1 : 0, head.dialect.delimiter);
  const std::string quote(is_quoted(head.dialect, text.view()) ? 0 : 1, head.dialect.quote);
  const std::array starts = {
      head.header->text.substr(0, header.cell(0, 0).size() + delimiter.size()),
      quote + header_cells_[0] + quote + delimiter};
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::size_t size = std::min(starts[i].size(), sizeof(std::uint64_t));
    std::memcpy(&header_openings_[i].bytes, starts[i].data(), size);
    std::memset(&header_openings_[i].mask, 0xFF, size);
  }
}

void DelimitedCutter::start(const Window& window, const RowBatch& batch) {
  window_ = &window;
  batch_ = &batch;
  cells_.resize(batch.size());
  // Only the part that is used becomes resident.
  scratch_.reserve(batch.end() - batch.begin(0));
}

std::string_view DelimitedCutter::clean(std::string_view cell, const Wanted& wanted) {
  // Blanks that the dialect passes over are not the cell's.
  const Dialect& dialect = head_.dialect;
  if (dialect.splits_at_blanks) cell = trim(cell);
  if (dialect.skips_leading_tabs || dialect.full_width > 0)
    cell.remove_prefix(cell.substr(0, indent_of(cell)).rfind('\t') + 1);
  cell = unquote(dialect, cell, next_scratch_);
  return wanted.untrimmed ? cell : trim(cell);
}

std::span<const std::string_view> DelimitedCutter::cut(std::size_t index) {
  const Wanted& wanted = wanted_[index];
  if (head_.dialect.escape != 0 || head_.has_colours) return cut_each(wanted, false);
  next_scratch_ = scratch_.data();
  const char* const text = batch_->text;
  const std::uint32_t* const marks = batch_->marks.data();
  const std::uint32_t* const row_marks = batch_->row_marks.data();
  std::string_view* const cells = cells_.data();
  const std::size_t column = wanted.column;
  const char quote = head_.dialect.quote;
  for (std::size_t row = 0, rows = cells_.size(); row < rows; ++row) {
    const std::size_t mark = row_marks[row] + column;
    if (mark >= row_marks[row + 1]) [[unlikely]] {
      cells[row] = absent();
      continue;
    }
    const std::uint32_t begin = marks[mark] + 1;
    std::uint32_t end = marks[mark + 1];
    if (begin == end) [[unlikely]] {
      cells[row] = absent();
      continue;
    }
    end -= load<std::uint16_t>(text + end - 1) == 0x0A0D ? 1 : 0;  // CRLF
    cells[row] = {text + begin, end - begin};
    const auto first = static_cast<unsigned char>(text[begin]);
    if (first <= ' ' || text[begin] == quote || static_cast<unsigned char>(text[end - 1]) <= ' ') {
      cells[row] = clean(batch_->between(mark, mark + 1), wanted);
    }
  }
  return cells_;
}

std::span<std::string_view> DelimitedCutter::cut_each(const Wanted& wanted, bool takes_rest) {
  next_scratch_ = scratch_.data();
  for (std::size_t row = 0; row < cells_.size(); ++row) {
    const std::size_t mark = batch_->row_marks[row] + wanted.column;
    const std::size_t last = batch_->row_marks[row + 1];
    cells_[row] =
        mark < last ? clean(batch_->between(mark, takes_rest ? last : mark + 1), wanted) : absent();
  }
  if (head_.has_colours && !wanted.untrimmed) colours_.strip(cells_);
  return cells_;
}

// It lacks only cells that have no name. With no header, only tabs leave no doubt about the keys.
bool DelimitedCutter::is_harmless(std::size_t row) const {
  const std::size_t width = batch_->width(row);
  const auto has_key = [width](const Wanted& key) { return key.column < width; };
  if (head_.is_list) return true;
  if (!head_.header)
    return head_.dialect.delimiter == '\t' && std::ranges::all_of(wanted_, has_key);
  return width < head_.width &&
         std::all_of(
             head_.names.begin() + static_cast<std::ptrdiff_t>(std::min(width, head_.names.size())),
             head_.names.end(), [](const std::string& name) { return name.empty(); });
}

void DelimitedCutter::find_anomalies(std::uint64_t offset, Anomalies& found) const {
  const RowBatch& batch = *batch_;
  const std::size_t rows = batch.size();
  const auto width = static_cast<std::uint32_t>(head_.width);
  std::uint32_t differing = 0;
  for (std::size_t row = 0; row < rows; ++row) differing |= batch.width(row) ^ width;
  for (std::size_t row = 0; (differing != 0 || batch.quotes_run_on) && row < rows; ++row) {
    if (head_.doubts_escapes && batch.row(row).find("\\\"") != std::string_view::npos &&
        (batch.width(row) != width || has_run_on(head_.dialect, batch, row))) {
      try_spark_escapes(head_, window_->text().substr(batch.begin(row)));
    }
    if (batch.odd_quotes && note_swallowed(row, offset, found[kSwallowed])) continue;
    if (batch.width(row) == width || trim(batch.row(row)).empty() || is_harmless(row)) continue;
    refuse_if_torn(row);
    found[kRagged].add({1, offset + batch.begin(row), batch.width(row)});
  }
  if (!header_cells_.empty()) find_repeated_headers(offset, found[kRepeatedHeader]);
  for (std::size_t row = 0; head_.doubts_late_comments && row < rows; ++row) {
    if (batch.text[batch.begin(row)] == '#')
      found[kLateComment].add({1, offset + batch.begin(row)});
  }
}

void DelimitedCutter::refuse_if_torn(std::size_t row) const {
  const std::uint32_t begin = batch_->begin(row);
  const std::uint64_t offset = window_->offset(begin);
  if (!head_.line_end.ends_with('\n') || head_.dialect.splits_at_blanks || offset == 0) return;
  const char before =
      begin > 0 ? batch_->text[begin - 1] : read_some(window_->input(), offset - 1, 1)[0];
  if (before != '\r') return;
  throw BadRow(kInput,
               window_->locate(begin) +
                   ": this row follows a lone CR, and does not fit the table. If that CR is "
                   "part of a cell, put the cell in quotes.");
}

// A quote that is not closed ends at the next one, perhaps in the row below.
bool DelimitedCutter::note_swallowed(std::size_t row, std::uint64_t offset, Anomaly& found) const {
  const auto spans_lines = [](std::string_view text) {
    return text.find('\n') != std::string_view::npos || text.find('\r') != std::string_view::npos;
  };
  if (!spans_lines(batch_->row(row))) return false;
  for (std::size_t column = 0; column < batch_->width(row); ++column) {
    const std::string_view cell = trim(batch_->cell(row, column));
    if (!is_quoted(head_.dialect, cell) || !spans_lines(cell)) continue;
    const auto at = static_cast<std::uint32_t>(cell.data() - batch_->text);
    if (runs_on(head_.dialect, cell)) {
      throw BadRow(kInput, fmt::format("{}: the quote that opens here ends on a later line, in the "
                                       "middle of a cell, so it has swallowed a row. {}",
                                       window_->locate(at), quote_advice(head_.dialect)));
    }
    if (batch_->width(row) == head_.width) continue;
    found.add({1, offset + at});
    return true;
  }
  return false;
}

bool DelimitedCutter::repeats_header(std::size_t row) const {
  if (batch_->width(row) != head_.header->names.size()) return false;
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  std::string scratch;
  for (std::size_t i = 0; i < header_cells_.size(); ++i) {
    std::string_view cell = batch_->cell(row, i);
    if (i == 0 && cell.starts_with(kMark)) cell.remove_prefix(kMark.size());
    scratch.resize(cell.size());
    char* to = scratch.data();
    if (trim(unquote(head_.dialect, cell, to)) != header_cells_[i]) return false;
  }
  return true;
}

void DelimitedCutter::find_repeated_headers(std::uint64_t offset, Anomaly& found) const {
  const RowBatch& batch = *batch_;
  const auto [same, other] = header_openings_;
  for (std::size_t row = 0, rows = batch.size(); row < rows; ++row) {
    // A row that repeats the header starts as it does, or with a byte order mark.
    const auto word = load<std::uint64_t>(batch.text + batch.begin(row));
    if ((word & same.mask) != same.bytes && (word & other.mask) != other.bytes &&
        (word & 0xFFFFFF) != 0xBFBBEF) [[likely]] {
      continue;
    }
    if (repeats_header(row)) found.add({1, offset + batch.begin(row)});
  }
}

}  // namespace rowsort::format

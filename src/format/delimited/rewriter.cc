#include "format/delimited/rewriter.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "base/text.h"
#include "format/text/quoting.h"

namespace rowsort::format {
namespace {

std::string find_specials(const Dialect& from, const Dialect& to) {
  std::string bytes;
  if (from.delimiter != to.delimiter) bytes += to.separator();
  // A lone CR that is data must not come to stand before a line end.
  if (from.row_ends == RowEnds::kFeed) bytes += '\r';
  if (!from.quotes_as(to)) {
    for (const char mark : {from.quote, to.quote, from.escape, to.escape}) {
      if (mark != 0) bytes += mark;
    }
  } else if (from.delimiter != to.delimiter && from.escape != 0) {
    bytes += from.escape;
  }
  return bytes;
}

// It stays as it is. A tab might divide it in the table.
bool is_blank_row(std::string_view row) {
  return row.find_first_not_of(' ') == std::string_view::npos;
}

std::string describe_character(char32_t code) {
  std::string text;
  icu::UnicodeString(static_cast<UChar32>(code)).toUTF8String(text);
  return fmt::format("{} (U+{:04X})", in_quotes(text), static_cast<std::uint32_t>(code));
}

}  // namespace

std::vector<std::uint32_t> in_table_order(const Rewriting& plan) {
  std::vector<std::uint32_t> order(plan.places.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t column) { return plan.places[column]; });
  return order;
}

TableRewriter::TableRewriter(const Head& head)
    : head_(head),
      facts_(std::get<TableFacts>(head.facts)),
      plan_(facts_.rewriting.value()),
      from_(head.dialect),
      to_(plan_.dialect),
      specials_(find_specials(from_, to_)),
      order_(in_table_order(plan_)) {
  if (plan_.recodes) recoder_.emplace(plan_.from, plan_.to);
  delimiters_.assign(plan_.columns, to_.delimiter);
  line_end_.append(plan_.line_end);
  plan_runs();
}

void TableRewriter::plan_runs() {
  std::uint32_t at = 0;
  for (const std::uint32_t column : order_) {
    if (column >= facts_.width) continue;
    const Run run{column, column + 1, plan_.places[column] - at};
    at = plan_.places[column];
    single_runs_.push_back(run);
    if (!runs_.empty() && runs_.back().last == column && run.lead == 1 &&
        from_.delimiter == to_.delimiter) {
      ++runs_.back().last;
    } else {
      runs_.push_back(run);
    }
  }
  if (!plan_.keeps_columns) trail_ = static_cast<std::uint32_t>(plan_.columns) - 1 - at;
}

// With no branch, each loop is vectorized.
void TableRewriter::flag_bytes(const RowBatch& batch) {
  flags_.clear();
  flags_begin_ = batch.begin(0);
  const std::string_view text(batch.text + flags_begin_, batch.end() - flags_begin_);
  const auto flag = [&](auto is_special) {
    if (flags_.empty()) flags_.assign(text.size(), 0);
    std::uint8_t* to = flags_.data();
    for (const char c : text) *to++ |= static_cast<std::uint8_t>(is_special(c));
  };
  const auto flag_byte = [&](char special) {
    if (text.find(special) != std::string_view::npos) flag([=](char c) { return c == special; });
  };
  std::ranges::for_each(specials_, flag_byte);
  if (batch.quotes_run_on && !specials_.empty() && from_.quote != 0) flag_byte(from_.quote);
  if (recoder_ && !is_all_ascii(text)) flag([](char c) { return !is_ascii(c); });
}

bool TableRewriter::is_flagged(std::uint32_t begin, std::uint32_t end) const {
  const std::uint8_t* at = flags_.data() + (begin - flags_begin_);
  std::uint64_t found = 0;
  std::uint32_t left = end - begin;
  for (; left >= 8; left -= 8, at += 8) found |= load<std::uint64_t>(at);
  return (found | (load<std::uint64_t>(at) & ((std::uint64_t{1} << (8 * left)) - 1))) != 0;
}

// It has the usual width, and nothing in the cells that have no place.
bool TableRewriter::is_regular(const RowBatch& batch, std::size_t row) const {
  const std::size_t width = facts_.width;
  const std::size_t placed = order_.size();
  if (batch.width(row) != width) return false;
  if (width <= placed) return width > 1 || !is_blank_row(batch.row(row));
  const std::size_t mark = batch.row_marks[row];
  return !plan_.keeps_columns && batch.between(mark + placed, mark + width).size() < width - placed;
}

void TableRewriter::copy_runs(const RowBatch& batch, std::size_t row, Bytes& out) const {
  // Locals, because each byte written might otherwise be changing a member.
  const char* const text = batch.text;
  const char* const delimiters = delimiters_.data();
  const std::uint32_t* const marks = &batch.marks[batch.row_marks[row]];
  const std::size_t size = batch.row(row).size();
  const auto end = static_cast<std::uint32_t>(marks[0] + 1 + size);
  char* to = out.room(size + plan_.columns + line_end_.size());
  for (const auto [first, last, lead] : runs_) {
    copy_over<16>(to, delimiters, lead);
    const std::uint32_t begin = marks[first] + 1;
    const std::uint32_t bytes = std::min(marks[last], end) - begin;
    copy_over<32>(to + lead, text + begin, bytes);
    to += lead + bytes;
  }
  copy_over<16>(to, delimiters, trail_);
  to += trail_;
  copy_over<4>(to, line_end_.data(), line_end_.size());
  out.end_at(to + line_end_.size());
}

bool TableRewriter::copy_cells(const RowBatch& batch, std::size_t row, Bytes& out) {
  const std::uint32_t* const marks = &batch.marks[batch.row_marks[row]];
  const std::size_t size = batch.row(row).size();
  const auto end = static_cast<std::uint32_t>(marks[0] + 1 + size);
  const std::size_t room = size + plan_.columns;
  char* to = out.room(room);
  for (const auto [first, last, lead] : single_runs_) {
    copy_over<16>(to, delimiters_.data(), lead);
    to += lead;
    const std::uint32_t begin = marks[first] + 1;
    const std::uint32_t bytes = std::min(marks[last], end) - begin;
    if (is_flagged(begin, begin + bytes)) {
      out.end_at(to);
      if (!append_own(first, {batch.text + begin, bytes}, out)) return false;
      to = out.room(room);
    } else {
      copy_over<16>(to, batch.text + begin, bytes);
      to += bytes;
    }
  }
  out.end_at(std::fill_n(to, trail_, to_.delimiter));
  out.append(line_end_);
  return true;
}

bool TableRewriter::append_ragged(const RowBatch& batch, std::size_t row, Bytes& out) {
  cells_.resize(batch.width(row));
  for (std::size_t column = 0; column < cells_.size(); ++column) {
    cells_[column] = batch.cell(row, column);
  }
  return append_row(cells_, out);
}

void TableRewriter::rewrite(const Window& window, const RowBatch& batch,
                            const std::uint8_t* is_wanted, Bytes& out,
                            Buffer<std::uint32_t>& ends) {
  flag_bytes(batch);
  const auto append = [&](std::size_t row) {
    if (!is_regular(batch, row)) return append_ragged(batch, row, out);
    if (!flags_.empty() && is_flagged(batch.begin(row), batch.begin(row + 1))) {
      return copy_cells(batch, row, out);
    }
    copy_runs(batch, row, out);
    return true;
  };
  for (std::size_t row = 0, rows = batch.size(); row < rows; ++row) {
    if ((is_wanted == nullptr || is_wanted[row] != 0) && !append(row)) {
      refuse(window.locate(batch.begin(row)));
    }
    ends.push_back(static_cast<std::uint32_t>(out.size()));
  }
}

bool TableRewriter::append_row(std::span<const std::string_view> cells, Bytes& out) {
  if (cells.size() == 1 && is_blank_row(cells[0])) {
    out.append(cells[0]);
    out.append(line_end_);
    return true;
  }
  std::size_t at = 0;
  const auto move_to = [&](std::size_t place) {
    out.append(delimiters_.view().substr(0, place - at));
    at = place;
  };
  for (const std::uint32_t column : order_) {
    if (column >= cells.size()) continue;
    move_to(plan_.places[column]);
    if (!append_own(column, cells[column], out)) return false;
  }
  if (!plan_.keeps_columns) move_to(plan_.columns - 1);
  // Extra cells go after the last column, where no name stands above them.
  const auto extra = cells.subspan(std::min(order_.size(), cells.size()));
  if (plan_.keeps_columns || !std::ranges::all_of(extra, std::ranges::empty)) {
    for (const std::string_view cell : extra) {
      out.push_back(to_.delimiter);
      if (!append_cell(cell, out)) return false;
    }
  }
  out.append(line_end_);
  return true;
}

// A tree's indentation stays outside any quotes.
bool TableRewriter::append_own(std::size_t column, std::string_view cell, Bytes& out) {
  if (column == 0 && head_.root_indent) {
    out.append(cell.substr(0, indent_of(cell)));
    cell.remove_prefix(indent_of(cell));
  }
  return append_cell(cell, out);
}

bool TableRewriter::append_cell(std::string_view cell, Bytes& out) {
  if (recoder_) {
    const std::optional<std::string_view> recoded = recoder_->recode(cell);
    if (!recoded) {
      fault_ = fmt::format(
          "{} cannot be written in {}, the encoding of the first input. Put this input first, or "
          "convert the other with iconv.",
          describe_character(recoder_->lacking()), printable(plan_.to.name));
      return false;
    }
    cell = *recoded;
  }
  if (!specials_.empty()) return requote(cell, out);
  out.append(cell);
  return true;
}

bool TableRewriter::keeps_quoted(std::string_view cell) const {
  const std::string_view quoted = trim(cell);
  if (from_.quote != to_.quote || runs_on(from_, quoted) || runs_on(to_, quoted)) return false;
  const auto before = static_cast<std::size_t>(quoted.data() - cell.data());
  const auto divides = [&](std::string_view blanks) {
    return blanks.find(to_.delimiter) != std::string_view::npos;
  };
  if (divides(cell.substr(0, before)) || divides(cell.substr(before + quoted.size()))) return false;
  if (from_.escape == to_.escape && (from_.escape == 0 || from_.delimiter == to_.delimiter)) {
    return true;
  }
  const std::string_view inner = quoted.substr(1, quoted.size() - 2);
  // Unless the input has shown how it escapes, a backslash that touches no quote is left alone.
  return std::ranges::none_of(inner, [&](char c) {
    const bool is_escape = c != 0 && (c == from_.escape || c == to_.escape);
    return c == from_.quote || (is_escape && !facts_.quoting.empty());
  });
}

bool TableRewriter::requote(std::string_view cell, Bytes& out) {
  const bool was_quoted = is_quoted(from_, trim(cell));
  const bool is_kept =
      was_quoted ? keeps_quoted(cell) : cell.find_first_of(specials_) == std::string_view::npos;
  if (is_kept) {
    out.append(cell);
    return true;
  }
  char* scratch = content_.room(cell.size());
  const std::string_view content = unquote(from_, cell, scratch);
  const std::optional<char> misfit = append_content(to_, content, was_quoted, out);
  if (!misfit) return true;
  fault_ = fmt::format(
      "the cell {} cannot be written as in the first input, which has no way to quote {}. Put this "
      "input first.",
      in_quotes(content), in_quotes({&*misfit, 1}));
  return false;
}

void TableRewriter::refuse(const std::string& place) const {
  throw BadRow(kInput, place + ": " + fault_);
}

}  // namespace rowsort::format

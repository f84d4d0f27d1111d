#include "format/aligned/grid.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/buffer.h"
#include "base/text.h"
#include "format/text/printed.h"
#include "values/cursor.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kDrawingBytes = 3;

// Whether `text` starts with one of U+2500 to U+257F.
bool starts_with_drawing(std::string_view text) {
  return text.size() >= kDrawingBytes &&
         (text.starts_with("\xE2\x94") || text.starts_with("\xE2\x95"));
}

bool is_level_stroke(std::string_view character) {
  return Cursor(character).take_any({"-", "=", "─", "━", "═", "╌", "┄"});
}

bool starts_with_drawn_bar(std::string_view text) {
  return Cursor(text).take_any({"│", "┃", "║", "┆", "┊", "╎"});
}

}  // namespace

std::size_t width_of(std::string_view text, Measure measure) {
  if (measure == Measure::kDisplay) return display_width(text);
  if (measure == Measure::kBytes) return text.size();
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
}

bool is_narrow_text(std::string_view text) {
  std::uint8_t others = 0;  // with no branch, the loop is vectorized
  for (const char c : text) others |= static_cast<std::int8_t>(c) < ' ' ? 1 : 0;
  return others == 0;
}

void split_words(std::string_view line, Measure measure, std::vector<Word>& words) {
  constexpr std::size_t kTabStop = 8;
  words.clear();
  std::size_t position = 0;
  for (std::size_t at = 0; at < line.size();) {
    if (is_blank(line[at])) {
      position += line[at++] == '\t' ? kTabStop - position % kTabStop : 1;
      continue;
    }
    std::string_view text = line.substr(at);
    text = words.size() + 1 == kMaxWords
               ? trim(text)
               : std::string_view(text.begin(), std::ranges::find_if(text, is_blank));
    words.push_back({text, position, position + width_of(text, measure)});
    position = words.back().end;
    at += text.size();
  }
}

SpacedGrid::SpacedGrid(std::vector<SpacedColumn> columns, bool is_ruled)
    : columns_(std::move(columns)), is_ruled_(is_ruled) {
  for (std::size_t i = columns_.size() - 1; i > 0; --i) {
    const SpacedColumn& next = columns_[i];
    columns_[i - 1].words_after = next.words_after + (next.may_be_empty ? 0 : 1);
    columns_[i - 1].has_blanks_after = next.has_blanks_after || next.has_blanks;
  }
}

bool SpacedGrid::is_rule(std::string_view line) {
  constexpr std::string_view kDrawn = "─";
  std::size_t run = 0;
  std::size_t longest = 0;
  while (!line.empty()) {
    const bool is_drawn = line.starts_with(kDrawn);
    if (!is_drawn && line[0] != '-' && line[0] != '=' && line[0] != ' ') return false;
    run = line[0] == ' ' ? 0 : run + 1;
    longest = std::max(longest, run);
    line.remove_prefix(is_drawn ? kDrawn.size() : 1);
  }
  return longest >= 3;  // fewer are missing values
}

Cut SpacedGrid::cut(std::string_view line, LineCells& out) const {
  if (trim(line).empty() || is_rule(line)) {
    out.cells.assign(columns_.size(), line.substr(0, 0));
    return Cut::kNoRow;
  }
  const bool is_placed =
      is_narrow_text(line) ? cut_narrow(line, out) : place(line, out).has_value();
  return is_placed ? Cut::kSure : share_out(line, out);
}

bool SpacedGrid::is_surely_row(std::string_view line, LineCells& out) const {
  const std::optional<Placing> placing = place(line, out);
  return placing && placing->flush == placing->filled &&
         placing->filled >= std::min<std::size_t>(columns_.size(), 2);
}

// The fast twin of place_words(), for a line whose positions are its indexes.
bool SpacedGrid::cut_narrow(std::string_view line, LineCells& out) const {
  out.cells.resize(columns_.size());
  for (std::size_t i = columns_.size(); i-- > 0;) {
    const std::size_t begin = std::min(columns_[i].begin, line.size());
    const std::size_t gutter = std::min(columns_[i].begin - columns_[i].gutter, line.size());
    if (gutter < begin && (line[gutter] != ' ' || line[begin - 1] != ' ')) return false;
    out.cells[i] = trim(line.substr(begin));
    line = line.substr(0, gutter);
  }
  return true;
}

std::optional<Placing> SpacedGrid::place_words(std::string_view line, Measure measure,
                                               LineCells& out) const {
  split_words(line, measure, out.words);
  out.cells.assign(columns_.size(), line.substr(0, 0));
  Placing placing;
  auto word = out.words.begin();
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const SpacedColumn& column = columns_[i];
    const bool is_last = i + 1 == columns_.size();
    const std::size_t next = is_last ? SIZE_MAX : columns_[i + 1].begin;
    const auto first = word;
    while (word != out.words.end() && word->begin < next) ++word;
    if (word == first) continue;
    const Word& last = *(word - 1);
    if (!is_last && last.end + columns_[i + 1].gutter > next) return std::nullopt;
    out.cells[i] = text_through(*first, last);
    ++placing.filled;
    const bool is_flush = is_ruled_ || first->begin == column.name_begin ||
                          last.end == column.name_end || column.name_begin == column.name_end;
    placing.flush += is_flush ? 1 : 0;
  }
  return placing;
}

std::optional<Placing> SpacedGrid::place(std::string_view line, LineCells& out) const {
  // Under a wrong measure, a cell may slide into the next column and still be flush.
  const auto merit = [](Placing placing) {
    return std::pair(placing.flush == placing.filled, placing.flush);
  };
  std::optional<Placing> best;
  Measure best_measure = Measure::kDisplay;
  for (const Measure measure : kMeasures) {
    const std::optional<Placing> placing = place_words(line, measure, out);
    if ((placing && placing->flush == columns_.size()) || is_narrow_text(line)) return placing;
    if (placing && (!best || merit(*placing) > merit(*best))) {
      best = placing;
      best_measure = measure;
    }
  }
  return best ? place_words(line, best_measure, out) : std::nullopt;
}

// How many of the words a column takes. It sets `had_choice` if the next could have had one.
std::size_t SpacedGrid::words_of_cell(std::span<const Word> words, std::size_t i, std::size_t shift,
                                      bool& had_choice) const {
  const SpacedColumn& column = columns_[i];
  const SpacedColumn& next = columns_[i + 1];
  std::size_t count = 1;
  for (; count + column.words_after < words.size(); ++count) {
    const Word& word = words[count];
    if (column.has_blanks && word.begin < next.begin + shift && word.end != next.name_end) continue;
    if (word.begin > words[count - 1].end + 1) break;
    const bool is_spare = !column.has_blanks_after && words.size() - count >= columns_.size() - i;
    had_choice |= column.has_blanks && !is_spare;
    if (!is_spare && !(column.has_blanks && next.gutter > 1)) break;
  }
  return count;
}

// A cell that overflows pushes the rest of its row to the right, until padding takes up the shift.
Cut SpacedGrid::share_out(std::string_view line, LineCells& out) const {
  split_words(line, Measure::kDisplay, out.words);
  out.cells.assign(columns_.size(), line.substr(0, 0));
  std::span<const Word> words = out.words;
  std::size_t shift = 0;
  bool fits_columns = true;
  bool had_choice = false;
  bool has_thin_gutter = false;
  for (std::size_t i = 0; i + 1 < columns_.size(); ++i) {
    const SpacedColumn& column = columns_[i];
    const SpacedColumn& next = columns_[i + 1];
    const bool lies_further = words.empty() || words[0].begin >= next.begin + shift ||
                              (words[0].end == next.name_end && words[0].begin > column.name_end);
    if (lies_further && (column.may_be_empty || words.size() <= column.words_after)) {
      fits_columns &= column.may_be_empty;
      continue;
    }
    if (words[0].begin == column.name_begin) shift = 0;
    const std::size_t count = words_of_cell(words, i, shift, had_choice);
    const Word& last = words[count - 1];
    out.cells[i] = text_through(words[0], last);
    words = words.subspan(count);
    has_thin_gutter |= !words.empty() && words[0].begin == last.end + 1;
    shift = std::max(shift, left_after(last.end + next.gutter, next.begin));
  }
  if (!words.empty()) out.cells.back() = text_through(words.front(), words.back());
  const SpacedColumn& last = columns_.back();
  fits_columns &= words.empty() ? last.may_be_empty : words.size() == 1 || last.has_blanks;
  return fits_columns && !(had_choice && has_thin_gutter) ? Cut::kSure : Cut::kGuessed;
}

std::optional<BoxedGrid> BoxedGrid::under(std::string_view rule) {
  const std::size_t indent = rule.find_first_not_of(' ');
  BoxedGrid grid;
  grid.end_ = indent;
  std::size_t strokes = 0;
  bool has_plus = false;
  for (std::string_view rest = trim(rule); !rest.empty(); ++grid.end_) {
    const bool is_drawn = starts_with_drawing(rest);
    const std::string_view character = rest.substr(0, is_drawn ? kDrawingBytes : 1);
    rest.remove_prefix(character.size());
    grid.is_drawn_ |= is_drawn;
    has_plus |= character == "+";
    if (is_level_stroke(character)) {
      ++strokes;
    } else if ((is_drawn || character == "+" || character == "|") &&
               grid.junctions_.size() < kMaxWords) {
      grid.junctions_.push_back(grid.end_);
    } else {
      return std::nullopt;
    }
  }
  // With pipes alone it is Markdown's.
  if (strokes < 3 || (!grid.junctions_.empty() && !has_plus && !grid.is_drawn_))
    return std::nullopt;
  grid.has_sides_ = grid.junctions_.size() > 1 && grid.junctions_.front() == indent &&
                    grid.junctions_.back() + 1 == grid.end_;
  return grid;
}

Cut BoxedGrid::cut(std::string_view line, LineCells& out) const {
  if (is_rule(line) || !split(line, out.cells)) {
    out.cells.assign(columns(), line.substr(0, 0));
    return Cut::kNoRow;
  }
  const bool goes_on = has_mark(line);
  for (std::string_view& cell : out.cells) {
    if (goes_on) cell.remove_suffix(mark_bytes(cell));
    cell = trim(cell);
  }
  const auto is_elided = [](auto cell) { return cell == "·" || cell == "…"; };
  if (!std::ranges::all_of(out.cells, is_elided)) return Cut::kSure;
  out.cells.assign(columns(), line.substr(0, 0));
  return Cut::kElision;
}

bool BoxedGrid::is_surely_row(std::string_view /*line*/, LineCells& out) const {
  // With one column, DuckDB's count at the bottom of the box has the shape of a row.
  const std::string_view cell = out.cells[0];
  return columns() > 1 || cell.empty() ||
         !((is_digit(cell[0]) && (cell.ends_with(" rows") || cell.ends_with(" row"))) ||
           cell.ends_with(" shown)"));
}

bool BoxedGrid::is_rule(std::string_view line) const {
  // Nearly every row has a blank after its first bar, and no rule has.
  const std::string_view drawn = trim(line);
  if (std::ranges::find(drawn, ' ') != drawn.end()) return false;
  const std::optional<BoxedGrid> other = under(line);
  return other && other->end_ == end_;
}

bool BoxedGrid::has_mark(std::string_view line) const {
  const auto holds = [&](std::string_view mark) { return line.find(mark) != line.npos; };
  if (!pads_cells_ || std::ranges::none_of(marks(), holds)) return false;
  std::vector<std::string_view> cells;
  if (!split(line, cells)) return false;
  if (!has_sides_ && width_of(line, Measure::kDisplay) != end_) cells.pop_back();
  return std::ranges::any_of(cells, [&](auto cell) { return mark_bytes(cell) > 0; });
}

bool BoxedGrid::take_as_model(std::string_view line) {
  std::vector<std::string_view> cells;
  if (is_rule(line) || !split(line, cells)) return false;
  if (!has_sides_ && cells.size() > 1) cells.pop_back();
  pads_cells_ = std::ranges::all_of(cells, [](auto cell) { return cell.starts_with(' '); });
  return true;
}

// For a line break, and for a cell that is wrapped.
std::array<std::string_view, 2> BoxedGrid::marks() const {
  return {is_drawn_ ? "↵" : "+", is_drawn_ ? "…" : "."};
}

std::size_t BoxedGrid::mark_bytes(std::string_view cell) const {
  for (const std::string_view mark : marks()) {
    if (cell.ends_with(mark)) return mark.size();
  }
  return 0;
}

std::size_t BoxedGrid::find_bar(std::string_view line, std::size_t from) const {
  if (!is_drawn_) return line.find('|', from);
  std::size_t at = line.find('\xE2', from);
  while (at != std::string_view::npos && !starts_with_drawn_bar(line.substr(at))) {
    at = line.find('\xE2', at + 1);
  }
  return at;
}

// With no measure, at every bar. Otherwise only at those that stand below a junction.
bool BoxedGrid::split_at_bars(std::string_view line, std::optional<Measure> measure,
                              std::vector<std::string_view>& cells) const {
  const std::size_t bar_bytes = is_drawn_ ? kDrawingBytes : 1;
  cells.clear();
  std::size_t begin = 0;
  std::size_t measured = 0;
  std::size_t position = 0;
  for (std::size_t at = find_bar(line, 0); at != std::string_view::npos;
       at = find_bar(line, at + bar_bytes)) {
    if (measure) {
      position += width_of(line.substr(measured, at - measured), *measure) + 1;
      measured = at + bar_bytes;
      if (!std::ranges::binary_search(junctions_, position - 1)) continue;
    }
    if (cells.size() == junctions_.size()) return false;
    cells.push_back(line.substr(begin, at - begin));
    begin = at + bar_bytes;
  }
  cells.push_back(line.substr(begin));
  return cells.size() == junctions_.size() + 1;
}

// The cells keep their padding.
bool BoxedGrid::split(std::string_view line, std::vector<std::string_view>& cells) const {
  const auto splits = [&](Measure measure) { return split_at_bars(line, measure, cells); };
  if (!split_at_bars(line, std::nullopt, cells) && std::ranges::none_of(kMeasures, splits)) {
    return false;
  }
  if (!has_sides_) return !junctions_.empty() || line.starts_with(' ');
  const bool is_indented_only = trim(cells.front()).empty();
  cells.pop_back();
  cells.erase(cells.begin());
  return is_indented_only;
}

Cut AlignedTable::cut(std::string_view line, LineCells& out) const {
  const std::string_view own = added > 0 ? without_added_cells(line) : line;
  const Cut result = std::visit([&](const auto& each) { return each.cut(own, out); }, grid);
  for (std::size_t i = 0; i < added; ++i) out.cells.push_back(added_cell(line, i));
  return result;
}

bool AlignedTable::is_surely_row(std::string_view line, LineCells& out) const {
  return (added > 0 && !added_cell(line, 0).empty()) ||
         std::visit([&](const auto& each) { return each.is_surely_row(line, out); }, grid);
}

bool AlignedTable::is_rule(std::string_view line) const {
  return (!line.empty() && line == row_rule) ||
         std::visit([&](const auto& each) { return each.is_rule(line); }, grid);
}

bool AlignedTable::has_mark(std::string_view line) const {
  return is_boxed() && joint != Joint::kWrapped &&
         std::get<BoxedGrid>(grid).has_mark(added > 0 ? without_added_cells(line) : line);
}

bool AlignedTable::is_wrapped(std::string_view line) const {
  LineCells cells;
  return !filled.empty() && cut(line, cells) == Cut::kSure && cells.has_blank_among(filled);
}

}  // namespace rowsort::format

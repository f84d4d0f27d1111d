#include "format/aligned/search.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include "format/text/line_format.h"
#include "format/text/printed.h"

namespace rowsort::format {
namespace {

// Below the row limit of any budget, so that every budget sees the same lines.
constexpr std::uint64_t kMaxShownBytes = kMiB;

// For each position, in how many rows a word covers it, begins at it and ends at it.
class Coverage {
 public:
  struct Counts {
    std::uint32_t covers = 0;
    std::uint32_t begins = 0;
    std::uint32_t ends = 0;
  };

  Coverage(std::span<const ShownLine> rows, std::size_t width) : counts_(width + 1) {
    // Programs disagree about the width of other text, so it has a say only if most rows hold some.
    const auto is_narrow = [](const ShownLine& row) { return is_narrow_text(row.text); };
    const bool takes_all = 2 * std::ranges::count_if(rows, is_narrow) <= std::ssize(rows);
    std::vector<Word> words;
    for (const ShownLine& row : rows) {
      if (!takes_all && !is_narrow(row)) continue;
      ++rows_;
      split_words(row.text, Measure::kDisplay, words);
      for (const Word& word : words) {
        if (word.begin > width) break;
        ++counts_[word.begin].begins;
        if (word.end <= width) ++counts_[word.end].ends;
        for (std::size_t at = word.begin; at < std::min(word.end, width); ++at)
          ++counts_[at].covers;
      }
    }
  }

  const Counts& operator[](std::size_t position) const { return counts_[position]; }
  [[nodiscard]] bool is_most(std::uint32_t count) const { return 2 * count > rows_; }

 private:
  std::vector<Counts> counts_;
  std::uint32_t rows_ = 0;
};

// In how many rows a cell ends with a name that has the first of `words` and the next one or two.
std::uint32_t rows_ending_with_phrase(std::span<const Word> words, const Coverage& coverage) {
  std::uint32_t most = 0;
  for (std::size_t i = 1; i < std::min<std::size_t>(words.size(), 3); ++i) {
    if (words[i].begin > words[i - 1].end + 1) break;
    most = std::max(most, coverage[words[i].end].ends);
  }
  return most;
}

std::vector<SpacedColumn> group_names(std::span<const Word> names, bool is_ruled,
                                      const Coverage& coverage) {
  const auto flush_rows = [&](std::size_t begin, std::size_t end) {
    return std::max(coverage[begin].begins, coverage[end].ends);
  };
  std::vector<SpacedColumn> columns;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Word& word = names[i];
    if (i > 0 && !is_ruled && word.begin == names[i - 1].end + 1) {
      SpacedColumn& left = columns.back();
      const std::uint32_t crossing = coverage[left.name_end].covers;
      const bool is_sign = word.text == "/" || word.text == "%" || names[i - 1].text == "/";
      const std::uint32_t both_flush_right = std::min(
          coverage[left.name_end].ends, rows_ending_with_phrase(names.subspan(i), coverage));
      const std::uint32_t both_flush =
          std::min(flush_rows(left.name_begin, left.name_end), flush_rows(word.begin, word.end));
      if (is_sign || std::max(both_flush, both_flush_right) <= crossing) {
        left.name_end = word.end;
        continue;
      }
    }
    columns.push_back({word.begin, word.end});
  }
  return columns;
}

// Cells may hold blanks at one position too, as dates do, so the side on which cells are flush
// decides before the width of the gutter does.
void place_gutter(const SpacedColumn& left, SpacedColumn& right, const Coverage& coverage) {
  const std::size_t from = left.name_end;
  const std::size_t to = right.name_begin;
  std::uint32_t least = UINT32_MAX;
  for (std::size_t at = from; at < to; ++at) least = std::min(least, coverage[at].covers);
  const auto is_clear = [&](std::size_t at) { return coverage[at].covers == least; };

  std::size_t begin = to;
  const bool is_flush_left = coverage[to].begins >= std::max(coverage[right.name_end].ends, 1U) &&
                             coverage[to - 1].covers <= least + coverage[to].begins / 2;
  if (!is_flush_left && is_clear(from) && coverage.is_most(coverage[from].ends) &&
      !coverage.is_most(coverage[left.name_begin].begins)) {
    begin = from + 1;
  } else if (!is_flush_left) {
    std::size_t widest = 0;
    for (std::size_t at = from, run = 0; at < to; ++at) {
      run = is_clear(at) ? run + 1 : 0;
      if (run == 0 || run < widest) continue;
      widest = run;
      begin = at + 1;
    }
    // Numbers further down may be longer.
    if (coverage[right.name_end].ends > coverage[to].begins) begin -= (widest - 1) / 2;
  }
  right.begin = begin;
  right.gutter = begin >= from + 2 && is_clear(begin - 2) ? 2 : 1;
}

// As in free's and pandas' output, where the rows have labels.
bool lacks_first_name(const SpacedColumn& first, const Coverage& coverage) {
  if (!coverage.is_most(coverage[0].covers)) return false;
  for (std::size_t at = 1; at + 1 < first.name_begin; ++at) {
    if (coverage[at].covers == 0 && coverage[at + 1].covers == 0) return true;
  }
  return false;
}

std::vector<SpacedColumn> columns_between_blanks(std::span<const ShownLine> rows) {
  std::size_t width = 0;
  for (const ShownLine& row : rows) width = std::max(width, width_of(row.text, Measure::kDisplay));
  const Coverage coverage(rows, width);
  std::vector<SpacedColumn> all;
  for (std::size_t at = 0; at < width && all.size() < kMaxWords; ++at) {
    if (coverage[at].covers == 0) continue;
    if (all.empty()) {
      all.push_back({at, at});
    } else if (all.back().name_end < at) {
      all.push_back({at, at, at, std::min<std::size_t>(at - all.back().name_end, 2)});
    }
    all.back().name_end = at + 1;
  }
  return all;
}

}  // namespace

LineSample::LineSample(const Extent& input, const Hints& hints)
    : input_(input),
      hints_(hints),
      decoder_(input.input->encoding()),
      cursor_(whole_lines(input, hints), input, std::min(hints.row_limit, kMaxShownBytes)),
      added_(count_added_cells(input, hints)) {
  while (added_names_.size() < added_ && has(lines_.size())) continue;
}

bool LineSample::has(std::size_t index) {
  while (index >= lines_.size() && lines_.size() < kHeadRows && bytes_ < kMaxShownBytes &&
         cursor_.try_next()) {
    const std::string text = without_escape_codes(cursor_.text());
    const std::size_t own = added_ > 0 ? without_added_cells(text).size() : text.size();
    while (own < text.size() && added_names_.size() < added_) {
      added_names_.emplace_back(added_cell(text, added_names_.size()));
    }
    lines_.push_back(
        {text.substr(0, own), cursor_.begin(), cursor_.text().size(), text.substr(own)});
    bytes_ += cursor_.end() - cursor_.begin();
  }
  return index < lines_.size();
}

std::size_t LineSample::searched() const {
  return hints_.header_rows.value_or(0) > 0 ? *hints_.header_rows : kSearched;
}

std::vector<std::string> LineSample::decoded(std::span<const std::string> names) const {
  std::vector<std::string> all;
  all.reserve(names.size());
  for (const std::string& name : names) all.push_back(decoder_.decode(name));
  return all;
}

std::size_t LineSample::count_keys(std::span<const std::string> names) const {
  if (hints_.names == 0) return 0;
  std::vector<std::string> all = decoded(names);
  std::ranges::move(decoded(added_names_), std::back_inserter(all));
  return hints_.count_names(all);
}

std::vector<SpacedColumn> find_spaced_columns(std::span<const Word> names, bool is_ruled,
                                              std::span<const ShownLine> rows) {
  if (names.empty()) return columns_between_blanks(rows);
  const Coverage coverage(rows, names.back().end);
  std::vector<SpacedColumn> columns = group_names(names, is_ruled, coverage);
  if (lacks_first_name(columns[0], coverage)) columns.insert(columns.begin(), SpacedColumn{});
  for (std::size_t i = 1; i < columns.size(); ++i)
    place_gutter(columns[i - 1], columns[i], coverage);
  return columns;
}

}  // namespace rowsort::format

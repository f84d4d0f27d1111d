#include "table/cells.h"

#include "base/text.h"
#include "table/indent.h"
#include "table/quoting.h"

namespace rowsort::table {

CellCutter::CellCutter(const Dialect& dialect, std::vector<Wanted> wanted)
    : dialect_(dialect), wanted_(std::move(wanted)) {}

void CellCutter::start(const Window& window, const RowBatch& batch) {
  batch_ = &batch;
  cells_.resize(batch.size());
  // Only the part that is used becomes resident.
  next_scratch_ = scratch_.room(batch.end() - batch.begin(0));
  if (!dialect_.json_lines) return;
  if (!json_) {
    std::vector<std::string> paths;
    paths.reserve(wanted_.size());
    for (const Wanted& wanted : wanted_) paths.push_back(wanted.path);
    json_ = std::make_unique<JsonFields>(paths);
  }
  const std::size_t count = wanted_.size();
  json_cells_.resize(batch.size() * count);
  for (std::size_t row = 0; row < batch.size(); ++row) {
    json_->pick(batch.row(row), {&json_cells_[row * count], count}, next_scratch_, window);
  }
}

std::span<const std::string_view> CellCutter::cut(std::size_t index) {
  const Wanted& wanted = wanted_[index];
  if (dialect_.json_lines) {
    for (std::size_t row = 0; row < cells_.size(); ++row) {
      std::string_view cell = json_cells_[row * wanted_.size() + index];
      if (cell.data() == nullptr) cell = absent();
      cells_[row] = wanted.untrimmed ? cell : trim(cell);
    }
    return cells_;
  }
  next_scratch_ = scratch_.data();
  const bool has_indent_cells = dialect_.indented && dialect_.delimiter == '\t';
  if (wanted.takes_rest || dialect_.escape != 0 || has_indent_cells) {
    cut_general(wanted);
  } else {
    cut_plain(wanted);
  }
  return cells_;
}

bool CellCutter::has_field(std::size_t index) const {
  for (std::size_t i = index; i < json_cells_.size(); i += wanted_.size()) {
    if (json_cells_[i].data() != nullptr) return true;
  }
  return !dialect_.json_lines;
}

void CellCutter::shrink() {
  scratch_.release();
  json_.reset();
}

std::string_view CellCutter::clean(std::string_view cell, const Wanted& wanted) {
  // The blanks around a word are delimiters, so they are not the cell's.
  if (dialect_.delimiter == Dialect::kBlanks) cell = trim(cell);
  cell = unquote(dialect_, cell, next_scratch_);
  return wanted.untrimmed ? cell : trim(cell);
}

void CellCutter::cut_plain(const Wanted& wanted) {
  const char* const text = batch_->text;
  const std::uint32_t* const marks = batch_->marks.data();
  const std::uint32_t* const row_marks = batch_->row_marks.data();
  std::string_view* const cells = cells_.data();
  const std::size_t column = wanted.column;
  const char quote = dialect_.quote;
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
    end -= text[end - 1] == '\r' ? 1 : 0;
    cells[row] = {text + begin, end - begin};
    const auto first = static_cast<unsigned char>(text[begin]);
    if (first <= ' ' || text[begin] == quote || static_cast<unsigned char>(text[end - 1]) <= ' ') {
      cells[row] = clean(cells[row], wanted);
    }
  }
}

void CellCutter::cut_general(const Wanted& wanted) {
  for (std::size_t row = 0; row < cells_.size(); ++row) {
    const std::size_t mark =
        batch_->row_marks[row] + indent_cells(dialect_, batch_->row(row)) + wanted.column;
    const std::size_t last_mark = batch_->row_marks[row + 1];
    cells_[row] =
        mark < last_mark
            ? clean(batch_->between(mark, wanted.takes_rest ? last_mark : mark + 1), wanted)
            : absent();
  }
}

}  // namespace rowsort::table

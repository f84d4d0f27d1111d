#include "format/markdown/pipe_tables.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "format/text/line_format.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

// GitHub shows these as rows, but below a table they close a container, style the table or define a
// link for another renderer.
bool is_other_markup(std::string_view line) {
  if (line.find('|') != std::string_view::npos) return false;
  line = trim(line);
  return line.starts_with(":::") || line.starts_with('{') ||
         (line.starts_with('[') && line.find("]:") != std::string_view::npos);
}

}  // namespace

std::size_t split_at_pipes(std::string_view row, std::size_t most,
                           std::vector<std::string_view>& cells) {
  cells.clear();
  row = trim(row);
  std::size_t count = 0;
  std::size_t begin = row.starts_with('|') ? 1 : 0;
  for (std::size_t end = 0; begin < row.size(); begin = end + 1) {
    end = std::min(next_pipe(row, begin), row.size());
    if (count++ < most) cells.push_back(trim(row.substr(begin, end - begin)));
  }
  return count;
}

std::string_view shown_text(std::string_view cell) {
  while (cell.size() > 2) {
    const std::size_t label_end = cell[0] == '[' ? cell.find("](") : std::string_view::npos;
    if (label_end != std::string_view::npos && label_end > 1 && cell.back() == ')') {
      cell = cell.substr(1, label_end - 1);
    } else if (cell[0] == cell.back() && (cell[0] == '*' || cell[0] == '`')) {
      cell = cell.substr(1, cell.size() - 2);
    } else {
      break;
    }
  }
  return cell;
}

PipeTables::PipeTables(const Extent& document, const Hints& hints)
    : hints_(hints),
      input_(*document.input),
      dialect_(whole_lines(document, hints)),
      line_(dialect_, document, hints.row_limit),
      end_(document.begin) {}

PipeTables::PipeTables(const Extent& rest, const Hints& hints, const Head& head)
    : hints_(hints),
      input_(*rest.input),
      dialect_(head.dialect),
      line_(dialect_, rest, hints.row_limit),
      blocks_(std::get<MarkdownFacts>(head.facts).context),
      end_(rest.begin) {}

bool PipeTables::advance() {
  has_ended_ = has_ended_ || !line_.next();
  if (has_ended_) return false;
  ++lines_;
  end_ = line_.end();
  above_ = std::exchange(current_, {&input_, line_.begin(), line_.begin() + line_.text().size()});
  role_ = blocks_.take(line_.text());
  return true;
}

Header PipeTables::read_header() const {
  // Of the row limit, which is an eighth of the budget. A name is held several times.
  constexpr std::uint64_t kBytesPerName = 64;
  Header header;
  header.row = lines_ - 2;
  header.is_certain = true;
  header.begin = above_.begin + blocks_.header_offset();
  header.text = read_some(input_, header.begin, above_.end - header.begin);
  std::vector<std::string_view> cells;
  const std::size_t columns = split_at_pipes(header.text, hints_.row_limit / kBytesPerName, cells);
  if (columns > cells.size()) {
    fail(kLimit, "{}: a header of {} needs a --memory of {}M or more.",
         locate(input_, header.begin, dialect_.row_ends), counted(columns, "column"),
         8 * kBytesPerName * columns / kMiB + 1);
  }
  // A key names a column by what it shows, or else as it is written.
  const io::CellDecoder decoder(input_.encoding());
  for (const bool as_shown : {true, false}) {
    std::vector<std::string> names;
    names.reserve(cells.size());
    for (const std::string_view cell : cells) {
      names.push_back(decoder.decode(as_shown ? shown_text(cell) : cell));
    }
    const std::size_t found = hints_.names > 0 ? hints_.count_names(names) : 0;
    if (!as_shown && found <= header.names_found) break;
    header.names = std::move(names);
    header.names_found = found;
  }
  header.is_complete = header.names_found == hints_.names && cells.size() >= hints_.last_position;
  return header;
}

std::optional<Head> PipeTables::next() {
  do {
    if (!advance()) return std::nullopt;
  } while (role_ != MarkdownBlocks::Role::kRule);
  Head head;
  head.format = "markdown";
  head.description = "Markdown";
  head.dialect = dialect_;
  head.line_end = line_.line_end();
  head.top_rows = lines_;
  head.data_begin = end_;
  head.header = read_header();
  head.mean_row_bytes = head.header->text.size() + 1;
  head.names = head.header->names;
  head.columns = head.widest = head.names.size();
  head.facts = MarkdownFacts{blocks_.context()};
  return head;
}

std::uint64_t PipeTables::end_of_rows() {
  std::uint64_t end = end_;
  while (advance() && role_ == MarkdownBlocks::Role::kRow) {
    if (!is_other_markup(line_.text())) end = end_;
  }
  return end;
}

}  // namespace rowsort::format

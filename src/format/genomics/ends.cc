#include "format/genomics/ends.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "format/text/line_format.h"
#include "format/text/window.h"

namespace rowsort::format::genomics {
namespace {

constexpr std::size_t kRowsTried = 20;

bool opens_sequences(std::string_view line) {
  return line.starts_with("##FASTA") || line.starts_with('>');
}

bool fits(const Standard& standard, RowCursor& row) {
  return row.width() >= standard.min_cells && standard.is_record(row);
}

// BED may have spaces for tabs, and runs of either.
Dialect dialect_of(const Standard& standard, const Extent& input, const Hints& hints) {
  Dialect dialect = whole_lines(input, hints);
  if (&standard == &kBed) {
    RowCursor line(dialect, input, hints.row_limit);
    while (line.next()) {
      if (standard.is_remark(line.text())) continue;
      dialect.splits_at_blanks = trim(line.text()).find('\t') == std::string_view::npos;
      break;
    }
  }
  dialect.delimiter = dialect.splits_at_blanks ? ' ' : '\t';
  if (&standard == &kBed && !dialect.splits_at_blanks) dialect.full_width = standard.min_cells;
  return dialect;
}

Header header_of(RowCursor& row, std::uint64_t index, const io::Encoding& encoding) {
  Header header;
  header.row = index;
  header.begin = row.begin();
  header.text = row.text();
  header.is_complete = header.is_certain = true;
  const io::CellDecoder decoder(encoding);
  for (std::size_t i = 0; i < row.width(); ++i) header.names.push_back(decoder.decode(row.cell(i)));
  while (!header.names.empty() && header.names.back().empty()) header.names.pop_back();
  return header;
}

// Tools that write BED or GFF often put names above it, with no mark.
bool is_bare_header(const Standard& standard, RowCursor& row) {
  if (&standard == &kSam || row.width() < standard.min_cells) return false;
  const std::string_view name = row.cell(standard.position);
  return !name.empty() && std::ranges::none_of(name, is_digit) && name != ".";
}

// `row` is at the first of them.
void try_first_rows(const Standard& standard, RowCursor& row, Top& top) {
  Head& head = top.head;
  std::uint64_t bytes = 0;
  do {
    if (row.text().starts_with("##FASTA")) break;
    if (standard.is_remark(row.text())) continue;
    if (top.rows++ == 0) top.first_width = row.width();
    top.records += fits(standard, row) ? 1 : 0;
    head.widest = std::max(head.widest, row.width());
    bytes += row.end() - row.begin();
  } while (top.rows < kRowsTried && row.try_next());
  if (top.rows > 0) head.mean_row_bytes = bytes / top.rows;
}

// The most cells that a first record has if each tab ends one, and that leaves its score and strand
// in their places.
std::size_t width_with_empty_cells(Dialect dialect, const Extent& records,
                                   std::uint64_t row_limit) {
  dialect.full_width = 0;
  std::size_t widest = 0;
  RowCursor row(dialect, records, row_limit);
  const auto is_only = [&](std::size_t column, std::string_view characters) {
    return column >= row.width() ||
           row.cell(column).find_first_not_of(characters) == std::string_view::npos;
  };
  for (std::size_t tried = 0; tried < kRowsTried && row.try_next(); ++tried) {
    if (fits(kBed, row) && is_only(4, "0123456789.-+e") && is_only(5, "+-.")) {
      widest = std::max(widest, row.width());
    }
  }
  return widest;
}

constexpr std::uint64_t kBlockBytes = 64 * kKiB;
constexpr std::uint64_t kMaxNameBytes = kKiB;

// Where each line starts that opens with `>`, and then the end. A line may have any length.
template <class Use>
void find_starts(const Extent& footer, Use use) {
  char before = '\n';
  for_each_block(footer, [&](const std::string& text, std::uint64_t begin) {
    for (std::size_t at = text.find('>'); at != std::string::npos; at = text.find('>', at + 1)) {
      if (is_line_end(at == 0 ? before : text[at - 1])) use(begin + at);
    }
    before = text.back();
  });
  use(footer.end);
}

// The letters of one sequence, however its lines are wrapped.
class Residues {
 public:
  explicit Residues(const Extent& sequence) : rest_(sequence) {
    for (int c = 0; c != kEnd && !is_line_end(static_cast<char>(c));) c = next_byte();
  }

  static constexpr int kEnd = -1;

  int next() {
    int c = next_byte();
    while (c != kEnd && c <= ' ') c = next_byte();
    return c;
  }

 private:
  int next_byte() {
    if (at_ == block_.size()) {
      block_ = read_some(*rest_.input, rest_.begin, std::min(kBlockBytes, rest_.size()));
      rest_.begin += block_.size();
      at_ = 0;
    }
    return block_.empty() ? kEnd : static_cast<unsigned char>(block_[at_++]);
  }

  Extent rest_;
  std::string block_;
  std::size_t at_ = 0;
};

bool are_same(const Extent& a, const Extent& b) {
  Residues ours(a);
  Residues theirs(b);
  for (int c = ours.next(); c == theirs.next(); c = ours.next()) {
    if (c == Residues::kEnd) return true;
  }
  return false;
}

class SequenceUnion {
 public:
  explicit SequenceUnion(std::uint64_t row_limit) : room_(row_limit) {}

  void add(const Extent& footer) {
    if (!opens_sequences(read_some(*footer.input, footer.begin, 8))) return keep(footer);
    Extent part{footer.input, footer.begin, footer.begin};
    bool is_first = true;
    find_starts(footer, [&](std::uint64_t start) {
      part = {footer.input, part.end, start};
      if (std::exchange(is_first, false) ? parts_.empty() : is_new(part)) keep(part);
    });
  }

  std::vector<Extent> take() { return std::move(parts_); }

 private:
  bool is_new(const Extent& sequence) {
    std::string name =
        read_some(*sequence.input, sequence.begin, std::min(kMaxNameBytes, sequence.size()));
    name.erase(std::min(name.find_first_of(" \t\r\n"), name.size()));
    const auto [known, is_first] = by_name_.try_emplace(name, sequence);
    const Extent& other = known->second;
    if (is_first || other.input == sequence.input) {
      constexpr std::uint64_t kBytesPerName = 128;
      room_ = left_after(room_, kBytesPerName + name.size());
      if (room_ > 0) return true;
      fail(kLimit, "{}: there are too many sequences to unite. Give a larger --memory.",
           sequence.input->name());
    }
    if (are_same(other, sequence)) return false;
    fail(kInput,
         "{}: the sequence {} differs from the one in {}. Rename one, or sort each by itself.",
         sequence.input->name(), in_quotes(name.substr(1)), other.input->name());
  }

  void keep(const Extent& part) {
    if (!parts_.empty() && parts_.back().input == part.input && parts_.back().end == part.begin) {
      parts_.back().end = part.end;
    } else {
      parts_.push_back(part);
    }
  }

  std::uint64_t room_;
  std::unordered_map<std::string, Extent> by_name_;
  std::vector<Extent> parts_;
};

}  // namespace

void add_contig(std::string_view name, const io::Input& input, std::uint64_t row_limit,
                std::string& list) {
  if (name.empty()) return;
  list += list.empty() ? "\"" : ",\"";
  for (const char c : name) list.append(c == '"' ? 2 : 1, c);
  list += '"';
  // The head, the key and its list each hold the names.
  if (list.size() <= row_limit / 4) return;
  fail(kLimit,
       "{}: the names of the header's contigs take more than {}, their share of the budget. "
       "Give a larger --memory.",
       input.name(), byte_size(row_limit / 4));
}

Top read_top(const Standard& standard, const Extent& input, const Hints& hints) {
  Top top;
  Head& head = top.head;
  head.dialect = dialect_of(standard, input, hints);
  head.data_begin = input.begin;
  bool may_be_bare = !hints.header_rows;
  RowCursor row(head.dialect, input, hints.row_limit);
  bool has_row = row.next();
  if (has_row) head.line_end = row.line_end();
  for (; has_row; has_row = row.next()) {
    const std::string_view line = row.text();
    if (line.starts_with("##FASTA")) break;
    if (!standard.is_remark(line) && head.top_rows >= hints.header_rows.value_or(0) &&
        !(std::exchange(may_be_bare, false) && !head.header && is_bare_header(standard, row))) {
      break;
    }
    top.has_signature |= standard.is_signature(line);
    add_contig(standard.contig(line), *input.input, hints.row_limit, top.contigs);
    if (!line.starts_with("##") && !is_track_line(line) && is_bare_header(standard, row)) {
      head.header = header_of(row, head.top_rows, input.input->encoding());
    }
    ++head.top_rows;
    head.data_begin = row.end();
  }

  if (has_row) try_first_rows(standard, row, top);
  if (head.dialect.full_width > 0) {
    const Extent records = input.from(head.data_begin);
    head.widest =
        std::max(head.widest, width_with_empty_cells(head.dialect, records, hints.row_limit));
  }
  // A comment that only happens to have words enough.
  if (head.header && !top.has_signature && top.rows > 0 &&
      head.header->names.size() != top.first_width &&
      (head.dialect.full_width == 0 || head.header->names.size() != head.widest)) {
    head.header.reset();
  }
  return top;
}

Footer find_sequences(const Extent& rows, RowEnds row_ends) {
  constexpr std::uint64_t kMarkBytes = 8;
  Footer footer{rows.end, 0};
  std::uint64_t lines = 0;
  std::size_t tabs = 0;
  // Returns whether lines further up may belong to them.
  const auto take = [&](std::uint64_t begin, std::string_view line) {
    ++lines;
    if (opens_sequences(line)) footer = {begin, lines};
    return footer.begin == begin || tabs == 0;
  };

  std::uint64_t size = 4 * kKiB;
  for (std::uint64_t end = rows.end; end > rows.begin; size = 256 * kKiB) {
    const std::uint64_t begin = std::max(rows.begin, left_after(end, size));
    const std::string block = read_some(*rows.input, begin, end - begin + kMarkBytes);
    const std::string_view text = block;
    for (std::size_t at = end - begin; at > 0; --at) {
      const char c = text[at - 1];
      tabs += static_cast<std::size_t>(c == '\t');
      if (!ends_row(row_ends, c) || begin + at == rows.end ||
          (c == '\r' && feed_size(text.substr(at - 1)) > 0))
        continue;
      if (!take(begin + at, text.substr(at))) return footer;
      tabs = 0;
    }
    if (begin == rows.begin) take(begin, text);
    end = begin;
  }
  return footer;
}

std::vector<Extent> unite_sequences(std::span<const Extent> footers, std::uint64_t row_limit) {
  std::vector<Extent> filled(footers.begin(), footers.end());
  std::erase_if(filled, [](const Extent& footer) { return footer.size() == 0; });
  if (filled.size() < 2) return filled;
  SequenceUnion all(row_limit);
  for (const Extent& footer : filled) all.add(footer);
  return all.take();
}

}  // namespace rowsort::format::genomics

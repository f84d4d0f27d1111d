// New cells follow the delimiter, and short rows are padded up to them.
#include "format/appender.h"

#include <memory>

#include "base/fail.h"
#include "base/text.h"
#include "format/delimited/delimited.h"
#include "format/text/quoting.h"

namespace rowsort::format {
namespace {

std::string name_as_cell(const std::string& name, const Dialect& dialect, char delimiter) {
  const auto divides = [&](char c) {
    return c == delimiter || is_line_end(c) || (dialect.splits_at_blanks && is_blank(c));
  };
  const auto is_mark = [&](char c) { return c == dialect.quote || c == dialect.escape; };
  const bool is_quoted = dialect.quote != 0 &&
                         (std::ranges::any_of(name, divides) || trim(name) != name ||
                          name.find(dialect.quote) != std::string::npos ||
                          (dialect.escapes_only_in_quotes && std::ranges::any_of(name, is_mark)));
  std::string cell;
  for (const char c : name) {
    if (is_mark(c) || (!is_quoted && divides(c))) {
      if (!is_quoted && dialect.escape == 0) refuse_name(name, c);
      cell += dialect.escape != 0 ? dialect.escape : dialect.quote;
    }
    cell += c;
  }
  return is_quoted ? dialect.quote + cell + dialect.quote : cell;
}

class DelimitedAppender : public CellAppender {
 public:
  DelimitedAppender(const Head& head, std::span<const std::string> names)
      : head_(head),
        has_delimiter_(head.dialect.has_delimiter()),
        delimiter_(has_delimiter_ ? head.dialect.delimiter : '\t'),
        writer_(names.size(), {delimiter_}) {
    if (std::ranges::any_of(std::array{delimiter_, head.dialect.quote, head.dialect.escape},
                            is_digit)) {
      fail(kUsage,
           "numbers cannot be added to a table whose delimiter, quote or escape is a digit");
    }
    delimiters_.assign(has_delimiter_ ? head.columns + 1 : 1, delimiter_);
    if (!head.header) return;
    // `names` counts the first column under R's short header too.
    if (has_delimiter_) heading_.assign(left_after(head.columns, head.names.size()), delimiter_);
    for (const std::string& name : names) {
      heading_ += delimiter_ + name_as_cell(name, head.dialect, delimiter_);
    }
  }

  [[nodiscard]] std::vector<Edit> headings(const io::Input& /*first*/) const override {
    if (!head_.header) return {};
    return {{head_.header->begin + head_.header->text.size(), heading_}};
  }

  void append(const NumberedRows& rows, io::Output& out) override {
    const std::string_view text(rows.text, rows.ends.back());
    std::size_t next = 0;  // in the batch
    std::size_t scanned = 0;
    writer_.write(rows, out, [&](std::string_view row, std::uint32_t begin) {
      std::size_t absent = 0;
      if (has_delimiter_) {
        // A CR and the empty row after it are scanned as one.
        if (next == scanned || batch_.begin(next) != begin) {
          scan(head_.dialect, {text, begin, UINT32_MAX, UINT32_MAX}, batch_);
          next = 0;
          scanned = batch_.size();
        }
        const std::size_t width = next < scanned ? batch_.width(next++) : head_.columns;
        absent = left_after(head_.columns, width);
        if (absent > 0 && is_misread(next - 1, row)) absent = 0;
      }
      return NumberWriter::Place{without_line_end(row).size(), {delimiters_.data(), absent + 1}};
    });
  }

 private:
  // Each input has its own quoting, and a sorted row does not show which it came from.
  bool is_misread(std::size_t index, std::string_view row) {
    const bool is_whole = batch_.begin(index + 1) - batch_.begin(index) == row.size();
    if (is_whole && !has_run_on(head_.dialect, batch_, index)) return false;
    const Dialect usual{.delimiter = delimiter_, .row_ends = head_.dialect.row_ends};
    std::array others{usual, usual, with_spark_escapes(usual)};
    others[0].quote = 0;
    return std::ranges::any_of(others, [&](const Dialect& other) {
      return regular_row_size(other, row, head_.columns, other_) == row.size();
    });
  }

  const Head& head_;
  bool has_delimiter_;
  char delimiter_;
  NumberWriter writer_;
  Bytes delimiters_;
  std::string heading_;
  RowBatch batch_;
  RowBatch other_;
};

}  // namespace

std::unique_ptr<CellAppender> DelimitedFormat::appender(std::span<const std::string> names) const {
  return std::make_unique<DelimitedAppender>(head(), names);
}

}  // namespace rowsort::format

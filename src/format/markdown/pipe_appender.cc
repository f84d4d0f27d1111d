#include "format/markdown/pipe_appender.h"

#include "base/text.h"
#include "format/markdown/pipe_tables.h"
#include "format/text/lines.h"

namespace rowsort::format {
namespace {

class PipeAppender : public CellAppender {
 public:
  PipeAppender(const Head& head, std::span<const std::string> names)
      : head_(head), writer_(names.size(), " | ") {
    for (const std::string& name : names) {
      std::string& cell = names_.emplace_back();
      for (const char c : name) {
        if (is_line_end(c)) refuse_name(name, c);
        if (c == '|' || c == '\\') cell += '\\';
        cell += c;
      }
    }
  }

  [[nodiscard]] std::vector<Edit> headings(const io::Input& first) const override {
    const Header& header = *head_.header;
    const std::string top = read_some(first, header.begin, head_.data_begin - header.begin);
    const std::size_t rule_begin = top.find_first_not_of("\r\n", header.text.size());
    const std::size_t rule_end = top.find_last_not_of("\r\n") + 1;
    const std::string_view rule = std::string_view(top).substr(rule_begin, rule_end - rule_begin);
    const bool is_spaced = trim(rule).find(' ') != std::string_view::npos;

    Edit names{header.begin + end_of_cells(header.text), ""};
    Edit dashes{header.begin + rule_begin + end_of_cells(rule), ""};
    for (const std::string& name : names_) {
      names.text += " | " + name;
      dashes.text += is_spaced ? " | ---" : "|---";
    }
    return {std::move(names), std::move(dashes)};
  }

  void append(const NumberedRows& rows, io::Output& out) override {
    writer_.write(rows, out, [&](std::string_view whole, std::uint32_t /*begin*/) {
      const std::string_view row = without_line_end(whole);
      const std::size_t cells = split_at_pipes(row, 0, none_);
      lead_.clear();
      lead_.append(std::string_view(" | "));
      for (std::size_t cell = cells; cell < head_.columns; ++cell) {
        lead_.append(std::string_view("| "));
      }
      return NumberWriter::Place{end_of_cells(row), lead_.view()};
    });
  }

 private:
  // Before the closing pipe, if there is one, and one blank.
  static std::size_t end_of_cells(std::string_view row) {
    const std::size_t end = row.find_last_not_of(" \t") + 1;
    if (end < 2 || row[end - 1] != '|' || row[end - 2] == '\\') return end;
    return end - (is_blank(row[end - 2]) ? 2 : 1);
  }

  const Head& head_;
  NumberWriter writer_;
  std::vector<std::string> names_;
  std::vector<std::string_view> none_;
  Bytes lead_;
};

}  // namespace

std::unique_ptr<CellAppender> make_pipe_appender(const Head& head,
                                                 std::span<const std::string> names) {
  return std::make_unique<PipeAppender>(head, names);
}

}  // namespace rowsort::format

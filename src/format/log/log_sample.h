// What the first lines of an input show: how they are written, and which start entries.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/format.h"
#include "format/log/log_line.h"

namespace rowsort::format {

// Some lines from the start of an input, after any that --header-rows keeps on top.
class FirstLines {
 public:
  // Of a long banner it takes only the start, and goes on at the offset `resume`.
  FirstLines(const Dialect& dialect, const Extent& input, const Hints& hints, std::size_t max_lines,
             std::uint64_t resume = 0);

  // Padded, and followed by a line end. Very long ones are cut.
  [[nodiscard]] std::span<const std::string_view> all() const { return lines_; }
  [[nodiscard]] std::span<const std::string_view> body() const {
    return all().subspan(header_rows_);
  }

 private:
  void take(const Dialect& dialect, const Extent& from, const Hints& hints, std::size_t lines,
            std::vector<std::size_t>& ends);

  Bytes text_;
  std::vector<std::string_view> lines_;
  std::size_t header_rows_ = 0;
};

// The first lines, read as a log's.
struct LogSample {
  LogSample(const Dialect& dialect, const Extent& input, const Hints& hints, std::size_t max_lines,
            std::uint64_t resume = 0);

  FirstLines lines;
  LineRules rules;
  std::vector<std::string> fields;    // as in LogFacts
  std::vector<std::string_view> top;  // above the first entry
  std::vector<EntryLine> entries;
  std::vector<std::string_view> others;  // that are not blank
  char delimiter = 0;                    // of most entries, if their stamps are whole cells
};

// The sample from the first entry on, however far down that is. Unless it `must` be a log, nothing
// if a quick look shows that it is none, which spares most tables the rest.
std::optional<LogSample> sample_log(const Dialect& dialect, const Extent& input, const Hints& hints,
                                    bool must);

bool is_named_as_log(std::string_view file_name);
bool is_named_as_table(std::string_view file_name);

// The parts between the marks, trimmed and unquoted, but for the empty ones.
std::vector<std::string> split_at(std::string_view line, std::string_view marks);

}  // namespace rowsort::format

// What the three job formats share: a count on line 1, and lines that may end in blanks or CRLF.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/monitor.h"
#include "format/text/row_cursor.h"
#include "io/input/input.h"
#include "io/input/spool.h"

namespace rowsort::jobs {

class JobText {
 public:
  // Reads the count. The translation is appended to `spool`.
  JobText(const io::Input& input, std::uint64_t row_limit, io::Spool& spool, Monitor& monitor);

  [[nodiscard]] std::uint64_t count() const { return count_; }

  // The current line, without the blanks at its end. It starts as line 2.
  [[nodiscard]] std::string_view line() const { return line_; }
  [[nodiscard]] std::uint64_t line_number() const { return line_number_; }
  // There are only blank lines left.
  [[nodiscard]] bool at_end() const { return at_end_; }
  // Throws for a blank line that has more after it.
  void advance();

  // Adds a line to the translation.
  void write(std::string_view line);
  void flush();

  // Throws an error about the current line, or about an earlier one.
  [[noreturn]] void refuse(const std::string& fault) const { refuse(fault, line_number_); }
  [[noreturn]] void refuse(const std::string& fault, std::uint64_t line_number) const;
  // Throws that the count is not `found`, which counts `noun`s.
  [[noreturn]] void refuse_count(std::uint64_t found, std::string_view noun) const;

 private:
  const io::Input& input_;
  io::Spool& spool_;
  Monitor& monitor_;
  format::RowCursor cursor_;
  std::string_view line_;
  std::uint64_t line_number_ = 0;
  bool at_end_ = false;
  std::uint64_t count_ = 0;
  Bytes unwritten_;
};

}  // namespace rowsort::jobs

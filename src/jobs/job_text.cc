#include "jobs/job_text.h"

#include <charconv>

#include "base/fail.h"
#include "base/text.h"
#include "format/text/window.h"

namespace rowsort::jobs {

JobText::JobText(const io::Input& input, std::uint64_t row_limit, io::Spool& spool,
                 Monitor& monitor)
    : input_(input),
      spool_(spool),
      monitor_(monitor),
      cursor_(format::kLines, format::after_bom(input), row_limit) {
  advance();
  const std::string_view count = trim(line_);
  if (!is_digits(count) || std::from_chars(count.begin(), count.end(), count_).ec != std::errc()) {
    fail(kInput,
         "{}:1: a job starts with its count of rows, not {}. For a plain table, leave out --job.",
         input.name(), in_quotes(count));
  }
  advance();
}

void JobText::advance() {
  ++line_number_;
  line_ = {};
  bool is_after_blank = false;
  while (line_.empty()) {
    at_end_ = at_end_ || !cursor_.next();
    if (at_end_) return;
    line_ = cursor_.text();
    while (!line_.empty() && is_blank(line_.back())) line_.remove_suffix(1);
    is_after_blank |= line_.empty();
  }
  if (is_after_blank) refuse("this line is blank, and a job has blank lines only at its end");
}

void JobText::write(std::string_view line) {
  unwritten_.append(line);
  unwritten_.push_back('\n');
  if (unwritten_.size() >= 128 * kKiB) flush();
}

void JobText::flush() {
  spool_.append(unwritten_.view());
  monitor_.advance(unwritten_.size());
  unwritten_.clear();
}

void JobText::refuse(const std::string& fault, std::uint64_t line_number) const {
  const bool is_sentence = fault.ends_with('?') || fault.ends_with('.');
  fail(kInput, "{}:{}: {}{}", input_.name(), line_number, fault, is_sentence ? "" : ".");
}

void JobText::refuse_count(std::uint64_t found, std::string_view noun) const {
  fail(kInput, "{}:1: the count is {}, but the job has {} {}{}. Correct the count.", input_.name(),
       count_, found, noun, found == 1 ? "" : "s");
}

}  // namespace rowsort::jobs

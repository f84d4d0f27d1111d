#include "format/log/log_sample.h"

#include <algorithm>

#include "format/log/line_rules.h"
#include "format/log/log_signs.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kLogLinesJudged = 1000;

// Also before others, as in app.log.1 and app.log-20240305.gz.
bool has_extension(std::string_view file_name, std::string_view extension) {
  file_name.remove_prefix(file_name.rfind('/') + 1);
  const std::vector<std::string> parts = split_at(file_name, ".");
  return std::any_of(parts.begin() + (parts.empty() ? 0 : 1), parts.end(),
                     [&](const std::string& part) {
                       return equal_without_case(part.substr(0, part.find('-')), extension);
                     });
}

std::vector<std::string> declared_fields(const FirstLines& lines) {
  constexpr std::string_view kDirective = "#Fields: ";
  for (const std::string_view line : lines.all()) {
    if (!line.starts_with('#')) break;
    if (line.starts_with(kDirective) && is_utf8(line))
      return split_at(line.substr(kDirective.size()), " ");
  }
  return {};
}

// After the first line, which may be only the end of one.
bool has_stamps(const Dialect& dialect, const Extent& part, const Hints& hints) {
  if (!may_have_stamp(read_some(*part.input, part.begin, part.size()))) return false;
  RowCursor line(dialect, part, hints.row_limit);
  line.leave_faults_unplaced();
  for (line.try_next(); line.try_next();) {
    if (has_sure_stamp_after_any_prefix(line.text())) return true;
  }
  return false;
}

// Looks at a few lines, at ever longer steps and at the end.
bool has_stamps_further_down(const Dialect& dialect, const Extent& input, const Hints& hints) {
  constexpr std::uint64_t kBytes = 2 * kKiB;
  const std::uint64_t end = std::min(input.end, hints.reach);
  for (std::uint64_t at = input.begin + kBytes;; at *= 2) {
    const std::uint64_t begin = std::min(at, std::max(input.begin, left_after(end, kBytes)));
    if (has_stamps(dialect, {input.input, begin, std::min(begin + kBytes, end)}, hints))
      return true;
    if (begin < at) return false;
  }
}

// Where the line above the first entry starts.
std::optional<std::uint64_t> find_end_of_banner(const Dialect& dialect, const Extent& input,
                                                const Hints& hints, const LineRules& rules) {
  RowCursor line(dialect, input, hints.row_limit);
  line.leave_faults_unplaced();
  for (std::uint64_t above = input.begin; line.try_next(); above = line.begin()) {
    if (starts_entry(line.text(), rules) ||
        (may_have_stamp(line.text()) && has_sure_stamp_after_any_prefix(line.text()))) {
      return above;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> split_at(std::string_view line, std::string_view marks) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < line.size();) {
    const std::size_t end = std::min(line.find_first_of(marks, at), line.size());
    std::string_view part = trim(line.substr(at, end - at));
    if (part.size() > 1 && part.front() == '"' && part.back() == '"') {
      part = part.substr(1, part.size() - 2);
    }
    if (!part.empty()) parts.emplace_back(part);
    at = end + 1;
  }
  return parts;
}

FirstLines::FirstLines(const Dialect& dialect, const Extent& input, const Hints& hints,
                       std::size_t max_lines, std::uint64_t resume) {
  std::vector<std::size_t> ends;
  if (resume > input.begin)
    take(dialect, {input.input, input.begin, resume}, hints, kRowsCompared, ends);
  take(dialect, input.from(std::max(input.begin, resume)), hints, max_lines, ends);
  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    lines_.emplace_back(text_.data() + begin, end - begin);
    begin = end + 1;
  }
  header_rows_ = std::min<std::uint64_t>(hints.header_rows.value_or(0), lines_.size());
}

// A line that cannot be read is reported when the data is read.
void FirstLines::take(const Dialect& dialect, const Extent& from, const Hints& hints,
                      std::size_t lines, std::vector<std::size_t>& ends) {
  constexpr std::uint64_t kEnoughBytes = 512 * kKiB;
  RowCursor line(dialect, from, hints.row_limit);
  line.leave_faults_unplaced();
  for (; lines > 0 && line.try_next() && line.begin() - from.begin < kEnoughBytes; --lines) {
    // An object's time may come last.
    text_.append(line.text().substr(0, line.text().ends_with('}') ? kEnoughBytes : 8 * kKiB));
    ends.push_back(text_.size());
    text_.push_back('\n');
  }
}

LogSample::LogSample(const Dialect& dialect, const Extent& input, const Hints& hints,
                     std::size_t max_lines, std::uint64_t resume)
    : lines(dialect, input, hints, max_lines, resume),
      rules(learn_line_rules(lines.body(), hints.format)),
      fields(declared_fields(lines)),
      top(lines.all().begin(), lines.body().begin()) {
  for (const std::string_view text : lines.body()) {
    if (EntryLine line; read_entry_line(text, rules, line)) {
      entries.push_back(line);
    } else if (!trim(text).empty()) {
      (entries.empty() ? top : others).push_back(text);
    }
  }
  delimiter = usual_delimiter(*this);
}

std::optional<LogSample> sample_log(const Dialect& dialect, const Extent& input, const Hints& hints,
                                    bool must) {
  const std::string& name = input.input->name();
  if (!must && is_named_as_table(name)) return std::nullopt;
  if (!must && !is_named_as_log(name)) {
    const LogSample brief(dialect, input, hints, kRowsCompared);
    const bool is_all = brief.lines.all().size() < kRowsCompared && input.size() < 64 * kKiB;
    const bool is_none = brief.rules.body.syntax != Syntax::kText
                             ? std::ranges::none_of(brief.entries, &EntryLine::has_time)
                         : brief.entries.empty()
                             ? is_all || !has_stamps_further_down(dialect, input, hints)
                             : has_delimited_header(brief);
    if (is_none) return std::nullopt;
  }
  const std::size_t lines = std::min(hints.max_rows, kLogLinesJudged);
  std::optional<LogSample> sample(std::in_place, dialect, input, hints, lines);
  const bool has_long_banner = sample->entries.empty()
                                   ? must || has_stamps_further_down(dialect, input, hints)
                                   : sample->top.size() > kRowsCompared;
  if (!has_long_banner) return sample;
  if (const auto end = find_end_of_banner(dialect, input, hints, sample->rules)) {
    sample.emplace(dialect, input, hints, lines, *end);
  }
  return sample;
}

bool is_named_as_log(std::string_view file_name) { return has_extension(file_name, "log"); }

bool is_named_as_table(std::string_view file_name) {
  return has_extension(file_name, "csv") || has_extension(file_name, "tsv");
}

}  // namespace rowsort::format

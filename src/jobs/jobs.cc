#include "jobs/jobs.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/fail.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "format/text/window.h"
#include "jobs/job_text.h"
#include "keys/syntax/grammar.h"
#include "values/cursor.h"

namespace rowsort::jobs {
namespace {

// What a job's text says about the table that it was translated to.
struct Translation {
  char delimiter = ',';
  bool indented = false;
  std::uint64_t header_rows = 1;  // the first of which stands in for the count
  std::vector<Key> keys{};
};

// Replaces `parts` with the parts of `text` between separators.
void split(std::string_view text, char separator, std::vector<std::string_view>& parts) {
  parts.clear();
  const char* begin = text.begin();
  for (const char& c : text) {
    if (c != separator) continue;
    parts.emplace_back(begin, &c);
    begin = &c + 1;
  }
  parts.emplace_back(begin, text.end());
}

// The `table` job: comma-separated lines, the first a header, and then a line of keys.

class TableJob {
 public:
  explicit TableJob(JobText& text) : text_(text) {}

  Translation translate() {
    if (text_.at_end()) text_.refuse_count(0, "table line");
    if (text_.count() == 0) text_.refuse("the count is 0, but it must include this header");
    text_.write("");
    split(text_.line(), ',', cells_);
    for (const std::string_view name : cells_) names_.emplace_back(trim(name));
    has_only_digits_.assign(names_.size(), 1);
    text_.write(text_.line());
    text_.advance();

    std::uint64_t lines = 1;
    for (; lines < text_.count() && !text_.at_end(); ++lines) read_row(lines);
    if (text_.at_end()) refuse_early_end(lines);
    const std::string keys(text_.line());
    const std::uint64_t keys_line = text_.line_number();
    // Whatever is left must be the one line of keys.
    for (text_.advance(); !text_.at_end(); text_.advance()) ++lines;
    if (lines != text_.count()) text_.refuse_count(lines, "table line");
    return {.header_rows = 2, .keys = read_keys(keys, keys_line)};
  }

 private:
  void read_row(std::uint64_t lines_before) {
    split(text_.line(), ',', cells_);
    if (cells_.size() != names_.size()) {
      const std::uint64_t line = text_.line_number();
      text_.advance();
      if (text_.at_end()) text_.refuse_count(lines_before, "table line");
      text_.refuse(fmt::format("this row has {}, but the header has {}",
                               counted(cells_.size(), "cell"), names_.size()),
                   line);
    }
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (has_only_digits_[i] != 0 && !is_digits(cells_[i])) has_only_digits_[i] = 0;
    }
    text_.write(text_.line());
    text_.advance();
  }

  [[noreturn]] void refuse_early_end(std::uint64_t lines) const {
    if (lines < text_.count()) text_.refuse_count(lines - 1, "table line");
    text_.refuse(
        fmt::format("the count is {}, so a line of keys such as \"Score-, Name+\" must "
                    "come here, but the job has ended",
                    text_.count()));
  }

  [[nodiscard]] std::vector<std::size_t> columns_named(std::string_view name) const {
    std::vector<std::size_t> exact;
    std::vector<std::size_t> loose;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (names_[i] == name) exact.push_back(i);
      if (equal_without_case(names_[i], name)) loose.push_back(i);
    }
    return exact.empty() ? loose : exact;
  }

  [[nodiscard]] Key read_key(std::string_view key, std::uint64_t line) const {
    const bool has_sign = key.ends_with('+') || key.ends_with('-');
    const std::string_view name = trim(key.substr(0, key.size() - (has_sign ? 1 : 0)));
    auto columns = columns_named(name);
    const bool descending = !columns.empty() && key.ends_with('-');
    if (columns.empty()) columns = columns_named(key);
    if (columns.empty()) {
      text_.refuse("no column " + in_quotes(name) + suggestion(name, names_), line);
    }
    if (columns.size() > 1) {
      text_.refuse(fmt::format("columns {} and {} are both named {}. Rename one", columns[0] + 1,
                               columns[1] + 1, in_quotes(name)),
                   line);
    }
    return {.position = columns[0] + 1,
            .type = has_only_digits_[columns[0]] != 0 ? "number" : "bytes",
            .descending = descending};
  }

  std::vector<Key> read_keys(std::string_view text, std::uint64_t line) {
    std::vector<Key> keys;
    split(text, ',', cells_);
    keys.reserve(cells_.size());
    for (const std::string_view key : cells_) keys.push_back(read_key(trim(key), line));
    return keys;
  }

  JobText& text_;
  std::vector<std::string> names_;
  std::vector<std::uint8_t> has_only_digits_;
  std::vector<std::string_view> cells_;
};

Translation translate_table(JobText& text) { return TableJob(text).translate(); }

// The `comments` job: lines of name|HH:MM|likes|priority, with replies indented by four spaces.

constexpr std::size_t kIndent = 4;

bool is_time(std::string_view text) {
  Cursor at(text);
  unsigned hour = 0;
  unsigned minute = 0;
  return at.take_number(1, 2, hour) && at.take(':') && at.take_number(2, 2, minute) &&
         minute < 60 && at.done();
}

void check_cells(const JobText& text, const std::vector<std::string_view>& cells) {
  if (cells.size() != 4) {
    text.refuse(fmt::format("a comment is name|HH:MM|likes|priority, but this has {}",
                            counted(cells.size(), "cell")));
  }
  if (!is_time(trim(cells[1]))) text.refuse("the time must be HH:MM, not " + in_quotes(cells[1]));
  if (!is_digits(trim(cells[2]))) {
    text.refuse("the likes must be a whole number, not " + in_quotes(cells[2]));
  }
  const std::string_view priority = trim(cells[3]);
  if (priority != "Pinned" && priority != "Followed" && priority != "none") {
    text.refuse("the priority must be Pinned, Followed or none, not " + in_quotes(priority));
  }
}

Translation translate_comments(JobText& text) {
  text.write("name|time|likes|priority");
  std::vector<std::string_view> cells;
  std::uint64_t comments = 0;
  std::size_t deepest = 0;  // that the next line may be indented
  for (; !text.at_end(); text.advance(), ++comments) {
    const std::string_view line = text.line();
    const std::size_t indent = line.find_first_not_of(' ');
    if (line[indent] == '\t' || indent % kIndent != 0 || indent > deepest) {
      text.refuse("a reply is indented by four spaces more than its comment, which is above it");
    }
    deepest = indent + kIndent;
    split(line, '|', cells);
    check_cells(text, cells);
    text.write(line);
  }
  if (comments != text.count()) text.refuse_count(comments, "comment");
  return {.delimiter = '|',
          .indented = true,
          .keys = {{.column = "priority", .type = "order(Pinned,Followed,none)"},
                   {.column = "likes", .type = "number", .descending = true},
                   {.column = "time", .type = "time", .descending = true}}};
}

// The `cars` job: lines of three words, and then two columns and a direction.

constexpr std::array<std::string_view, 3> kColumns = {"name", "fuel_efficiency", "engine_size"};

bool is_number(std::string_view text) {
  Cursor at(text);
  at.take_sign();
  const std::string_view whole = at.take_digits();
  const std::string_view fraction = at.take('.') ? at.take_digits() : "";
  if (whole.empty() && fraction.empty()) return false;
  if (!at.take_without_case("e")) return at.done();
  at.take_sign();
  return is_digits(at.rest());
}

bool is_direction(std::string_view word) {
  return equal_without_case(word, "asc") || equal_without_case(word, "desc");
}

// Returns how many cars there were.
std::uint64_t copy_cars(JobText& text) {
  std::vector<std::string_view> words;
  std::string row;
  for (std::uint64_t cars = 0;; text.advance(), ++cars) {
    split_at_blanks(text.line(), words);
    const bool is_car = words.size() == 3 && is_number(words[1]) && is_number(words[2]);
    if (!is_car) {
      const bool starts_keys = text.at_end() || std::ranges::count(kColumns, words[0]) > 0;
      if (cars >= text.count() || starts_keys) return cars;
      text.refuse("a car is a name and two numbers, not " + in_quotes(text.line()));
    }
    row.assign(words[0]).append(1, ' ').append(words[1]).append(1, ' ').append(words[2]);
    text.write(row);
  }
}

Key read_key(const JobText& text, std::string_view word) {
  const auto* const column =
      std::ranges::find_if(kColumns, [&](auto name) { return equal_without_case(name, word); });
  if (column == kColumns.end()) {
    const std::vector<std::string> names(kColumns.begin(), kColumns.end());
    text.refuse("no column " + in_quotes(word) + suggestion(word, names));
  }
  return {.column = std::string(*column), .type = column == kColumns.begin() ? "bytes" : "number"};
}

std::vector<Key> read_keys(JobText& text) {
  const std::string shape = "the cars are followed by two columns, and then asc or desc";
  std::vector<Key> keys;
  std::vector<std::string_view> words;
  bool has_direction = false;
  for (; !text.at_end(); text.advance()) {
    split_at_blanks(text.line(), words);
    for (const std::string_view word : words) {
      if (keys.size() < 2) {
        keys.push_back(read_key(text, word));
        continue;
      }
      if (has_direction || !is_direction(word)) text.refuse(shape + "; not " + in_quotes(word));
      has_direction = true;
      keys[0].descending = keys[1].descending = equal_without_case(word, "desc");
    }
  }
  if (!has_direction) text.refuse(shape + ", but the job has ended");
  return keys;
}

Translation translate_cars(JobText& text) {
  text.write(fmt::format("{} {} {}", kColumns[0], kColumns[1], kColumns[2]));
  if (const std::uint64_t cars = copy_cars(text); cars != text.count()) {
    text.refuse_count(cars, "car");
  }
  return {.delimiter = ' ', .keys = read_keys(text)};
}

struct Job {
  std::string_view name;
  Translation (*translate)(JobText&);
};

constexpr std::array kJobs = {Job{"table", translate_table}, Job{"comments", translate_comments},
                              Job{"cars", translate_cars}};

const Job* find_job(std::string_view name) { return std::ranges::find(kJobs, name, &Job::name); }

std::string_view detect(const JobText& text) {
  const std::string_view line = trim(text.line());
  // With no rows, line 2 is absent or holds the cars' keys. A table always has its header.
  if (text.count() == 0 && line.find_first_of(",|") == std::string_view::npos) {
    return text.at_end() ? "comments" : "cars";
  }
  if (line.find('|') != std::string_view::npos) return "comments";
  const bool has_blank = std::ranges::any_of(line, is_blank);
  return has_blank && line.find(',') == std::string_view::npos ? "cars" : "table";
}

// Whether the first lines are a count and a row such as a job has. It reads only the two ends.
bool starts_as_job(const io::Input& input) {
  const std::string start = format::read_some(input, format::after_bom(input).begin, 4 * kKiB);
  const std::size_t end = start.find_first_of("\r\n");
  const std::size_t next = start.find_first_not_of("\r\n", end);
  if (next == std::string::npos) return false;
  const std::string_view count = trim(std::string_view(start).substr(0, end));
  const std::string_view row =
      std::string_view(start).substr(next, start.find_first_of("\r\n", next) - next);
  // A list of numbers is no job, nor is a list whose words happen to repeat.
  const bool has_word =
      std::ranges::any_of(row, [](unsigned char c) { return c > '@' || c < ' '; });
  const bool has_cells = trim(row).find_first_of(",| \t") != std::string_view::npos;
  const auto ends_in_direction = [&] {
    const std::string tail = format::read_some(input, left_after(input.size(), 64), 64);
    const std::size_t last = tail.find_last_not_of(" \t\r\n");
    return last != std::string::npos && (tail[last] == '+' || tail[last] == '-');
  };
  return is_digits(count) && has_word && (has_cells || ends_in_direction());
}

}  // namespace

bool is_job_name(std::string_view name) { return name == "auto" || find_job(name) != kJobs.end(); }

std::unique_ptr<io::Input> translate(std::string_view name, const io::Input& input,
                                     io::Spool& spool, Monitor& monitor,
                                     pipeline::Request& request) {
  monitor.begin("checking", input.size());
  const std::uint64_t begin = spool.size();
  JobText text(input, tune(request.budget).row_limit, spool, monitor);
  const Job& job = *find_job(name == "auto" ? detect(text) : name);
  const Translation translation = job.translate(text);
  text.flush();
  if (translation.indented && (request.selection.unique || request.selection.has_groups)) {
    fail(kUsage, "--unique and --per do not combine with the comments job, which is a tree");
  }

  request.keys = keys::KeyRequest("", translation.keys);
  request.rules.nothing_is_missing = true;
  request.rules.decimal = '.';
  request.hints = format::read_hints({.delimiter = {translation.delimiter},
                                      .quote = "none",
                                      .format = "table",
                                      .header_rows = translation.header_rows,
                                      .footer_rows = 0,
                                      .tree = translation.indented ? "indent" : ""});
  request.job = job.name;
  return io::spooled_input(input.name(), spool, begin, {});
}

std::unique_ptr<io::Input> translate_if_job(const io::Input& input, io::Spool& spool,
                                            Monitor& monitor, pipeline::Request& request) {
  if (!starts_as_job(input)) return nullptr;
  try {
    return translate("auto", input, spool, monitor, request);
  } catch (const Error& error) {
    if (error.kind() != kInput || error.system_code() != 0) throw;
    return nullptr;
  }
}

}  // namespace rowsort::jobs

#include "jobs/jobs.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "format/text/lines.h"
#include "jobs/job_text.h"

namespace rowsort::jobs {
namespace {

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
                                     io::Spool& spool, Monitor& monitor, plan::Request& request) {
  monitor.begin("checking", input.size());
  const std::uint64_t begin = spool.size();
  JobText text(input, tune(request.budget).row_limit, spool, monitor);
  const Job& job = *find_job(name == "auto" ? detect(text) : name);
  const Translation translation = job.translate(text);
  text.flush();
  if (translation.indented && (request.selection.unique || request.selection.per > 0)) {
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
                                            Monitor& monitor, plan::Request& request) {
  if (!starts_as_job(input)) return nullptr;
  try {
    return translate("auto", input, spool, monitor, request);
  } catch (const Error& error) {
    if (error.kind() != kInput || error.system_code() != 0) throw;
    return nullptr;
  }
}

}  // namespace rowsort::jobs

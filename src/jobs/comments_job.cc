// The `comments` job: lines of name|HH:MM|likes|priority, with replies indented by four spaces.
#include "base/text.h"
#include "jobs/job_text.h"

namespace rowsort::jobs {
namespace {

constexpr std::size_t kIndent = 4;

bool is_time(std::string_view text) {
  const std::size_t colon = text.find(':');
  if (colon > 2 || text.size() != colon + 3) return false;
  return is_digits(text.substr(0, colon)) && is_digits(text.substr(colon + 1)) &&
         text[colon + 1] < '6';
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

}  // namespace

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

}  // namespace rowsort::jobs

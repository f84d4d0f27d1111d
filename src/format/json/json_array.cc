// A JSON array of objects. Its elements move; brackets, commas and the blanks between stay.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/tuning.h"
#include "format/appender.h"
#include "format/formats.h"
#include "format/json/fields.h"
#include "format/json/syntax.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

// An object, and the comma and blanks up to the next.
struct Element {
  enum Status { kWhole, kCutShort, kNoObject, kNoComma };

  Status status = kCutShort;
  std::size_t object_end = 0;
  std::size_t end = 0;  // with kNoComma, where one should be
};

// Finds one without parsing it. If `text` ends the rows, a gap that reaches its end is whole.
Element find_element(std::string_view text, std::size_t begin, bool ends_rows) {
  if (begin >= text.size()) return {};
  if (text[begin] != '{') return {Element::kNoObject};
  JsonNesting object{text, begin};
  object.skip_value();
  const std::size_t object_end = object.at;
  std::size_t at = object_end;
  const auto skip_spaces = [&] {
    while (at < text.size() && is_json_space(text[at])) ++at;
    return at < text.size();
  };
  if (!skip_spaces()) return {};
  if (text[at] != ',') return {Element::kNoComma, object_end, at};
  ++at;
  return skip_spaces() || ends_rows ? Element{Element::kWhole, object_end, at} : Element{};
}

constexpr std::uint64_t kSpaceStep = 4 * kKiB;

// The offset of the first byte from `at` on that is no space, or the size; and that byte, or 0.
std::pair<std::uint64_t, char> skip_json_spaces(const io::Input& input, std::uint64_t at) {
  for (; at < input.size(); at += kSpaceStep) {
    const std::string text = read_some(input, at, kSpaceStep);
    const auto found = std::ranges::find_if_not(text, is_json_space);
    if (found != text.end()) return {at + (found - text.begin()), *found};
  }
  return {input.size(), '\0'};
}

// The end of `rows`, less any spaces; and the byte before that, or 0.
std::pair<std::uint64_t, char> before_json_spaces(Extent rows) {
  while (rows.size() > 0) {
    const std::uint64_t size = std::min(rows.size(), kSpaceStep);
    rows.end -= size;
    const std::string text = read_some(*rows.input, rows.end, size);
    const std::size_t last = text.find_last_not_of(kJsonSpaces);
    if (last != std::string::npos) return {rows.end + last + 1, text[last]};
  }
  return {rows.end, '\0'};
}

// Where the elements begin, if the input opens an array of objects or an empty one.
std::optional<std::uint64_t> find_elements(const Extent& input, bool is_insisted) {
  const auto [open, bracket] = skip_json_spaces(*input.input, input.begin);
  if (bracket != '[') return std::nullopt;
  const auto [begin, first] = skip_json_spaces(*input.input, open + 1);
  const char second = skip_json_spaces(*input.input, begin + 1).second;
  if (first == ']' && second == '\0') return open + 1;
  const bool is_object = first == '{' && (second == '"' || second == '}');
  return is_object || is_insisted ? std::optional(begin) : std::nullopt;
}

// An array of arrays or of scalars on several lines would pass for a table, and moving its lines
// would break it.
void refuse_other_array(const Extent& input) {
  const auto [open, bracket] = skip_json_spaces(*input.input, input.begin);
  if (bracket != '[') return;
  const std::string start = read_some(*input.input, open, 64 * kKiB);
  const std::size_t line_end = start.find_first_of("\r\n");
  const std::string_view line = trim(std::string_view(start).substr(0, line_end));
  if (line_end == std::string::npos || (!line.ends_with('[') && !line.ends_with(',')) ||
      std::ranges::count(line, '[') <= std::ranges::count(line, ']') ||
      before_json_spaces(input).second != ']') {
    return;
  }
  fail(kInput,
       "{}: this JSON array does not hold objects, and only an array of objects can be sorted. "
       "Use --format table if it is no JSON.",
       locate(*input.input, open));
}

// The gaps between elements stay in place, so they are read a second time.
void require_whole(const io::Input& input) {
  if (input.is_whole()) return;
  fail(kUsage,
       "{}: --presorted cannot read a JSON array from a pipe or an archive. Give a plain file, or "
       "write one object a line, as jq -c '.[]' does.",
       input.name());
}

// Writes sorted elements between the gaps of the input, each in its old place. Rows come with the
// gaps that followed them. If `is_uniform`, those are all the head's line end; if not, the inputs
// are read again for theirs.
class GapOutput : public TableOutput {
 public:
  GapOutput(const Head& head, io::Output& output, bool is_uniform)
      : TableOutput(head, output), is_uniform_(is_uniform) {}

  void write_top(const Margins& margins, std::span<const Edit> /*edits*/) override {
    for (std::size_t i = margins.tops.size(); i-- > 0;) {
      unread_.push_back({margins.tops[i].input, margins.tops[i].end, margins.footers[i].begin});
    }
    copy_bytes({margins.tops[0].input, 0, margins.tops[0].end}, output_);
  }

  void write(std::string_view rows) override {
    if (is_uniform_) {
      if (std::exchange(has_begun_, true)) output_.write(usual_);
      return output_.write(rows.substr(0, rows.size() - usual_.size()));
    }
    for (std::size_t at = 0; at < rows.size();) {
      const Element element = find_element(rows, at, true);
      if (std::exchange(has_begun_, true)) output_.write(next_gap());
      output_.write(rows.substr(at, element.object_end - at));
      at = element.end;
    }
  }

  void write_bottom(const Margins& margins) override { copy_bytes(margins.footers[0], output_); }

 private:
  std::string_view next_gap() {
    for (std::uint64_t size = 64 * kKiB;; size *= 2) {
      const Element element = find_element(window_.text(), index_, window_.reaches_end());
      if (element.status == Element::kWhole) {
        index_ = static_cast<std::uint32_t>(element.end);
        unread_.back().begin = window_.offset(index_);
        return window_.text().substr(element.object_end, element.end - element.object_end);
      }
      while (!unread_.empty() && unread_.back().size() == 0) unread_.pop_back();
      // Only an input that has changed since it was sorted lacks an element here.
      if (unread_.empty() || size > 4 * kMaxRowBytes) return usual_;
      window_.load(unread_.back(), size, usual_, RowEnds::kAny);
      index_ = 0;
    }
  }

  std::string_view usual_ = head_.line_end;
  std::vector<Extent> unread_;  // the next is last
  bool is_uniform_;
  bool has_begun_ = false;
  Window window_;
  std::uint32_t index_ = 0;
};

// A row is an element and the gap after it. The last gains the first's gap, as the head's line end.
class JsonArrayFormat : public Format {
 public:
  using Format::Format;

  [[nodiscard]] std::optional<LaterRows> find_rows(
      const Extent& input, const Hints& hints, const std::string& /*first_name*/) const override {
    const auto begin = find_elements(input, !hints.format.empty());
    if (!begin) return std::nullopt;
    require_whole(*input.input);
    return LaterRows{*begin};
  }

  [[nodiscard]] Footer find_footer(const Extent& rows, const Hints& /*hints*/) const override {
    const auto [end, bracket] = before_json_spaces(rows);
    if (bracket != ']') {
      fail(kInput,
           "{}: the JSON array does not end with ]. If the file was cut short, write it again.",
           locate(*rows.input, end));
    }
    const auto [last, brace] = before_json_spaces({rows.input, rows.begin, end - 1});
    if (last > rows.begin && brace != '}') {
      fail(kInput,
           "{}: the JSON array must end with an object, and no comma after it. If the file "
           "was cut short, write it again.",
           locate(*rows.input, last));
    }
    return {last};
  }

  // An inner array of objects looks the same, but it soon ends.
  std::uint32_t guess_row_start(std::string_view text, RowBatch& /*scratch*/) const override {
    constexpr std::size_t kReach = 8 * kKiB;
    constexpr int kMaxTries = 200;
    std::size_t start = 0;
    for (int tries = 0; tries < kMaxTries; ++tries) {
      start = text.find('{', start + 1);
      if (start == std::string_view::npos) break;
      const std::size_t before = text.find_last_not_of(kJsonSpaces, start - 1);
      if (before != std::string_view::npos && text[before] != ',') continue;
      Element element{Element::kWhole, 0, start};
      while (element.status == Element::kWhole) {
        element = find_element(text.substr(0, start + kReach), element.end, false);
      }
      if (element.status == Element::kCutShort) return static_cast<std::uint32_t>(start);
    }
    return static_cast<std::uint32_t>(text.size());
  }

  [[nodiscard]] bool is_splittable() const override { return false; }

  void split(const Window& window, const ScanRange& range, RowBatch& batch) const override {
    constexpr std::size_t kBatchBytes = 64 * kKiB;
    scanning::start(range, batch);
    while (batch.size() < range.max_rows && batch.end() < range.stop &&
           batch.end() - range.begin < kBatchBytes) {
      const Element element = find_element(range.text, batch.end(), window.reaches_end());
      if (element.status != Element::kWhole) {
        if (element.status == Element::kCutShort || batch.size() > 0) return;
        refuse_element(window, range.begin, element);
      }
      batch.marks.push_back(static_cast<std::uint32_t>(element.object_end));
      batch.marks.push_back(static_cast<std::uint32_t>(element.end - 1));
      batch.row_marks.push_back(static_cast<std::uint32_t>(batch.marks.size() - 1));
    }
  }

  void refuse_row(const Window& window, std::uint32_t index, std::uint64_t limit) const override {
    const std::string place = locate(window.input(), window.offset(index));
    if (window.reaches_end()) {
      throw BadRow(kInput, place +
                               ": the object that opens here is never closed. If the file was "
                               "cut short, write it again.");
    }
    throw BadRow(kLimit, place + ": this element is longer than " + row_limit_advice(limit));
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return make_field_cutter(std::move(wanted), "Mend it, or take it out of the array",
                             head().line_end);
  }

  [[nodiscard]] RowContent content() const override {
    return [](std::string_view row) { return row.substr(0, row.rfind('}')); };
  }

  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override {
    return make_field_appender(names);
  }

  [[nodiscard]] std::unique_ptr<TableOutput> open_output(const Anomalies& found,
                                                         io::Output& output) const override {
    return std::make_unique<GapOutput>(head(), output, found[0].count == 0);
  }

 private:
  [[noreturn]] static void refuse_element(const Window& window, std::uint32_t index,
                                          Element element) {
    const bool lacks_comma = element.status == Element::kNoComma;
    if (lacks_comma) index = static_cast<std::uint32_t>(element.end);
    throw BadRow(kInput,
                 fmt::format("{}: {} should come here, not {}. JSON is sorted as one array of "
                             "objects, or as one object a line.",
                             locate(window.input(), window.offset(index)),
                             lacks_comma ? "a comma" : "an object",
                             in_quotes(window.text().substr(index, 20))));
  }
};

std::optional<Head> detect_json_array(const Extent& input, const Hints& hints) {
  const bool is_insisted = !hints.format.empty();
  const auto begin = hints.delimiter ? std::nullopt : find_elements(input, is_insisted);
  if (!begin) {
    if (!is_insisted && !hints.delimiter) refuse_other_array(input);
    if (!is_insisted) return std::nullopt;
    fail(kInput,
         "{}: it does not start with [, so it is no JSON array. For one object a line, use "
         "--format jsonl.",
         input.input->name());
  }
  if (hints.indented || hints.header_rows.value_or(0) > 0 || hints.footer_rows.value_or(0) > 0) {
    fail(kUsage, "--tree indent, --header-rows and --footer-rows do not apply to a JSON array");
  }
  require_whole(*input.input);
  Head head;
  head.description = "a JSON array";
  head.data_begin = *begin;
  head.has_own_numbers = true;

  const std::string start = read_some(*input.input, *begin, std::min(hints.row_limit, 256 * kKiB));
  head.line_end = ",";
  std::size_t count = 0;
  for (Element element = find_element(start, 0, false); element.status == Element::kWhole;
       element = find_element(start, element.end, false)) {
    if (count++ == 0)
      head.line_end = start.substr(element.object_end, element.end - element.object_end);
    head.mean_row_bytes = element.end / count;
  }
  if (count == 0) head.mean_row_bytes = std::max<std::size_t>(start.size(), 1);

  const JsonArrayFormat format(head);
  const Extent rest = input.from(*begin);
  list_json_paths(format, {input.input, *begin, format.find_footer(rest, hints).begin},
                  hints.row_limit, head);
  return head;
}

}  // namespace

constexpr FormatType kJsonArrayType{
    .name = "json",
    .signature = Signature::kStart,
    .propose = propose_signed<detect_json_array>,
    .open = open_as<JsonArrayFormat>,
    .leeway = {.row_end = '}'},  // it may all be one line
    .may_start = [](std::string_view start, std::size_t first) { return start[first] == '['; }};

}  // namespace rowsort::format

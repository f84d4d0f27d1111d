// JSON Lines: one object a line, whose fields are the columns. One with times may be a log.
#include "format/appender.h"
#include "format/formats.h"
#include "format/json/choice.h"
#include "format/json/fields.h"
#include "format/json/signs.h"
#include "format/json/syntax.h"
#include "format/log/log.h"
#include "format/text/indented.h"
#include "format/text/line_format.h"
#include "format/text/row_cursor.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

bool is_json_lines(const Extent& input, const Hints& hints) {
  if (!hints.format.empty()) return true;
  if (hints.delimiter) return false;
  const std::string start = read_some(*input.input, input.begin, kKiB);
  const std::size_t first = start.find_first_not_of(kJsonSpaces);
  const std::size_t second = start.find_first_not_of(kJsonSpaces, first + 1);
  if (first == std::string::npos || second == std::string::npos) return false;
  const bool is_object = start[first] == '{' && (start[second] == '"' || start[second] == '}');
  return is_object && start.find_first_of("\r\n", first) > second;
}

std::optional<Head> find_json_top(const Extent& input, const Hints& hints) {
  if (!is_json_lines(input, hints)) return std::nullopt;
  Head head;
  head.dialect = whole_lines(input, hints);
  keep_on_top(input, hints.header_rows.value_or(0), hints.row_limit, head);
  return head;
}

class JsonLinesFormat : public LineFormat {
 public:
  using LineFormat::LineFormat;

  [[nodiscard]] std::optional<LaterRows> find_rows(
      const Extent& input, const Hints& hints, const std::string& /*first_name*/) const override {
    const std::optional<Head> later = find_json_top(input, hints);
    if (!later) return std::nullopt;
    LaterRows rows{later->data_begin};
    // Its lines end in CR, which is data in the first.
    if (later->dialect == kLines && head().dialect != kLines)
      rows.head.emplace(head()).dialect = kLines;
    return rows;
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return make_field_cutter(
        std::move(wanted),
        "JSON Lines has one object a line; for a table of another kind, use --format table");
  }

  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override {
    return make_field_appender(names);
  }
};

// A reply on one line may be a row, but then nothing in it is sorted.
void doubt_lone_object(const Extent& input, Hints hints, Head& head) {
  if (!hints.format.empty() || head.top_rows > 0 || hints.indented) return;
  const std::optional<JsonStart> start = find_json_start(input, hints);
  if (!start || !start->is_whole || start->has_second_line) return;
  hints.format = kJsonType.name;
  hints.any_later_input = nullptr;
  const std::optional<JsonChoice> document = choose_json(input, hints);
  if (!document || !document->place.rows.is_array || document->place.rows.count < 2) return;
  head.doubts.push_back(
      {input.begin,
       fmt::format("this lone object is one row of JSON Lines, and the array in it keeps its "
                   "order. Use {} to sort that, or --format jsonl to confirm.",
                   at_option(document->place.path))});
}

std::optional<Head> detect_json_lines(const Extent& input, const Hints& hints) {
  std::optional<Head> head = find_json_top(input, hints);
  if (!head) return head;
  if (std::optional<Head> log = detect_log(input, hints)) return log;
  head->description = "JSON Lines";
  head->mean_row_bytes =
      outline_rows(head->dialect, input, hints.row_limit, hints.max_rows).mean_row_bytes();
  head->has_own_numbers = true;
  doubt_lone_object(input, hints, *head);
  list_json_paths(JsonLinesFormat(*head), input.from(head->data_begin), hints.row_limit, *head);
  return head;
}

}  // namespace

constexpr FormatType kJsonLinesType{"jsonl", Signature::kStart, propose_signed<detect_json_lines>,
                                    open_log_or<open_flat_or_tree<JsonLinesFormat>>};

}  // namespace rowsort::format

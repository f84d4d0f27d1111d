// A JSON document. The rows of an array or an object move, and all else stays: the brackets, commas
// and blanks between them too.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "format/appender.h"
#include "format/formats.h"
#include "format/json/choice.h"
#include "format/json/first_json_rows.h"
#include "format/json/keyed_arrays.h"
#include "format/json/rows.h"
#include "format/json/signs.h"
#include "format/json/syntax.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

using End = JsonFacts::End;

// A hash of the text around the rows, whatever its blanks; 0 if that is only brackets.
std::uint64_t hash_wrapper(const Extent& input, const JsonContainer& rows) {
  std::uint64_t hash = 0;
  const auto add = [&](std::string_view block, std::uint64_t /*offset*/) {
    for (const char c : block) {
      if (!is_json_space(c) && c != '[' && c != ']')
        hash = 0x100000001B3 * hash + static_cast<unsigned char>(c);
    }
  };
  for_each_block({input.input, input.begin, rows.begin}, add);
  for_each_block(input.from(rows.end), add);
  return hash;
}

void throw_fault(const JsonFacts& facts) {
  if (!facts.fault.empty()) throw Error(facts.fault_kind, facts.fault);
}

// Its rows must be those of one array or object, to be sorted with other inputs'.
void require_one_table(const io::Input& input, const JsonChoice& choice) {
  const JsonFacts& facts = choice.facts;
  throw_fault(facts);
  if (facts.has_members && !choice.doubt.empty()) {
    fail(kUsage,
         "{}: its members or an array in it may be meant. Name the array to join with the other "
         "inputs' with --at, or give --at . for the members.",
         input.name());
  }
  if (facts.has_other_tables) {
    fail(kUsage,
         "{}: several of its arrays have the keys. Name the one to join with the other inputs', as "
         "in {}, or sort each input alone with --each --in-place.",
         input.name(), at_option(facts.path));
  }
}

std::optional<JsonChoice> array_at(const std::string& path, const Extent& input, Hints hints) {
  if (path.empty() || !find_json_start(input, hints)) return std::nullopt;
  hints.at = "." + path;
  std::optional<JsonChoice> choice = choose_json(input, hints);
  return choice && choice->place.rows.is_array ? choice : std::nullopt;
}

// The last row gains the first's gap, as the head's line end.
class JsonFormat : public Format {
 public:
  using Format::Format;

  void for_each_table(const Extent& input, const Hints& /*hints*/,
                      const std::function<void(const Head&)>& use) const override {
    Head part = head();
    part.names = facts_.keys.paths;
    part.default_keys.clear();
    part.facts = JsonFacts{.end_is = End::kKnown, .is_one_of_many = true};
    std::uint64_t written = 0;
    const auto use_array = [&](const JsonContainer& rows, bool is_inner) {
      auto& facts = std::get<JsonFacts>(part.facts);
      facts.kind = rows.kind;
      facts.end = part.part_end = rows.end;
      part.data_begin = rows.begin;
      part.is_in_row = is_inner;
      part.part_begin = is_inner ? rows.begin : std::exchange(written, rows.end);
      part.mean_row_bytes = (rows.end - rows.begin) / rows.count;
      part.line_end = rows.gap;
      use(part);
    };
    try {
      for_each_keyed_array(input, facts_.keys, use_array);
    } catch (const JsonFault&) {
      fail(kInput, "{}: it changed while it was being read.", input.input->name());
    }
  }

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    const std::optional<JsonChoice> later = choose_later(input, hints);
    if (!later) return std::nullopt;
    JsonFacts facts = later->facts;
    const JsonContainer& rows = later->place.rows;
    if (facts.fault.empty() && facts.has_members != facts_.has_members) {
      const auto rows_of = [](const JsonFacts& table) {
        return table.has_members ? "an object's members" : "an array's elements";
      };
      fail(kInput, "{}: its rows are {}, but those of {} are {}. Sort each by itself.",
           input.input->name(), rows_of(facts), first_name, rows_of(facts_));
    }
    require_one_table(*input.input, *later);
    if (facts.end_is == End::kOfInput && facts_.end_is == End::kOfInput)
      return LaterRows{rows.begin};
    if (rows.begin < rows.end && !facts.path.empty() && !facts_.path.empty() &&
        facts.path != facts_.path) {
      fail(kInput, "{}: its rows are at {}, but those of {} are at {}. Sort each by itself.",
           input.input->name(), in_quotes(facts.path), first_name, in_quotes(facts_.path));
    }
    facts.wrapper = hash_wrapper(input, rows);
    facts.loses_wrapper = facts.wrapper != 0 && facts.wrapper != facts_.wrapper;
    Head own;
    own.format = head().format;
    own.description = head().description;
    own.facts = std::move(facts);
    own.line_end = head().line_end;
    own.mean_row_bytes = head().mean_row_bytes;
    return LaterRows{rows.begin, std::move(own)};
  }

  // Each page has a head of its own, which takes memory. A row's limit is an eighth of that.
  [[nodiscard]] std::optional<UnitedHeads> unite(const Margins& margins,
                                                 const Hints& hints) const override {
    constexpr std::uint64_t kPageBytes = 3 * kKiB;
    const std::uint64_t pages =
        margins.tops.size() - std::ranges::count(margins.top_heads, &head());
    if (pages * kPageBytes > 2 * hints.row_limit) {
      fail(kLimit, "{} need --memory {}M or more. Give that, or sort them in groups.",
           counted(pages + 1, "JSON document"), 4 * pages * kPageBytes / kMiB + 1);
    }
    return std::nullopt;
  }

  [[nodiscard]] Footer find_footer(const Extent& rows, const Hints& /*hints*/) const override {
    throw_fault(facts_);
    if (facts_.has_other_tables) return {.begin = facts_.end, .next_table = facts_.end};
    return {facts_.end_is == End::kOfInput ? end_of_bare_array(rows).value_or(rows.end)
                                           : facts_.end};
  }

  // The rows of an inner array or object look the same, but they soon end.
  std::uint32_t guess_row_start(std::string_view text, RowBatch& /*scratch*/) const override {
    constexpr std::size_t kReach = 8 * kKiB;
    constexpr int kMaxTries = 200;
    std::size_t start = 0;
    for (int tries = 0; tries < kMaxTries; ++tries) {
      start = next_likely_start(text, start);
      if (start == std::string_view::npos) break;
      JsonRow row{JsonRow::kWhole, 0, start};
      while (row.status == JsonRow::kWhole) {
        row = find_json_row(text.substr(0, start + kReach), row.end, facts_.has_members, false);
      }
      if (row.status == JsonRow::kCutShort) return static_cast<std::uint32_t>(start);
    }
    return static_cast<std::uint32_t>(text.size());
  }

  [[nodiscard]] bool is_splittable() const override { return false; }

  void split(const Window& window, const ScanRange& range, RowBatch& batch) const override {
    constexpr std::size_t kBatchBytes = 64 * kKiB;
    const bool seeks_tables = facts_.end_is == End::kGuessed && !facts_.keys.paths.empty();
    scanning::start(range, batch);
    while (batch.size() < range.max_rows && batch.end() < range.stop &&
           batch.end() - range.begin < kBatchBytes) {
      const std::uint32_t begin = batch.end();
      const JsonRow row =
          find_json_row(range.text, begin, facts_.has_members, window.reaches_end());
      if (row.status != JsonRow::kWhole) {
        if (row.status == JsonRow::kCutShort || batch.size() > 0) return;
        refuse_fault(window, row);
      }
      if (seeks_tables &&
          may_hold_keyed_array(range.text.substr(begin, row.value_end - begin), facts_.keys)) {
        throw Misread();
      }
      batch.marks.push_back(static_cast<std::uint32_t>(row.value_end));
      batch.marks.push_back(static_cast<std::uint32_t>(row.end - 1));
      batch.row_marks.push_back(static_cast<std::uint32_t>(batch.marks.size() - 1));
    }
  }

  void refuse_row(const Window& window, std::uint32_t index, std::uint64_t limit) const override {
    if (facts_.end_is == End::kGuessed) throw Misread();
    const std::string place = window.locate(index);
    if (window.reaches_end()) {
      throw BadRow(kInput, place +
                               ": the element that opens here is never closed. If the file was "
                               "cut short, write it again.");
    }
    throw BadRow(kLimit,
                 fmt::format("{}: this {} is longer than {}", place,
                             facts_.has_members ? "member" : "element", row_limit_advice(limit)));
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return make_json_cutter(std::move(wanted), head());
  }

  [[nodiscard]] RowContent content() const override { return without_gap; }

  [[nodiscard]] std::unique_ptr<CellAppender> appender(
      std::span<const std::string> names) const override {
    return make_json_appender(names, facts_);
  }

  [[nodiscard]] std::unique_ptr<TableOutput> open_output(const Anomalies& found,
                                                         io::Output& output) const override {
    return open_json_output(head(), output, found[0].count == 0);
  }

  [[nodiscard]] Extent closing_in(const Extent& footer) const override { return footer; }

  void describe(const Findings& found) const override {
    const auto loses = [](const InputHead& input) {
      return std::get<JsonFacts>(input.head->facts).loses_wrapper;
    };
    const auto first = std::ranges::find_if(found.heads, loses);
    if (first == found.heads.end()) return;
    const auto more =
        static_cast<std::uint64_t>(std::count_if(first + 1, found.heads.end(), loses));
    found.report.warnings.push_back(fmt::format(
        "{}: what stands around its array is not as in {}, and is left out{}. To keep it, sort "
        "each input alone with --each --in-place.",
        first->name, found.heads[0].name,
        more == 0 ? "" : ", as it is of " + counted(more, "more input")));
  }

 private:
  // An empty page shows no keys, so the first input's path finds its array.
  [[nodiscard]] std::optional<JsonChoice> choose_later(const Extent& input, Hints hints) const {
    hints.any_later_input = nullptr;
    std::optional<JsonChoice> own = choose_json(input, hints);
    const bool has_rows =
        own && own->place.rows.is_array && own->place.rows.begin < own->place.rows.end;
    if (has_rows) return own;
    std::optional<JsonChoice> same = array_at(facts_.path, input, hints);
    return same ? same : own;
  }

  // After a comma, and with the byte that the first row starts with, unless that is a number.
  [[nodiscard]] std::size_t next_likely_start(std::string_view text, std::size_t after) const {
    if (facts_.has_members || facts_.kind == JsonKind::kScalar || facts_.kind == JsonKind::kNone) {
      const std::size_t comma = text.find(',', after);
      return comma == text.npos ? comma : text.find_first_not_of(kJsonSpaces, comma + 1);
    }
    const char bracket = facts_.kind == JsonKind::kArray ? '[' : '{';
    for (std::size_t start = after; (start = text.find(bracket, start + 1)) != text.npos;) {
      const std::size_t before = text.find_last_not_of(kJsonSpaces, start - 1);
      if (before == text.npos || text[before] == ',') return start;
    }
    return text.npos;
  }

  [[noreturn]] void refuse_fault(const Window& window, const JsonRow& row) const {
    if (facts_.end_is == End::kGuessed) throw Misread();
    const std::string_view found = window.text().substr(row.end, 20);
    const std::string what =
        found.starts_with(']') && row.status == JsonRow::kNoComma
            ? std::string(kMoreAfterJson)
            : unexpected_json(row.status == JsonRow::kNoComma ? "a comma" : "a value",
                              found.substr(0, found.find_first_of("\r\n")));
    throw BadRow(kInput,
                 fmt::format("{}: {}.", window.locate(static_cast<std::uint32_t>(row.end)), what));
  }

  const JsonFacts& facts_ = std::get<JsonFacts>(head().facts);
};

std::string describe_choice(const JsonFacts& facts) {
  if (facts.has_other_tables) return "each array that has the keys is sorted alone";
  if (facts.path.empty()) return facts.has_members ? "its rows are the object's members" : "";
  return fmt::format("its rows are the {} of {}", facts.has_members ? "members" : "elements",
                     in_quotes(facts.path));
}

Head head_for(const Extent& input, const JsonChoice& choice, const Hints& hints) {
  const JsonFacts& facts = choice.facts;
  const JsonContainer& rows = choice.place.rows;
  Head head;
  head.description = facts.end_is == End::kOfInput && facts.fault.empty() ? "a JSON array" : "JSON";
  head.facts = facts;
  head.line_end = ",";
  head.data_begin = std::max(input.begin, rows.begin);
  head.evidence = describe_choice(facts);
  head.has_own_numbers = true;
  // An empty name is one like any other.
  head.has_missing_cells = !facts.has_members || hints.has_keys();
  if (!choice.doubt.empty()) head.doubts.push_back({rows.bracket, choice.doubt});
  if (facts.fault.empty()) read_first_json_rows({input.input, rows.begin, rows.end}, hints, head);
  for (const std::string& name : choice.names) {
    if (std::ranges::count(head.names, name) == 0) head.names.push_back(name);
  }
  return head;
}

// An empty first page shows neither the keys nor which of its arrays is meant, as a later one does.
std::optional<Head> first_filled_page(const Hints& hints) {
  Hints alone = hints;
  alone.any_later_input = nullptr;
  std::optional<Head> page;
  hints.any_later_input([&](const Extent& later) {
    const std::optional<JsonChoice> choice = choose_json(later, alone);
    if (!choice || choice->facts.has_members || !choice->facts.fault.empty()) return false;
    if (choice->place.rows.begin == choice->place.rows.end) return false;
    page = head_for(later, *choice, alone);
    return true;
  });
  return page;
}

std::optional<Head> detect_json(const Extent& input, const Hints& hints) {
  std::optional<JsonChoice> choice = hints.delimiter ? std::nullopt : choose_json(input, hints);
  if (!choice) return std::nullopt;
  if (hints.indented || hints.header_rows.value_or(0) > 0 || hints.footer_rows.value_or(0) > 0) {
    fail(kUsage, "--tree indent, --header-rows and --footer-rows do not apply to a JSON document");
  }
  if (!choice->facts.fault.empty() || !hints.has_later_input()) {
    return head_for(input, *choice, hints);
  }
  require_one_table(*input.input, *choice);
  const bool is_empty = choice->place.rows.begin == choice->place.rows.end;
  const std::optional<Head> page = is_empty ? first_filled_page(hints) : std::nullopt;
  if (page) {
    const auto& facts = std::get<JsonFacts>(page->facts);
    choice = array_at(facts.path, input, hints).value_or(*choice);
    choice->facts.kind = facts.kind;
  }
  choice->facts.wrapper = hash_wrapper(input, choice->place.rows);
  Head head = head_for(input, *choice, hints);
  if (page) {
    head.names = page->names;
    head.default_keys = page->default_keys;
    head.line_end = page->line_end;
    head.mean_row_bytes = page->mean_row_bytes;
  }
  return head;
}

}  // namespace

constexpr FormatType kJsonType{.name = "json",
                               .signature = Signature::kStart,
                               .propose = propose_signed<detect_json>,
                               .open = open_as<JsonFormat>,
                               .leeway = json_leeway};

}  // namespace rowsort::format

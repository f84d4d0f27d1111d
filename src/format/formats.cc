#include "format/formats.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "format/aligned/aligned.h"
#include "format/delimited/candidates.h"
#include "format/delimited/delimited.h"
#include "format/foreign_documents.h"
#include "format/genomics/genomics.h"
#include "format/json_array/json_array.h"
#include "format/jsonl/jsonl.h"
#include "format/lines/list.h"
#include "format/lines/plain_lines.h"
#include "format/log/first_lines.h"
#include "format/log/log.h"
#include "format/logfmt/logfmt.h"
#include "format/markdown/markdown.h"
#include "format/pattern/pattern.h"

namespace rowsort::format {
namespace {

// For a format whose signature is all its evidence. `Detect` returns nothing if it is absent.
template <std::optional<Head> (*Detect)(const Extent&, const Hints&, std::size_t)>
void propose_signed(const Extent& input, const Hints& hints, std::size_t max_rows,
                    Candidates& all) {
  std::optional<Head> head = Detect(input, hints, max_rows);
  if (!head) return;
  all.push_back({head->description, "", {.first_row = head->data_begin}});
  all.back().head = [found = std::move(*head)]() mutable { return std::move(found); };
}

// Where its lines would be misread as a table's, or overwritten.
template <void (*Refuse)(const Extent&)>
void propose_refusal(const Extent& input, const Hints& hints, std::size_t /*max_rows*/,
                     Candidates& /*all*/) {
  if ((hints.names > 0 || hints.is_overwritten) && !hints.delimiter) Refuse(input);
}

constexpr std::array kFormatTypes = {
    FormatType{"json", Signature::kOpening, propose_signed<detect_json_array>, open_json_array},
    FormatType{"jsonl", Signature::kOpening, propose_signed<detect_json_lines>, open_json_lines},
    FormatType{"vcf", Signature::kOpening, propose_signed<detect_vcf>, open_genomics},
    FormatType{"sam", Signature::kOpening, propose_signed<detect_sam>, open_genomics},
    FormatType{"gff", Signature::kOpening, propose_signed<detect_gff>, open_genomics},
    FormatType{"bed", Signature::kOpening, propose_signed<detect_bed>, open_genomics},
    FormatType{"pattern", Signature::kOpening, propose_signed<detect_pattern>, open_pattern},
    FormatType{"", Signature::kOpening, propose_refusal<refuse_markup>},
    FormatType{"logfmt", Signature::kOpening, propose_signed<detect_logfmt>, open_logfmt},
    FormatType{"markdown", Signature::kRows, propose_signed<detect_markdown>, open_markdown,
               is_named_as_markdown},
    FormatType{"log", Signature::kRows, propose_signed<detect_log>, open_log, is_named_as_log,
               doubt_log_without_stamps},
    FormatType{"", Signature::kDrawing, propose_refusal<refuse_yaml>},
    FormatType{"aligned", Signature::kDrawing, propose_signed<detect_boxed>, open_aligned},
    FormatType{.name = "table",
               .signature = Signature::kNone,
               .propose = propose_tables,
               .open = open_table,
               .takes_dialect = true},
    FormatType{"aligned", Signature::kNone, propose_spaced, open_aligned},
    FormatType{"lines", Signature::kNone, propose_list, open_plain_lines},
};

const FormatType& type_named(std::string_view name) {
  const auto* const type = std::ranges::find(kFormatTypes, name, &FormatType::name);
  if (type == kFormatTypes.end()) {
    std::vector<std::string_view> names = format_names();
    const std::string_view last = names.back();
    names.pop_back();
    refuse_value("format", fmt::format("{} or {}", fmt::join(names, ", "), last), name);
  }
  return *type;
}

}  // namespace

std::span<const FormatType> format_types() { return kFormatTypes; }

std::unique_ptr<const Format> open_format(Head head) {
  const FormatType& type = type_named(head.format);
  return type.open(std::move(head));
}

// A JSON array may be one line, and so may the sequence below a GFF file's features.
io::LineLimit::Leeway line_leeway(std::string_view start) {
  const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  if (first == std::string_view::npos) return {};
  if (start[first] == '[') return {.row_end = '}'};
  const bool may_be_gff = start[first] == '#' || start.find('\t') != std::string_view::npos;
  return {.footer = may_be_gff ? '>' : '\0'};
}

std::vector<std::string_view> format_names() {
  std::vector<std::string_view> names;
  for (const FormatType& type : kFormatTypes) {
    if (!type.name.empty()) names.push_back(type.name);
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

bool takes_dialect(std::string_view name) { return type_named(name).takes_dialect; }

}  // namespace rowsort::format

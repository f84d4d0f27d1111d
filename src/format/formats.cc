#include "format/formats.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "format/aligned/aligned.h"
#include "format/delimited/delimited.h"
#include "format/foreign_documents.h"
#include "format/genomics/genomics.h"
#include "format/json_array/json_array.h"
#include "format/jsonl/jsonl.h"
#include "format/lines/plain_lines.h"
#include "format/log/log.h"
#include "format/logfmt/logfmt.h"
#include "format/markdown/markdown.h"
#include "format/pattern/pattern.h"
#include "format/text/lines.h"

namespace rowsort::format {
namespace {

struct FormatType {
  std::string_view name;
  // Returns nothing if the input has another format, unless the hints insist on this one.
  std::optional<Head> (*detect)(const Extent& input, const Hints& hints, std::size_t max_rows);
  std::unique_ptr<const Format> (*open)(Head head);
  // Throws for the documents that this format, or one that is tried later, would take for its own.
  void (*refuse)(const Extent& input) = nullptr;
  bool takes_dialect = false;
};

// Detection tries them from the last, and the first takes any input.
constexpr std::array kFormatTypes = {
    FormatType{"table", detect_table, open_table, nullptr, true},
    FormatType{"aligned", detect_aligned, open_aligned, refuse_yaml},
    FormatType{"log", detect_log, open_log},
    FormatType{"logfmt", detect_logfmt, open_logfmt, refuse_markup},
    FormatType{"pattern", detect_pattern, open_pattern},
    FormatType{"markdown", detect_markdown, open_markdown},
    FormatType{"lines", detect_plain_lines, open_plain_lines},
    FormatType{"bed", detect_bed, open_genomics},
    FormatType{"gff", detect_gff, open_genomics},
    FormatType{"sam", detect_sam, open_genomics},
    FormatType{"vcf", detect_vcf, open_genomics},
    FormatType{"jsonl", detect_json_lines, open_json_lines},
    FormatType{"json", detect_json_array, open_json_array},
};

const FormatType& type_named(std::string_view name) {
  std::string names;
  for (const FormatType& type : kFormatTypes) {
    if (type.name == name) return type;
    if (!names.empty()) names += &type == &kFormatTypes.back() ? " or " : ", ";
    names += type.name;
  }
  refuse_value("format", names, name);
}

}  // namespace

Head detect(const Extent& input, const Hints& hints, std::size_t max_rows) {
  for (auto type = kFormatTypes.rbegin();; ++type) {
    if (!hints.format.empty() && hints.format != type->name) continue;
    if (type->refuse != nullptr && (hints.names > 0 || hints.is_overwritten) &&
        hints.format.empty() && !hints.delimiter) {
      type->refuse(input);
    }
    std::optional<Head> head = type->detect(input, hints, max_rows);
    if (!head) continue;
    head->format = type->name;
    if (type->takes_dialect) doubt_log_as_table(input, hints, *head);
    if (hints.zero_terminated && head->dialect.row_ends != RowEnds::kNul) {
      fail(kUsage, "--zero-terminated does not apply to --format {}", type->name);
    }
    if (hints.indented)
      head->root_indent = indent_of(read_some(*input.input, head->data_begin, kKiB));
    return std::move(*head);
  }
}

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
  names.reserve(kFormatTypes.size());
  for (const FormatType& type : kFormatTypes) names.push_back(type.name);
  return names;
}

bool takes_dialect(std::string_view name) { return type_named(name).takes_dialect; }

}  // namespace rowsort::format

#include "engine/verdict.h"

#include "base/fail.h"
#include "base/text.h"
#include "table/lines.h"

namespace rowsort::engine {
namespace {

// With no name to go by, why the row that was taken for the header may be data.
std::optional<std::string> sign_of_data(const Plan& plan, const table::Head& head,
                                        const table::Header& header) {
  if (!header.is_complete) return "it does not look like one";
  for (std::size_t key = 0; key < plan.sort_keys; ++key) {
    const keys::ColumnKey& column = plan.keys[key];
    if (keys::is_typed_value(column, plan.rules, plan.readings[key], column.name)) {
      return fmt::format("{} is a {} like the cells below it", in_quotes(column.name),
                         plan.readings[key].type);
    }
  }
  if (head.header_is_narrow) return "it has fewer cells than the rows below it";
  if (header.has_content_above && plan.dialect.delimiter == table::Dialect::kBlanks) {
    return "if the word above it names the only column, the table needs --delimiter none";
  }
  if (head.columns == 1) return "a table of one column often has none";
  return std::nullopt;
}

std::optional<std::string> doubt_header(const Request& request, const Plan& plan,
                                        const Layout& layout) {
  if (!layout.head.header || request.hints.header_rows) return std::nullopt;
  const table::Header& header = *layout.head.header;
  const io::Input& input = *layout.stretches.front().data.input;
  if (header.rival) {
    return fmt::format(
        "{}: this row is the header, as it holds the keys, but line {} fills as many cells. "
        "Everything above the header stays on top. Use --header-rows N to say how many rows do.",
        table::locate(input, header.begin), table::line_at(input, *header.rival));
  }
  const bool has_names = request.keys.named() + keys::KeyRequest(request.tree_columns).named() > 0;
  if (has_names || layout.data_bytes() == 0) return std::nullopt;
  const auto sign = sign_of_data(plan, layout.head, header);
  if (!sign) return std::nullopt;
  return fmt::format(
      "{}: {} is taken for the header and stays on top, but {}. Use -H if there is no header, or "
      "--header-rows {} if this is one.",
      table::locate(input, header.begin), in_quotes(header.text), *sign, header.row + 1);
}

std::string ragged_warning(const Plan& plan, const Sightings& ragged, const keys::Locate& locate) {
  const bool by_blanks = plan.dialect.delimiter == table::Dialect::kBlanks;
  const std::string others =
      ragged.count == 1 ? "" : fmt::format(" ({} differ in all)", counted(ragged.count, "row"));
  return fmt::format(
      "{}: this row has {}, but the table has {}{}. Such rows are kept, and sorted by the cells "
      "that they have. If that is wrong, check {}.",
      locate(ragged.first_place), counted(ragged.first_width, by_blanks ? "word" : "cell"),
      counted(plan.width, "column"), others,
      by_blanks ? "--delimiter" : "--delimiter, --quote and --footer-rows");
}

std::string repeated_header_warning(const Sightings& repeats, const keys::Locate& locate) {
  return fmt::format(
      "{}: this row repeats the header{}, and is sorted as data. If files were joined, "
      "give them to rowsort one by one; if it is data, use --header-rows 1 or -H.",
      locate(repeats.first_place),
      repeats.count == 1 ? "" : fmt::format(" ({} do)", counted(repeats.count, "row")));
}

}  // namespace

std::optional<std::string> doubt_footer(const io::Input& input, const table::Footer& footer) {
  if (!footer.total_offset) return std::nullopt;
  return fmt::format(
      "{}: the {} row is taken for a footer and stays at the end. Use --footer-rows 0 to sort it, "
      "or --footer-rows {} to confirm.",
      table::locate(input, *footer.total_offset), in_quotes(footer.total_word), footer.rows);
}

Report report_layout(const Request& request, const Plan& plan, const Layout& layout) {
  const table::Head& head = layout.head;
  Report report;
  report.format = plan.dialect.json_lines ? "jsonl" : "table";
  if (!plan.dialect.json_lines) {
    report.delimiter = table::delimiter_name(plan.dialect);
    report.quote = table::quote_name(plan.dialect);
    report.columns = head.columns;
  }
  report.encoding = plan.rules.encoding.name;
  if (head.header) {
    report.header_line = table::line_at(*layout.stretches.front().data.input, head.header->begin);
  }
  report.header_rows = head.top_rows;
  if (auto doubt = doubt_header(request, plan, layout)) report.warnings.push_back(*doubt);

  // One warning stands for all the inputs' totals.
  bool has_warned = false;
  for (std::size_t i = 0; i < layout.footers.size(); ++i) {
    report.footer_rows += layout.footers[i].rows;
    if (has_warned) continue;
    if (auto doubt = doubt_footer(*layout.stretches[i].data.input, layout.footers[i])) {
      report.warnings.push_back(*doubt);
      has_warned = true;
    }
  }
  return report;
}

void report_rows(const Plan& plan, const Evidence& evidence, const std::string& file,
                 const keys::Locate& locate, Report& report) {
  const Findings& findings = evidence.encoded();
  report.rows = findings.rows;
  if (findings.repeated_headers.count > 0) {
    report.warnings.push_back(repeated_header_warning(findings.repeated_headers, locate));
  }
  if (findings.ragged.count > 0) {
    report.warnings.push_back(ragged_warning(plan, findings.ragged, locate));
  }
  for (std::size_t i = 0; i < plan.keys.size(); ++i) {
    const keys::ColumnKey& key = plan.keys[i];
    if (findings.rows > 0 && findings.has_field[i] == 0) {
      fail(kUsage, "{}: no row has the field {}{}", file, in_quotes(key.name),
           keys::suggestion(key.name, plan.json_paths));
    }
    if (i >= plan.sort_keys) continue;
    const keys::Tally& tally = findings.tallies[i];
    for (std::string& warning :
         keys::judge(key, plan.rules, plan.readings[i], tally, evidence.surveyed(i), locate)) {
      report.warnings.push_back(std::move(warning));
    }
    report.keys.push_back(
        keys::describe(key, plan.rules, plan.readings[i], tally, evidence.surveyed(i)));
    if (plan.dialect.json_lines) report.keys.back().position = 0;
  }
}

void enforce_strict(const Request& request, const Report& report) {
  if (request.strict && !report.warnings.empty()) {
    fail(kInput, "{} (This is an error because of --strict.)", report.warnings.front());
  }
}

}  // namespace rowsort::engine

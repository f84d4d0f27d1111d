#include "bindings.h"

namespace rowsort::python {
namespace {

using nb::literals::operator""_a;

nb::object report_class(const char* name) {
  return nb::module_::import_("rowsort._report").attr(name);
}

nb::object key_to_python(const KeyReport& key) {
  return report_class("KeyReport")(
      "column"_a = to_str(key.column), "position"_a = key.position, "type"_a = to_str(key.type),
      "detail"_a = to_str(key.detail), "inferred"_a = key.inferred, "descending"_a = key.descending,
      "nulls_first"_a = key.nulls_first, "values"_a = key.values, "misfits"_a = key.misfits,
      "missing"_a = key.missing, "runner_up"_a = to_str(key.runner_up),
      "runner_up_values"_a = key.runner_up_values);
}

nb::object input_to_python(const InputReport& input) {
  return report_class("InputReport")(
      "name"_a = to_str(input.name), "format"_a = to_str(input.format),
      "stamp"_a = to_str(input.stamp), "zone"_a = to_str(input.zone),
      "first"_a = to_str(input.first), "last"_a = to_str(input.last), "entries"_a = input.entries,
      "unstamped_lines"_a = input.unstamped_lines);
}

nb::object disorder_to_python(const std::optional<Disorder>& disorder) {
  if (!disorder) return nb::none();
  return report_class("Disorder")("file"_a = to_str(disorder->file), "line"_a = disorder->line,
                                  "column"_a = to_str(disorder->column),
                                  "message"_a = to_str(disorder->message));
}

}  // namespace

nb::object to_python(const Report& report) {
  nb::list keys;
  for (const KeyReport& key : report.keys) keys.append(key_to_python(key));
  nb::list warnings;
  for (const std::string& warning : report.warnings) warnings.append(to_str(warning));
  nb::list names;
  for (const std::string& name : report.column_names) names.append(to_str(name));
  nb::list inputs;
  for (const InputReport& input : report.inputs) inputs.append(input_to_python(input));
  return report_class("Report")(
      "rows"_a = report.rows, "rows_written"_a = report.rows_written,
      "format"_a = to_str(report.format), "delimiter"_a = to_str(report.delimiter),
      "quote"_a = to_str(report.quote), "encoding"_a = to_str(report.encoding),
      "header_line"_a = report.header_line, "header_rows"_a = report.header_rows,
      "footer_rows"_a = report.footer_rows, "columns"_a = report.columns,
      "keys"_a = nb::tuple(keys), "warnings"_a = nb::tuple(warnings),
      "disorder"_a = disorder_to_python(report.disorder), "column_names"_a = nb::tuple(names),
      "evidence"_a = to_str(report.evidence), "runner_up"_a = to_str(report.runner_up),
      "inputs"_a = nb::tuple(inputs));
}

nb::object to_python(const Outcome& outcome) {
  return report_class("Outcome")(
      "file"_a = to_str(outcome.file),
      "report"_a = outcome.error ? nb::none() : to_python(outcome.report),
      "error"_a = outcome.error ? to_python(*outcome.error) : nb::none(),
      "rewritten"_a = outcome.rewritten);
}

}  // namespace rowsort::python

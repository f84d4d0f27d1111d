// What one header line of VCF, SAM, GFF or BED declares, and how two of them agree.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rowsort::format::genomics {

struct Field {
  std::string_view name;
  std::string_view value;  // as it is written
};

// Of `##INFO=<ID=DP,Number=1>` or of `@RG ID:1 SM:a`; none of any other line.
std::vector<Field> fields_of(std::string_view line);
// Empty if there is none.
std::string_view value_of(const std::vector<Field>& fields, std::string_view name);
// A line of SAM's header, with that value for a field that it may lack; or without the field.
std::string with_field(std::string_view line, std::string_view name, std::string_view value);

// Whether a remark among the records belongs on top, as a comment or `###` does not.
bool is_declaration(std::string_view line);
// Whether it must be the first line of its file.
bool is_opening(std::string_view line);

// What the line defines, if a header may define that only once; or empty.
std::string subject_of(std::string_view line);
// One line that says what two of one subject do; or nothing, if they conflict.
std::optional<std::string> reconcile(std::string_view first, std::string_view later);

}  // namespace rowsort::format::genomics

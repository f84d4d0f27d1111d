// Text that is no table, though some of its lines could pass for one. Moving them would break it.
#include <algorithm>
#include <string>
#include <vector>

#include "base/fail.h"
#include "format/formats.h"
#include "format/text/window.h"
#include "io/compression/compression.h"

namespace rowsort::format {
namespace {

// The first lines that are neither blank nor comments.
class DocumentStart {
 public:
  explicit DocumentStart(const Extent& input)
      : name_(input.input->name()), text_(read_some(*input.input, input.begin, 8 * kKiB)) {
    for (std::string_view rest = text_; !rest.empty() && lines_.size() < 50;) {
      const std::string_view line(rest.begin(), std::ranges::find_if(rest, is_line_end));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      if (!trim(line).empty() && trim(line)[0] != '#') lines_.push_back(line);
    }
  }

  [[nodiscard]] std::string_view first() const { return lines_.empty() ? "" : lines_[0]; }
  [[nodiscard]] bool holds(std::string_view part) const { return text_.find(part) != text_.npos; }
  [[nodiscard]] bool is_named(std::string_view extension) const {
    return io::inner_extension(name_) == extension;
  }
  [[nodiscard]] bool has(bool (*is_kind)(std::string_view)) const { return count(is_kind) > 0; }
  // Strings and arrays may go on over lines of any shape.
  [[nodiscard]] bool is_mostly(bool (*is_kind)(std::string_view)) const {
    return 3 * count(is_kind) >= 2 * lines_.size();
  }

  [[noreturn]] void refuse(std::string_view what) const {
    fail(kInput,
         "{}: this is {} document, and moving its lines would break it. Convert it to JSON or CSV "
         "first, or use --format table or --format lines if it is one of those.",
         name_, what);
  }

 private:
  [[nodiscard]] std::size_t count(bool (*is_kind)(std::string_view)) const {
    return std::ranges::count_if(lines_, is_kind, trim);
  }

  const std::string& name_;
  std::string text_;
  std::vector<std::string_view> lines_;
};

bool is_one_key(std::string_view text) {
  return !text.empty() && text.find_first_of(",;|\t") == std::string_view::npos;
}

bool is_toml_table(std::string_view line) {
  line = trim(line.substr(0, line.find('#')));
  return line.starts_with('[') && line.ends_with(']') && is_one_key(line);
}

bool is_toml_pair(std::string_view line) {
  const std::string_view key = trim(line.substr(0, line.find('=')));
  return key.size() < line.size() && is_one_key(key) &&
         (key[0] == '"' || key.find(' ') == std::string_view::npos);
}

// As logfmt never is.
bool is_spaced_pair(std::string_view line) {
  return is_toml_pair(line) && is_blank(line[line.find('=') - 1]);
}

bool is_toml(std::string_view line) {
  return is_toml_table(line) || is_toml_pair(line) || line == "]" ||
         (line.starts_with('"') && line.ends_with(','));
}

bool is_yaml_pair(std::string_view line) {
  const std::size_t colon = line.find(':');
  return colon != std::string_view::npos && is_one_key(line.substr(0, colon)) &&
         (colon + 1 == line.size() || line[colon + 1] == ' ');
}

bool is_yaml(std::string_view line) {
  return is_yaml_pair(line) || line.starts_with("- ") || line == "-" || line == "---" ||
         line.starts_with("--- ") || line == "..." || line.starts_with("%YAML");
}

// XML, HTML or TOML.
void refuse_markup(const Extent& input) {
  const DocumentStart start(input);
  // Markdown may open with HTML.
  if (kMarkdownType.is_named(input.input->name()) || start.holds("--|") || start.holds("-- |")) {
    return;
  }
  const std::string_view first = trim(start.first());
  const auto opens = [&](std::string_view tag) {
    return equal_without_case(first.substr(0, tag.size()), tag);
  };
  // Syslog's lines open with <34>, and some exports' headers with <DATE>.
  const bool has_tags = first.size() > 1 && first[0] == '<' && !is_digit(first[1]) &&
                        (start.holds("</") || start.holds("/>"));
  if (opens("<!doctype html") || opens("<html") || (has_tags && start.holds("</td>")) ||
      (has_tags && (start.is_named(".html") || start.is_named(".htm")))) {
    start.refuse("an HTML");
  }
  if (opens("<?xml") || opens("<!doctype ") || has_tags) start.refuse("an XML");
  if (!is_toml(first) || !start.has(is_toml_pair)) return;
  if (start.is_named(".toml") ||
      (start.is_mostly(is_toml) && (start.has(is_toml_table) || start.has(is_spaced_pair)))) {
    start.refuse("a TOML");
  }
}

void refuse_yaml(const Extent& input) {
  const DocumentStart start(input);
  // The first line of free's output is indented, and those below it look like pairs.
  const std::string_view first = start.first();
  if (trim(first).data() != first.data() || !is_yaml(trim(first))) return;
  if (start.is_named(".yaml") || start.is_named(".yml") ||
      (start.has(is_yaml_pair) && start.is_mostly(is_yaml))) {
    start.refuse("a YAML");
  }
}

// Where its lines would be misread as a table's, or overwritten.
template <void (*Refuse)(const Extent&)>
void propose_refusal(const Extent& input, const Hints& hints, Candidates& /*all*/) {
  if ((hints.names > 0 || hints.is_overwritten) && !hints.delimiter) Refuse(input);
}

}  // namespace

constexpr FormatType kMarkupType{"", Signature::kStart, propose_refusal<refuse_markup>};
constexpr FormatType kYamlType{"", Signature::kDrawing, propose_refusal<refuse_yaml>};

}  // namespace rowsort::format

#include <cstring>

#include "base/fail.h"
#include "base/text.h"
#include "format/appender.h"
#include "format/json/fields.h"
#include "format/json/syntax.h"

namespace rowsort::format {
namespace {

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ') {
      quoted += fmt::format("\\u{:04x}", int{c});
      continue;
    }
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

// Whether the outermost object has that field. `name` is in quotes.
bool has_own_field(std::string_view object, std::string_view name) {
  for (JsonNesting nesting{object}; !nesting.done(); nesting.step()) {
    const std::string_view rest = object.substr(nesting.at);
    if (nesting.depth != 1 || nesting.outside_string == 0 || !rest.starts_with(name)) continue;
    if (rest.find_first_not_of(kJsonSpaces, name.size()) == rest.find(':', name.size()))
      return true;
  }
  return false;
}

class FieldAppender : public CellAppender {
 public:
  explicit FieldAppender(std::span<const std::string> names) : CellAppender(names.size(), "") {
    for (const std::string& name : names) names_.push_back(json_string(name));
    lay_out("");
  }

  void append(const NumberedRows& rows, io::Output& out) override {
    refuse_taken_names(rows);
    write(rows, out, [&](std::string_view row, std::uint32_t /*begin*/) {
      const std::size_t close = row.rfind('}');
      if (close == std::string_view::npos) return Place{0, {}, true};
      const std::size_t last = row.find_last_not_of(kJsonSpaces, close - 1);
      // An object that has a line for each field gets another, indented as its first is.
      std::string_view gap;
      if (last + 1 < close && row.find_first_of("\r\n", last) < close) {
        gap = row.substr(row.find('{') + 1);
        gap = gap.substr(0, gap.find_first_not_of(kJsonSpaces));
      }
      if (gap != gap_) lay_out(gap);
      return Place{last + 1, lead_.view().substr(row[last] == '{' ? 1 : 0)};
    });
  }

 private:
  void lay_out(std::string_view gap) {
    const auto lead = [&](const std::string& name) {
      return fmt::format(",{}{}:{}", gap, name, gap.empty() ? "" : " ");
    };
    gap_ = gap;
    lead_.clear();
    lead_.append(lead(names_.front()));
    set_joint(lead(names_.back()));
  }

  // Detection lists only the fields of the first rows.
  void refuse_taken_names(const NumberedRows& rows) const {
    for (const std::string& name : names_) {
      const std::size_t size = rows.ends.back() - rows.begin;
      if (memmem(rows.text + rows.begin, size, name.data(), name.size()) == nullptr) continue;
      std::uint32_t begin = rows.begin;
      for (const std::uint32_t end : rows.ends) {
        const std::string_view row(rows.text + begin, end - begin);
        begin = end;
        if (!has_own_field(row, name)) continue;
        fail(kInput, "the object {} already has the field {}. Give the new one another name.",
             in_quotes(row.substr(0, row.rfind('}') + 1)), printable(name));
      }
    }
  }

  std::vector<std::string> names_;  // in quotes
  std::string gap_;
  Bytes lead_;
};

}  // namespace

std::unique_ptr<CellAppender> make_field_appender(std::span<const std::string> names) {
  return std::make_unique<FieldAppender>(names);
}

}  // namespace rowsort::format

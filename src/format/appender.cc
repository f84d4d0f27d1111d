#include "format/appender.h"

#include <memory>

#include "base/fail.h"
#include "base/text.h"
#include "format/format.h"

namespace rowsort::format {

TabAppender::TabAppender(const Head& head, std::span<const std::string> names, char separator)
    : head_(head), writer_(names.size(), {separator}) {
  separator_.push_back(separator);
  for (const std::string& name : names) {
    if (const auto at = name.find_first_of(std::string("\t\r\n") + separator);
        head.header && at != std::string::npos) {
      refuse_name(name, name[at]);
    }
    heading_ += separator + name;
  }
}

std::vector<Edit> TabAppender::headings(const io::Input& /*first*/) const {
  if (!head_.header) return {};
  return {{head_.header->begin + head_.header->text.size(), heading_}};
}

void TabAppender::append(const NumberedRows& rows, io::Output& out) {
  writer_.write(rows, out, [&](std::string_view row, std::uint32_t /*begin*/) {
    return NumberWriter::Place{place_in(row), separator_.view()};
  });
}

void refuse_name(std::string_view name, char character) {
  fail(kUsage, "a new column cannot be called {}: this table cannot quote {}. Give another name.",
       in_quotes(name), in_quotes({&character, 1}));
}

}  // namespace rowsort::format

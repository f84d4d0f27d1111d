// Adds cells to the first line of each entry.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "format/appender.h"
#include "format/entries/entry_format.h"

namespace rowsort::format {

class EntryAppender : public CellAppender {
 public:
  // `lead` comes before the first cell, and `joint` before any second.
  EntryAppender(RowEnds ends, std::size_t columns, std::string_view lead, std::string joint)
      : ends_(ends), writer_(columns, std::move(joint)) {
    lead_.append(lead);
  }

  [[nodiscard]] std::vector<Edit> headings(const io::Input& /*first*/) const override { return {}; }

  void append(const NumberedRows& rows, io::Output& out) override {
    writer_.write(rows, out, [&](std::string_view entry, std::uint32_t /*begin*/) {
      return NumberWriter::Place{find_line(entry, 0, ends_).end, lead_.view()};
    });
  }

 private:
  RowEnds ends_;
  NumberWriter writer_;
  Bytes lead_;
};

}  // namespace rowsort::format
